"""Ghost's state: the fold of the log, less the vector stream, is what still needs embedding."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from anima_ghost.neighbours import Neighbours, Point
from anima_spine import events, precedence
from anima_spine.events import Entry
from anima_text.encoder import Codes

ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Record:
    position: int
    neighbours: Neighbours


class Backlog:
    """Records are known by the id of their current version's key."""

    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self._keys: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._neighbours: dict[tuple[str, bytes], Neighbours] = {}
        self._failures: Counter[int] = Counter()
        self.records: dict[int, Record] = {}
        # By log position, oldest first.
        self.waiting: dict[int, set[int]] = {}
        self.failed: set[int] = set()
        # For the positions in `waiting` that are of an import: times and keys, oldest first. None until they are read.
        self.imports: dict[int, list[tuple[float, int]] | None] = {}

    def __len__(self) -> int:
        return sum(map(len, self.waiting.values()))

    def evolve(self, entry: Entry) -> list[int]:
        """Returns the keys that have gone out of use."""
        scope, retired = entry.body.scope, []
        keys, records = self._keys[scope], dict[bytes, Record]()
        for event in entry.body.events[:]:
            if old := keys.pop(id := event.id, 0):
                self._settle(old)
                self.failed.discard(old)
                self.records.pop(old).neighbours.remove(old)
                retired.append(old)
            if event.name in events.MEMORY_VERSIONS:
                if (person := event.person) not in records:
                    if (scope, person) not in self._neighbours:
                        self._neighbours[scope, person] = Neighbours(self._dimensions, len(self._neighbours))
                    records[person] = Record(entry.position, self._neighbours[scope, person])
                keys[id] = key = event.key
                self.records[key] = records[person]
                self.waiting.setdefault(entry.position, set()).add(key)
        if entry.position in self.waiting and precedence.batched(entry):
            self.imports[entry.position] = None
        return retired

    def points(self) -> Iterator[Point]:
        return (point for group in self._neighbours.values() for point in group.points())

    def upcoming(self) -> int:
        """The position of the last live write, or else of the imported message that was said last."""
        if len(self.waiting) > len(self.imports):
            return next(position for position in reversed(self.waiting) if position not in self.imports)
        return max(reversed(self.imports), key=lambda position: (self.imports[position] or [(math.inf, 0)])[-1][0])

    def in_turn(self, position: int) -> list[int]:
        """The keys that wait at a position."""
        keys, dated = self.waiting.get(position, set()), self.imports.get(position)
        return [key for _, key in reversed(dated) if key in keys] if dated else sorted(keys)

    def undated(self, position: int) -> bool:
        return position in self.imports and self.imports[position] is None

    def date(self, position: int, times: dict[int, float]) -> None:
        if position in self.imports:
            self.imports[position] = sorted((times.get(key, 0), key) for key in self.waiting[position])

    def wants(self, key: int) -> bool:
        return key in self.records and key in self.waiting.get(self.records[key].position, ())

    def embedded(self, key: int, codes: Codes) -> None:
        self.records[key].neighbours.add(key, codes)
        self._settle(key)

    def fail(self, key: int) -> None:
        self._failures[key] += 1
        if self._failures[key] >= ATTEMPTS:
            self.give_up(key)

    def give_up(self, key: int) -> None:
        self.failed.add(key)
        self._settle(key)

    def _settle(self, key: int) -> None:
        position = self.records[key].position
        if keys := self.waiting.get(position):
            keys.discard(key)
            if not keys:
                del self.waiting[position]
                self.imports.pop(position, None)
            elif dated := self.imports.get(position):
                while dated[-1][1] not in keys:
                    dated.pop()
