"""The inverted index: for each term, the rows that have it, in rising order."""

from array import array
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Container, Iterable

import numpy as np
from numpy.typing import NDArray

START_CHARS = 3
_NONE = np.zeros(0, np.int32)


class Postings:
    def __init__(self) -> None:
        self._rows: dict[str, array[int]] = {}
        self._by_start: defaultdict[str, set[str]] = defaultdict(set)

    @property
    def terms(self) -> Container[str]:
        return self._rows

    def add(self, row: int, terms: Iterable[str]) -> int:
        """Returns how many of the terms are new."""
        known = len(self._rows)
        for term in terms:
            if (rows := self._rows.get(term)) is None:
                self._rows[term] = array("i", (row,))
                self._by_start[term[:START_CHARS]].add(term)
            else:
                rows.append(row)
        return len(self._rows) - known

    def insert(self, row: int, term: str) -> None:
        """As `add`, for a row that need not be the last."""
        if term in self._rows:
            insort(self._rows[term], row)
        else:
            self.add(row, (term,))

    def remove(self, row: int, terms: Iterable[str]) -> list[int]:
        """Returns, for each term that this row was the first to use, the row that now is."""
        heirs = []
        for term in terms:
            rows = self._rows[term]
            del rows[place := bisect_left(rows, row)]
            if not rows:
                del self._rows[term]
                self._by_start[start := term[:START_CHARS]].remove(term)
                if not self._by_start[start]:
                    del self._by_start[start]
            elif place == 0:
                heirs.append(rows[0])
        return heirs

    def starting_like(self, term: str) -> list[str]:
        return list(self._by_start.get(term[:START_CHARS], ()))

    def count(self, term: str) -> int:
        return len(self._rows.get(term, ()))

    def only_in(self, term: str, rows: Container[int]) -> bool:
        return all(map(rows.__contains__, self._rows.get(term, ())))

    def last(self, term: str) -> int:
        return self._rows[term][-1]

    def joined(self, terms: Iterable[str]) -> NDArray[np.intp]:
        """The rows of each term, end to end."""
        return np.frombuffer(b"".join([self._rows.get(term, b"") for term in terms]), np.int32).astype(np.intp)

    def rows(self, term: str) -> NDArray[np.int32]:
        """A copy, since an array that is lent out cannot grow."""
        return np.array(self._rows[term], np.int32) if term in self._rows else _NONE
