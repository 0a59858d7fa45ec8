"""Recall's state: the fold of the log into shelves, one for each Anima and person."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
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
    """A universal memory stands on every Anima's shelf for its person."""

    def __init__(self, new_shelf: Callable[[], Shelf]) -> None:
        self._new_shelf = new_shelf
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
        return self._shelves.get((scope, person)) or self._new_shelf()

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
            earlier = self._places.get(self._keys[scope].get(id := event.id, 0))
            retired = self._remove(scope, id, for_good=payload is None) if earlier else 0
            if payload:
                self._add(scope, key := event.key, earlier.sequence if earlier else key, pb.Memory.FromString(payload))
            return retired
        if name in (events.ANIMA_CREATED, events.ANIMA_CHANGED) and payload:
            self.animas[scope] = pb.Anima.FromString(payload)
            if name == events.ANIMA_CREATED:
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

    def chores(self) -> Iterator[None]:
        for shelf in list(self._shelves.values()):
            yield from shelf.notice_all()
            yield from shelf.read_all_details()

    def holds(self, key: int) -> bool:
        return key in self._places

    def embed(self, key: int, codes: Codes, vectors: log.Vectors) -> None:
        place = self._places[key]
        place.near_duplicate = vectors.near_duplicate
        related = [self._places[other].id for other in vectors.neighbours[:] if other in self._places]
        if place.scope == events.UNIVERSAL:
            self._universal[key] = self._universal[key][0], codes
        for shelf in self._shelves_of(place):
            shelf.embed(place.id, codes, related)

    def shown(self, scope: str, memory: pb.Memory) -> pb.Memory:
        """The memory, with its near-duplicate flag for as long as the other is still held."""
        place = self._places[self._keys[events.UNIVERSAL if memory.universal else scope][memory.id]]
        if twin := self._places.get(place.near_duplicate):
            memory.near_duplicate_of = twin.id
        return memory

    def digest(self, more: str = "") -> str:
        digest = hashlib.sha256(repr((sorted(self.shares.items()), more)).encode())
        for _, anima in sorted(self.animas.items()):
            digest.update(anima.SerializeToString())
        for (scope, _), shelf in sorted(self._shelves.items()):
            for piece in chain([scope.encode()], shelf.described()) if shelf.rows else ():
                digest.update(piece)
        return digest.hexdigest()[:16]

    def _add(self, scope: str, key: int, sequence: int, memory: pb.Memory) -> None:
        scope, id = sys.intern(scope), memory.id
        self._keys[scope][id] = key
        self._places[key] = place = _Place(scope, id, sys.intern(memory.person), sequence)
        if scope == events.UNIVERSAL:
            self._universal[key] = memory, None
        for shelf in self._shelves_of(place):
            shelf.add(memory, sequence, hurried=self.hurried)

    def _remove(self, scope: str, id: str, *, for_good: bool) -> int:
        self._universal.pop(key := self._keys[scope].pop(id), None)
        for shelf in self._shelves_of(self._places.pop(key)):
            shelf.remove(id)
            if for_good:
                shelf.usage.forget(id)
        return key

    def _shelves_of(self, place: _Place) -> list[Shelf]:
        if place.scope == events.UNIVERSAL:
            return [self._own_shelf(scope, place.person) for scope in self.animas]
        return [self._own_shelf(place.scope, place.person)]

    def _own_shelf(self, scope: str, person: str) -> Shelf:
        if (scope, person) not in self._shelves:
            self._shelves[scope, person] = self._new_shelf()
        return self._shelves[scope, person]
