"""Cosines to int8 vectors in memory. A row, numbered by the caller, has one or more of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numkong
import numpy as np

from anima_text.choosing import Floats, Mask, Rows, shortlist, top
from anima_text.columns import with_room
from anima_text.encoder import Codes, quantised
from anima_text.signs import Signs

__all__ = ["Cosines", "Floats", "Rows", "VectorIndex", "whole"]


@dataclass(frozen=True)
class ScanPolicy:
    # Up to so many vectors are all compared. Among more, signs pick a shortlist at an eighth of the cost.
    exact_vectors: int = 16_384
    # A shortlist has so many rows for each that is wanted, and this share of all rows besides.
    shortlisted: int = 6
    shortlist_share: float = 0.004
    promising_passages: float = 0.05
    measured_together: int = 256


POLICY = ScanPolicy()


def whole(codes: Codes) -> Codes:
    """One vector for a text of several passages."""
    if len(codes) == 1:
        return codes
    floats = codes.astype(np.float32)
    return quantised((1 / np.sqrt(np.maximum(np.vecdot(floats, floats), 1)))[None] @ floats)


class _Table:
    def __init__(self, dimensions: int) -> None:
        self.size = 0
        self.codes: Codes = np.zeros((0, dimensions), np.int8)
        self._scales: Floats = np.zeros(0, np.float32)
        self._signs = Signs(dimensions)
        self._unmeasured: list[int] = []

    def reserve(self, rows: int) -> None:
        if rows > len(self.codes):
            self.codes, self._scales = with_room(self.codes, rows), with_room(self._scales, rows)
            self._signs.reserve(rows)

    def put(self, start: int, codes: Codes) -> None:
        if (end := start + len(codes)) > self.size:
            self.reserve(end)
            self.size = end
        self.codes[start:end] = codes
        self._unmeasured += range(start, end)
        if len(self._unmeasured) >= POLICY.measured_together:
            self._measure()

    def clear(self, start: int, end: int) -> None:
        self.codes[start:end] = self._scales[start:end] = 0
        self._signs.clear(start, end)

    @property
    def scales(self) -> Floats:
        self._measure()
        return self._scales

    def cosines(self, query: Codes, rows: Rows | slice) -> Floats:
        codes = self.codes[rows] if isinstance(rows, slice) else self.codes.take(rows, 0)
        if not len(codes):
            return np.zeros(0, np.float32)
        cosines: Floats = np.asarray(numkong.cdist(query[None], codes, "dot"))[0].astype(np.float32)
        cosines *= self.scales[rows]
        cosines *= 1 / math.sqrt(cast(float, numkong.dot(query, query)) or 1)
        return cosines

    def estimate(self, query: Codes, cosines: Floats) -> None:
        self._measure()
        self._signs.estimate(query, cosines[: self.size])

    def _measure(self) -> None:
        if self._unmeasured:
            rows, self._unmeasured = np.array(self._unmeasured), []
            codes = self.codes.take(rows, 0)
            self._scales[rows] = 1 / np.sqrt(np.maximum(np.asarray(numkong.dot(codes, codes)), 1))
            self._signs.put(rows, codes)


class VectorIndex:
    """A row's cosine is that to its whole text or its best passage, whichever is greater; without a vector, 0."""

    def __init__(self, dimensions: int) -> None:
        self._wholes, self._passages = _Table(dimensions), _Table(dimensions)
        # For a row of several passages, where they start and how many they are; and for each passage, its row.
        self._spans = np.zeros((0, 2), np.int32)
        self._owners: Rows = np.zeros(0, np.intp)

    def __len__(self) -> int:
        return self._wholes.size + self._passages.size

    def put(self, row: int, codes: Codes) -> None:
        self._wholes.put(row, whole(codes))
        if len(codes) > 1:
            self._passages.put(start := self._passages.size, codes)
            self._spans, self._owners = with_room(self._spans, row + 1), with_room(self._owners, self._passages.size)
            self._spans[row], self._owners[start : self._passages.size] = (start, len(codes)), row

    def remove(self, row: int) -> None:
        self._wholes.clear(row, row + 1)
        if span := self._span(row):
            self._passages.clear(span.start, span.stop)
            self._spans[row] = 0

    def scan(self, query: Codes, rows: int) -> Floats:
        """The cosine of each of the first `rows` rows."""
        best = np.zeros(rows, np.float32)
        best[: self._wholes.size] = self._wholes.cosines(query, slice(self._wholes.size))
        if size := self._passages.size:
            np.maximum.at(best, self._owners[:size], self._passages.cosines(query, slice(size)))
        return best

    def estimate(self, query: Codes, rows: int) -> Floats:
        """As `scan`, but from signs alone. Only the most promising passages are counted."""
        best, passages = np.zeros(rows, np.float32), np.zeros(self._passages.size, np.float32)
        self._wholes.estimate(query, best)
        if len(passages):
            self._passages.estimate(query, passages)
            promising = shortlist(passages, math.ceil(POLICY.promising_passages * len(passages)))
            np.maximum.at(best, self._owners[promising], passages[promising])
        return best

    def cosines(self, query: Codes, rows: Rows) -> Floats:
        self._reserve(rows)
        best = self._wholes.cosines(query, rows)
        if self._passages.size:
            self._spans = with_room(self._spans, int(rows.max(initial=0)) + 1)
            starts, counts = self._spans.take(rows, 0).T
            places = np.arange(len(rows)).repeat(counts)
            passages = np.arange(len(places)) + (starts + counts - counts.cumsum())[places]
            np.maximum.at(best, places, self._passages.cosines(query, passages))
        return best

    def passage_cosines(self, query: Codes, row: int) -> Floats | None:
        return self._passages.cosines(query, span) if (span := self._span(row)) else None

    def vector(self, row: int) -> Codes:
        vector: Codes = self._wholes.codes[row]
        return vector

    def codes(self, rows: Rows) -> Iterator[bytes]:
        """In pieces, since all at once would double the memory."""
        self._reserve(rows)
        for start in range(0, len(rows), POLICY.exact_vectors):
            yield self._wholes.codes.take(rows[start : start + POLICY.exact_vectors], 0).tobytes()

    def units(self, rows: Rows) -> Floats:
        """The rows' vectors at length 1, or 0."""
        self._reserve(rows)
        units: Floats = self._wholes.codes.take(rows, 0).astype(np.float32)
        units *= self._wholes.scales[rows, None]
        return units

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """The cosine of each row to the other at the same place."""
        self._reserve(np.maximum(rows, others))
        table = self._wholes
        dots = np.asarray(numkong.dot(table.codes.take(rows, 0), table.codes.take(others, 0)), np.float32)
        cosines: Floats = dots * table.scales[rows] * table.scales[others]
        return cosines

    def _reserve(self, rows: Rows) -> None:
        self._wholes.reserve(int(rows.max(initial=0)) + 1)

    def _span(self, row: int) -> slice | None:
        start, count = self._spans[row].tolist() if row < len(self._spans) else (0, 0)
        return slice(start, start + count) if count else None


