"""The graph's state: the fold of the log and of Ghost's neighbours, for each scope and person.

It keeps what each memory contributes, and edges are worked out from that. So what is forgotten takes its edges and
entities with it.
"""

import sys
from collections import defaultdict

from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_graph.nearness import Nearness
from anima_graph.strands import Strand
from anima_graph.weaving import Weave
from anima_self.kinds import SHAPES, kind_of
from anima_spine import events
from anima_spine.usage import Usage


def _woven(memory: pb.Memory) -> bool:
    kind = kind_of(memory)
    joins = kind and memory.claim.form in ("link", "topic", "theme")
    return bool(memory.tier != pb.TIER_WITHDRAWN and (not kind or SHAPES[kind].ranked or joins))


class Web:
    """A universal memory is in every Anima's weave for its person."""

    def __init__(self) -> None:
        self.animas: dict[str, pb.Anima] = {}
        self.usage: defaultdict[str, Usage] = defaultdict(Usage)
        self.used_through_ns: dict[str, int] = {}
        self.by_key: dict[int, Strand] = {}
        self.nearness = Nearness()
        self.weaves: defaultdict[tuple[str, str], Weave] = defaultdict(Weave)
        self._held: defaultdict[str, dict[str, Strand]] = defaultdict(dict)

    def weave(self, scope: str, person: str) -> Weave:
        return self.weaves.get((scope, person)) or Weave()

    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        """Returns the key that has gone out of use, or 0."""
        name = event.name
        if name.startswith("memory."):
            return self._replace(scope, event, payload)
        if name in (events.ANIMA_CREATED, events.ANIMA_CHANGED) and payload:
            self.animas[scope] = pb.Anima.FromString(payload)
            for strand in self._held[events.UNIVERSAL].values() if name == events.ANIMA_CREATED else ():
                self.weaves[scope, strand.person].loose[strand.id] = strand
        elif name == events.ANIMA_DESTROYED:
            self.animas.pop(scope, None)
            for place in [place for place in self.weaves if place[0] == scope]:
                del self.weaves[place]
        elif name == events.MEMORIES_USED and payload:
            spell = log.Reinforcement.FromString(payload)
            self.usage[scope].evolve(spell, lambda id: id in self._held[scope] or id in self._held[events.UNIVERSAL])
            self.used_through_ns[scope] = spell.through_ns
        return 0

    def relate(self, key: int, vectors: log.Vectors) -> None:
        self.by_key[key].place = self.nearness.add(key, vectors)

    def _replace(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        id, key, scopes = event.id, event.key, self.animas if scope == events.UNIVERSAL else (scope,)
        if old := self._held[scope].pop(id, None):
            del self.by_key[old.key]
            for each in scopes:
                if weave := self.weaves.get((each, old.person)):
                    weave.remove(id)
        if payload and _woven(memory := pb.Memory.FromString(payload)):
            strand = Strand(id, key, old.sequence if old else key, sys.intern(memory.person), payload)
            self.by_key[key] = self._held[scope][id] = strand
            for each in scopes:
                self.weaves[each, strand.person].loose[id] = strand
        elif not payload:
            self.usage[scope].forget(id)
        return old.key if old else 0
