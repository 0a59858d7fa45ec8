"""Recall's state: the fold of the log into shelves, one for each Anima and person."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_recall.selfhood import conflicts
from anima_recall.shelf import Shelf
from anima_spine import events
from anima_text.encoder import Codes


@dataclass(slots=True)
class _Place:
    scope: str
    id: str
    person: str
    # The key id of its first version.
    sequence: int
    near_duplicate: int = 0


class Library:
    """A universal memory stands on every Anima's shelf for its person. If `sleepy`, each Anima starts at rest."""

    def __init__(self, dimensions: int, *, sleepy: bool = False) -> None:
        self._dimensions, self._sleepy = dimensions, sleepy
        # The Animas that have no shelves here. Of their memories, only the ids of the keys are kept.
        self.resting: set[str] = set()
        # While it is set, memories are shelved as an import's are.
        self.hurried = False
        self.animas: dict[str, pb.Anima] = {}
        self.shares: dict[tuple[str, str, str], tuple[str, ...]] = {}
        self._shelves: dict[tuple[str, str], Shelf] = {}
        # By the id of the current version's key, and back.
        self._places: dict[int, _Place] = {}
        self._keys: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._universal: dict[int, tuple[pb.Memory, Codes | None]] = {}

    def shelf(self, scope: str, person: str) -> Shelf:
        return self._shelves.get((scope, person)) or Shelf(self._dimensions)

    def shelves(self, scope: str) -> list[Shelf]:
        return [shelf for (its_scope, _), shelf in self._shelves.items() if its_scope == scope]

    def people(self, scope: str) -> list[str]:
        return sorted(
            person for (its_scope, person), shelf in self._shelves.items() if its_scope == scope and shelf.rows
        )

    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        """Returns the key that has gone out of use, or 0."""
        name = event.name
        if name.startswith("memory."):
            retired, key = self._keys[scope].pop(id := event.id, 0), event.key
            if earlier := self._places.get(retired):
                self._remove(retired, for_good=payload is None)
            if key:
                self._keys[sys.intern(scope)][id] = key
            if payload and scope not in self.resting:
                self._add(scope, id, key, earlier.sequence if earlier else key, pb.Memory.FromString(payload))
            return retired
        if name in (events.ANIMA_CREATED, events.ANIMA_CHANGED) and payload:
            self.animas[scope] = pb.Anima.FromString(payload)
            if name == events.ANIMA_CREATED and self._sleepy:
                self.resting.add(scope)
            elif name == events.ANIMA_CREATED:
                for key, (memory, codes) in self._universal.items():
                    self._own_shelf(scope, memory.person).add(memory, self._places[key].sequence)
                    if codes is not None:
                        self._own_shelf(scope, memory.person).embed(memory.id, codes)
        elif name == events.ANIMA_DESTROYED:
            self.animas.pop(scope, None)
            self.shares = {key: ids for key, ids in self.shares.items() if key[0] != scope}
            for memory, _ in self._universal.values():
                if memory.id in (shelf := self.shelf(scope, memory.person)).rows:
                    shelf.remove(memory.id)
        elif name == events.STRING_SHARED and payload:
            share = log.Share.FromString(payload)
            self.shares[scope, share.person, share.string] = tuple(share.animas)
        elif name == events.MEMORIES_USED and payload:
            spell = log.Reinforcement.FromString(payload)
            for shelf in self.shelves(scope):
                shelf.reinforce(spell)
        return 0

    def blank(self) -> "Library":
        return Library(self._dimensions)

    def rest(self, scope: str) -> None:
        self.resting.add(scope)
        self._shelves = {place: shelf for place, shelf in self._shelves.items() if place[0] != scope}
        for key in self._keys[scope].values():
            self._places.pop(key, None)

    def adopt(self, scope: str, other: "Library") -> None:
        """Takes an Anima's shelves from a library that has read the log as far as this one has."""
        self.resting.discard(scope)
        self._shelves |= {place: shelf for place, shelf in other._shelves.items() if place[0] == scope}
        self._places |= {key: place for key, place in other._places.items() if place.scope == scope}

    def chores(self) -> Iterator[None]:
        for shelf in list(self._shelves.values()):
            if shelf.unread or shelf.uncompared:
                yield from chain(shelf.notice_all(), shelf.read_all_details(), conflicts.compare(shelf))

    def holds(self, key: int) -> bool:
        return key in self._places

    def embed(self, key: int, codes: Codes, vectors: log.Vectors) -> None:
        place = self._places[key]
        place.near_duplicate = vectors.near_duplicate
        related = [self._places[other].id for other in vectors.neighbours[:] if other in self._places]
        if place.scope == events.UNIVERSAL:
            self._universal[key] = self._universal[key][0], codes
        for _, shelf in self._holding(place):
            shelf.embed(place.id, codes, related)

    def shown(self, scope: str, memory: pb.Memory) -> pb.Memory:
        """The memory, with its near-duplicate flag for as long as the other is still held."""
        place = self._places.get(self._keys[events.UNIVERSAL if memory.universal else scope].get(memory.id, 0))
        if place and (twin := self._places.get(place.near_duplicate)):
            memory.near_duplicate_of = twin.id
        return memory

    def digest(self, scope: str) -> str:
        shares = sorted(share for share in self.shares.items() if share[0][0] == scope)
        digest = hashlib.sha256(repr(shares).encode() + self.animas.get(scope, pb.Anima()).SerializeToString())
        for person in self.people(scope):
            for piece in self._shelves[scope, person].described():
                digest.update(piece)
        return digest.hexdigest()

    def _add(self, scope: str, id: str, key: int, sequence: int, memory: pb.Memory) -> None:
        self._places[key] = place = _Place(sys.intern(scope), id, sys.intern(memory.person), sequence)
        if scope == events.UNIVERSAL:
            self._universal[key] = memory, None
        for each in self._scopes_of(place):
            self._own_shelf(each, place.person).add(memory, sequence, hurried=self.hurried)

    def _remove(self, key: int, *, for_good: bool) -> None:
        self._universal.pop(key, None)
        for scope, shelf in self._holding(place := self._places.pop(key)):
            shelf.remove(place.id)
            if for_good:
                shelf.usage.forget(place.id)
                if not shelf.rows:  # The person's name goes too.
                    del self._shelves[scope, place.person]

    def _scopes_of(self, place: _Place) -> Iterable[str]:
        return self.animas.keys() - self.resting if place.scope == events.UNIVERSAL else (place.scope,)

    def _holding(self, place: _Place) -> list[tuple[str, Shelf]]:
        """A shelf that was read in after a universal memory lost its key lacks it."""
        shelves = ((scope, self._shelves.get((scope, place.person))) for scope in self._scopes_of(place))
        return [(scope, shelf) for scope, shelf in shelves if shelf and place.id in shelf.rows]

    def _own_shelf(self, scope: str, person: str) -> Shelf:
        if (scope, person) not in self._shelves:
            self._shelves[scope, person] = Shelf(self._dimensions)
        return self._shelves[scope, person]
