"""Ghost's neighbours of each record, by key, in arrays that can be read in either direction."""

from array import array

import numpy as np

from anima.log.v1 import log_pb2 as log

KEPT = 3


class Nearness:
    def __init__(self) -> None:
        self._keys, self._others, self._cosines = array("q"), array("q"), array("f")

    def add(self, key: int, vectors: log.Vectors) -> int:
        """Returns the record's place."""
        self._keys.append(key)
        self._others.extend([*vectors.neighbours[:KEPT], *[0] * KEPT][:KEPT])
        self._cosines.extend([*vectors.cosines[:KEPT], *[0.0] * KEPT][:KEPT])
        return len(self._keys) - 1

    def of(self, place: int) -> list[tuple[int, float]]:
        span = slice(KEPT * place, KEPT * (place + 1))
        return list(zip(self._others[span], self._cosines[span], strict=True)) if place >= 0 else []

    def naming(self, key: int) -> list[int]:
        """The keys of the records that have it as a neighbour, nearest first."""
        found = np.flatnonzero(np.frombuffer(self._others, np.int64) == key).tolist()
        return [self._keys[at // KEPT] for at in sorted(found, key=self._cosines.__getitem__, reverse=True)]
