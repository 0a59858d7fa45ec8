"""What Cortex's records on a shelf mean for the others: which sources they cover, and which facts they supersede."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anima.v1 import memory_pb2 as pb

# The forms that a context may have. The rest is Cortex's own bookkeeping.
NOTED = frozenset(
    (
        "fact",
        "relation",
        "episode",
        "story",
        "summary",
        "overview",
        "insight",
        "observation",
        "profile",
        "pattern",
        "result",
    )
)
_FORMS = 64


class Lineage:
    """A memory's row changes with each version, so this goes by ids."""

    def __init__(self, rows: dict[str, int], column: Callable[[str], NDArray[Any]]) -> None:
        self._rows, self._column = rows, column
        self._bits: dict[str, int] = {}
        self._covered: dict[str, int] = {}
        # In both directions.
        self.disputed: defaultdict[str, set[str]] = defaultdict(set)

    def covered(self, form: str) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = self._column("covered") & np.uint64(self._bits.get(form, 0)) != 0
        return found

    def add(self, memory: pb.Memory, row: int) -> None:
        if self._covered and memory.id in self._covered:
            self._column("covered")[row] = self._covered[memory.id]
        if memory.HasField("claim") and (form := memory.claim.form):
            if len(self._bits) < _FORMS:
                self._bits.setdefault(form, 1 << len(self._bits))
            self._cover(memory, lambda bits: bits | self._bits.get(form, 0))
            for rival in memory.claim.rivals:
                self.disputed[memory.id].add(rival)
                self.disputed[rival].add(memory.id)
            self._date(memory.id)

    def remove(self, memory: pb.Memory, row: int) -> None:
        """Call it once the memory has left `rows`."""
        if form := memory.claim.form:
            self._cover(memory, lambda bits: bits & ~self._bits.get(form, 0))
            self._date(memory.id)

    def _cover(self, memory: pb.Memory, change: Callable[[int], int]) -> None:
        column = self._column("covered")
        for id in memory.sources:
            self._covered[id] = bits = change(self._covered.get(id, 0))
            if id in self._rows:
                column[self._rows[id]] = bits

    def _date(self, id: str) -> None:
        """A fact holds until the first later one that disagrees with it. Of two at one time, the one stored later."""
        at, sequence = self._column("at"), self._column("sequence")
        for each in (id, *self.disputed[id]) if id in self.disputed else ():
            if row := self._rows.get(each):
                rivals = (self._rows[rival] for rival in self.disputed[each] if rival in self._rows)
                later = [at[other] for other in rivals if (at[other], sequence[other]) > (at[row], sequence[row])]
                self._column("until")[row] = min(later, default=0)