class Cosines:
    """A query's cosine to each row. In a large index all are estimated, and made exact as they are asked for."""

    def __init__(self, index: VectorIndex, query: Codes | None, rows: int) -> None:
        self._index, self._query, self._estimated = index, query, np.zeros(0, np.bool_)
        if query is None:
            self._known = np.zeros(rows, np.float32)
        elif len(index) <= POLICY.exact_vectors:
            self._known = index.scan(query, rows)
        else:
            self._known, self._estimated = index.estimate(query, rows), np.ones(rows, np.bool_)

    def __getitem__(self, rows: Rows) -> Floats:
        if self._query is not None and len(self._estimated) and len(due := rows[self._estimated[rows]]):
            self._known[due], self._estimated[due] = self._index.cosines(self._query, due), False
        return self._known[rows]

    def assume(self, rows: Mask, cosines: Floats) -> None:
        """For rows that have no vector. Both have a value for every row."""
        np.copyto(self._known, cosines, where=rows)
        if len(self._estimated):
            self._estimated &= ~rows

    def top(self, count: int, bonus: Floats, allowed: Mask) -> Rows:
        """The best rows by cosine plus `bonus`, best first."""
        if not len(self._estimated):
            return top(self._known + bonus, count, allowed)
        rows = np.sort(shortlist(self._known + bonus, _shortlisted(count, len(bonus)), allowed))
        return rows[top(self[rows] + bonus[rows], count)]

    def promising(self, count: int, bonus: Floats, rows: Rows) -> Rows:
        """Those of `rows` that may be among their best by cosine plus `bonus`, which has a value for each."""
        if not len(self._estimated) or len(rows) <= (wanted := _shortlisted(count, len(self._known))):
            return rows
        return rows[np.sort(shortlist(self._known[rows] + bonus, wanted))]


def _shortlisted(count: int, rows: int) -> int:
    return POLICY.shortlisted * count + int(POLICY.shortlist_share * rows)
