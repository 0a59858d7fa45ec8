"""One Anima's memories of one person, indexed so that the edges around any node can be worked out when asked for.

Adding or removing a memory touches only its own entries, and the pronouns of the turns just after it.
"""

from array import array
from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from anima.v1 import memory_pb2 as pb
from anima_graph.entities import SPEAKER, Entities, plain
from anima_graph.strands import Strand
from anima_text.conflicts import READ_CHARS
from anima_text.language import words
from anima_text.language.statements import OTHER, SELF, Statement, matter
from anima_text.postings import Postings
from anima_text.tallies import Tallies

# "He" or "she" is whoever was last named within so many turns.
PRONOUN_TURNS = 8


class Told(NamedTuple):
    order: tuple[float, int]
    id: str
    fact: Statement


def said_in(memory: pb.Memory) -> list[str]:
    return words.split(memory.text[:READ_CHARS].replace("'s", "").replace("’s", ""))


class Weave:
    def __init__(self) -> None:
        self.strands: dict[str, Strand] = {}
        # Those that have yet to be woven, by `steps`.
        self.loose: OrderedDict[str, Strand] = OrderedDict()
        self.entities = Entities()
        # By memory id: its statements, with their subjects as plain names; what was made from it; and its rivals.
        self.facts: dict[str, tuple[Statement, ...]] = {}
        self.derived, self.disputes = Tallies[str, str](), Tallies[str, str]()
        self.matters: dict[str, list[Told]] = {}
        self._threads: dict[str, list[Strand]] = {}
        # By name: the memories in which others state something of it.
        self._stating = Tallies[str, str]()
        self._postings = Postings()
        self._rows: list[Strand | None] = []
        self._row_of: dict[str, int] = {}
        self._times = array("d")
        # Messages by the hash of their String and source id; and for each row, that of the one that it answers.
        self._by_source: dict[int, Strand] = {}
        self._answers = array("q")

    def steps(self) -> Iterator[None]:
        while self.loose:
            self._step()
            yield

    def _step(self) -> None:
        id, strand = self.loose.popitem(last=False)
        strand.read(memory := strand.memory)
        self.strands[id] = strand
        self._postings.add(len(self._rows), _terms(strand, memory))
        self._row_of[id] = len(self._rows)
        self._rows.append(strand)
        self._answers.append(_address(memory, memory.reply_to))
        if address := _address(memory, memory.source_id):
            self._by_source[address] = strand
        self._times.append(strand.time)
        self._count(strand, memory, 1)
        thread = self._threads.setdefault(memory.string, []) if memory.kind == pb.KIND_MESSAGE else []
        last = not thread or thread[-1].order() < strand.order()
        thread.insert(place := len(thread) if last else bisect_left(thread, strand.order(), key=Strand.order), strand)
        if strand.statements:
            self._set_facts(strand, _resolved(thread, place, memory.speaker))
        self._restate_from(thread, place + 1)

    def remove(self, id: str) -> None:
        if self.loose.pop(id, None) or (strand := self.strands.pop(id, None)) is None:
            return
        memory, row = strand.memory, self._row_of.pop(id)
        self._by_source.pop(_address(memory, memory.source_id), None)
        self._postings.remove(row, _terms(strand, memory))
        self._rows[row] = None
        self._count(strand, memory, -1)
        self._set_facts(strand, ())
        thread, place = self.thread(strand, memory)
        if memory.kind == pb.KIND_MESSAGE:
            del thread[place]
            self._restate_from(thread, place)
            if not thread:
                del self._threads[memory.string]

    def thread(self, strand: Strand, memory: pb.Memory) -> tuple[list[Strand], int]:
        """Its String's messages in order, and its place among them. Any other memory stands alone."""
        thread = self._threads[memory.string] if memory.kind == pb.KIND_MESSAGE else [strand]
        return thread, bisect_left(thread, strand.order(), key=Strand.order)

    def answered(self, memory: pb.Memory) -> Strand | None:
        return self._by_source.get(address) if (address := _address(memory, memory.reply_to)) else None

    def replies(self, memory: pb.Memory) -> list[Strand]:
        rows = np.flatnonzero(np.frombuffer(self._answers, np.int64) == (_address(memory, memory.source_id) or -1))
        return list(filter(None, map(self._rows.__getitem__, rows.tolist())))

    def may_mention(self, names: list[str]) -> Iterator[Strand]:
        """Those that state something first, and the latest first."""
        rarest = [min(parts, key=self._postings.count) for name in names if (parts := _words_of(name))]
        rows = np.unique(self._postings.joined(rarest))
        rows = rows[np.argsort(-np.frombuffer(self._times)[rows], kind="stable")]
        found = dict.fromkeys(filter(None, map(self._rows.__getitem__, rows.tolist())))
        stating = {self.strands[id] for name in names for id in self._stating[name]}
        stating.update(strand for strand in found if strand.id in self.facts)
        yield from sorted(stating, key=Strand.order, reverse=True)
        yield from (strand for strand in found if strand not in stating)

    def _count(self, strand: Strand, memory: pb.Memory, step: int) -> None:
        speaker = self.entities.note(memory.speaker, SPEAKER, step) if memory.speaker else ""
        for name in strand.names:
            self.entities.introduce(name, speaker, step)
        for statement in strand.statements:
            if statement.subject not in (SELF, OTHER):
                self.entities.note(statement.subject, "person", step)
        for source in memory.sources[:]:
            self.derived.count(source, strand.id, step)
        for rival in memory.claim.rivals[:]:
            self.disputes.count(rival, strand.id, step)
            self.disputes.count(strand.id, rival, step)

    def _restate_from(self, thread: list[Strand], start: int) -> None:
        for place, strand in enumerate(thread[start : start + PRONOUN_TURNS], start):
            if strand.statements and any(statement.subject == OTHER for statement in strand.statements):
                self._set_facts(strand, _resolved(thread, place, strand.memory.speaker))

    def _set_facts(self, strand: Strand, facts: tuple[Statement, ...]) -> None:
        for step, changed in ((-1, self.facts.pop(strand.id, ())), (1, facts)):
            for fact in changed:
                self.entities.state(fact, step)
                if Statement(SELF, *fact[1:]) not in strand.statements:
                    self._stating.count(fact.subject, strand.id, step)
                told, others = Told(strand.order(), strand.id, fact), self.matters.setdefault(matter(fact), [])
                if step > 0:
                    insort(others, told)
                else:
                    del others[bisect_left(others, told)]
                    if not others:
                        del self.matters[matter(fact)]
        if facts:
            self.facts[strand.id] = facts


def _address(memory: pb.Memory, source_id: str) -> int:
    return hash((memory.string, source_id)) if source_id and memory.kind == pb.KIND_MESSAGE else 0


def _resolved(thread: list[Strand], place: int, speaker: str) -> tuple[Statement, ...]:
    facts = []
    for who, relation, value in thread[place].statements:
        if subject := speaker if who == SELF else _last_named(thread, place) if who == OTHER else who:
            facts.append(Statement(plain(subject), relation, value))
    return tuple(facts)


def _last_named(thread: list[Strand], place: int) -> str:
    for strand in reversed(thread[max(place - PRONOUN_TURNS, 0) : place + 1]):
        for name in reversed(strand.names):
            if name.sort in ("person", "pet", "") and plain(name.text) != plain(strand.memory.speaker):
                return name.text
    return ""


def _words_of(name: str) -> list[str]:
    return [word for word in name.split() if word not in words.STOP_WORDS]


def _terms(strand: Strand, memory: pb.Memory) -> set[str]:
    terms = set(said_in(memory))
    for name in strand.names:
        terms.update(plain(name.text).split())
    return terms - words.STOP_WORDS
