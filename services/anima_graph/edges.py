"""The typed, weighted edges around a node of a weave, as one call sees them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice

from anima.v1 import memory_pb2 as pb
from anima_graph.entities import THING, Entity, plain
from anima_graph.strands import Strand
from anima_graph.weaving import Told, said_in
from anima_graph.web import Web
from anima_text.conflicts import READ_CHARS, disagree
from anima_text.language.statements import Statement, contradict, matter
from anima_text.turns import SITTING_GAP_SECONDS

PREFIX = "entity:"
Edge = tuple[str, str, str, float]


@dataclass(frozen=True)
class EdgePolicy:
    adjacent: float = 0.3
    mention: float = 0.5
    stated_mention: float = 0.9
    restated: float = 0.7
    contradiction: float = 0.8
    # What is left of the edges of a fact that another has superseded.
    superseded: float = 0.3
    # A derived memory of these kinds retells its sources. One of any other kind is a claim that they support.
    retellings: tuple[int, ...] = (pb.KIND_GENERAL, pb.KIND_EVENT)


POLICY = EdgePolicy()


class Edges:
    """Every edge is the own edge of one of its ends. A node that has gone meanwhile has none."""

    def __init__(self, web: Web, scope: str, person: str, now: float) -> None:
        self._web, self._usage, self._now = web, web.usage[scope], now
        self.weave = web.weave(scope, person)
        self._entities, self._strands = self.weave.entities, self.weave.strands
        self.own, self._entity = cache(self._own), cache(self._entities.get)

    def find(self, name: str) -> str | None:
        if name in self._strands:
            return name
        node = PREFIX + self._entities.meant(plain(name.removeprefix(PREFIX).removeprefix("my ")))
        return node if self.entity(node) else None

    def entity(self, node: str) -> Entity | None:
        return self._entity(node.removeprefix(PREFIX)) if node.startswith(PREFIX) else None

    def around(self, node: str, most: int) -> Iterator[Edge]:
        """In both directions. Of a kind that there can be thousands of, only the first `most` are followed."""
        yield from self.own(node)
        groups: list[Iterable[str]] = []
        if entity := self.entity(node):
            groups = [(strand.id for strand in self.weave.may_mention(entity.names if entity.sort != THING else []))]
        elif strand := self._strands.get(node):
            groups = self._leading_to(strand)
        for others in groups:
            touching = ([edge for edge in self.own(other) if node in edge[:2]] for other in others)
            yield from chain.from_iterable(islice(filter(None, touching), most))

    def _own(self, node: str) -> list[Edge]:
        if entity := self.entity(node):
            relations = self._entities.relations(entity).items()
            return [(PREFIX + a, PREFIX + b, relation, 1 - 0.1 / count) for (a, relation, b), count in relations]
        if (strand := self._strands.get(node)) is None:
            return []
        memory, disputes = strand.memory, self.weave.disputes
        kinds = (self._from_structure, self._from_neighbours, self._from_facts, self._from_names)
        edges = [
            (a, b, type, weight * POLICY.superseded if disputes and (self._rivals(a) or self._rivals(b)) else weight)
            for kind in kinds
            for a, b, type, weight in kind(strand, memory)
        ]
        edges += [(later, node, "contradicts", POLICY.contradiction) for later in self._rivals(node)]
        linked = [link for link in self._usage.links(node, self._now).items() if link[0] in self._strands]
        return edges + [(min(node, other), max(node, other), "co-accessed", weight) for other, weight in linked]

    def _leading_to(self, strand: Strand) -> list[Iterable[str]]:
        """The memories that may have an edge of their own to it."""
        thread, place = self.weave.thread(strand, memory := strand.memory)
        near = filter(None, map(self._web.by_key.get, self._web.nearness.naming(strand.key)))
        return [
            [*self.weave.derived[strand.id], *self.weave.disputes[strand.id]],
            [other.id for other in (*thread[place + 1 : place + 2], *self.weave.replies(memory))],
            [other.id for other in near],
            [told.id for fact in self._facts(strand) for told in self._on_the_matter(strand, fact)[1]],
        ]

    def _rivals(self, id: str) -> list[str]:
        """Those that have superseded it."""
        others = filter(None, map(self._strands.get, self.weave.disputes[id]))
        return [other.id for other in others if id in self._strands and other.order() > self._strands[id].order()]

    def _from_structure(self, strand: Strand, memory: pb.Memory) -> Iterator[Edge]:
        for source in filter(self._strands.__contains__, memory.sources):
            if memory.kind not in POLICY.retellings:
                yield source, strand.id, "supports", 1.0
            elif memory.level > 1:
                yield strand.id, source, "overview of", 1.0
            else:
                yield source, strand.id, "compressed into", 1.0
        thread, place = self.weave.thread(strand, memory)
        if place and strand.time - thread[place - 1].time <= SITTING_GAP_SECONDS:
            yield thread[place - 1].id, strand.id, "temporally adjacent", POLICY.adjacent
        if answered := self.weave.answered(memory):
            yield strand.id, answered.id, "reply", 1.0

    def _from_neighbours(self, strand: Strand, memory: pb.Memory) -> Iterator[Edge]:
        """From the later to the earlier."""
        for key, cosine in self._web.nearness.of(strand.place):
            if (other := self._web.by_key.get(key)) and other.id in self._strands:
                earlier, later = sorted((strand, other), key=Strand.order)
                yield later.id, earlier.id, "related", min(cosine, 1.0)
                first, second = earlier.memory, later.memory
                if first.speaker == second.speaker and disagree(first.text[:READ_CHARS], second.text[:READ_CHARS]):
                    yield later.id, earlier.id, "contradicts", POLICY.contradiction

    def _from_facts(self, strand: Strand, memory: pb.Memory) -> Iterator[Edge]:
        """Each statement is compared with the last one on the same matter."""
        for fact in self._facts(strand):
            if before := self._on_the_matter(strand, fact)[0]:
                if contradict((last := max(before)).fact._replace(subject=fact.subject), fact):
                    yield strand.id, last.id, "contradicts", POLICY.contradiction
                else:
                    yield strand.id, last.id, "supports", POLICY.restated

    def _from_names(self, strand: Strand, memory: pb.Memory) -> Iterator[Edge]:
        meant, facts = self._entities.meant, self._facts(strand)
        found = (self._entity(name) for name in self._entities.named_in(said_in(memory)))
        names = {entity.name for entity in found if entity and entity.sort != THING}
        names |= {meant(fact.subject) for fact in facts} - {meant(plain(memory.speaker))}
        names |= {meant(plain(name.text)) for name in strand.names}
        for name in sorted(names):
            yield strand.id, PREFIX + name, "mentions", POLICY.stated_mention if facts else POLICY.mention

    def _facts(self, strand: Strand) -> list[Statement]:
        return list(filter(self._entities.tells, self.weave.facts.get(strand.id, ())))

    def _on_the_matter(self, strand: Strand, fact: Statement) -> tuple[list[Told], list[Told]]:
        """Under each name of its subject, the statement just before the strand, and the one just after."""
        subject, before, after = self._entity(self._entities.meant(fact.subject)), [], []
        for name in subject.names if subject else ():
            told = self.weave.matters.get(matter(fact._replace(subject=name)), [])
            start, end = (bisect_left(told, ((strand.time, strand.sequence + step),)) for step in (0, 1))
            before += told[max(start - 1, 0) : start]
            after += told[end : end + 1]
        return before, after
