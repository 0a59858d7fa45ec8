"""Finds pairs of memories that disagree, among Ghost's neighbours and among statements on the same matter.

Each memory is compared once, after it is embedded, and the shelf keeps what was found.
"""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from anima.v1 import memory_pb2 as pb
from anima_recall import noticing
from anima_recall.shelf import Shelf
from anima_text import conflicts
from anima_text.choosing import Mask, Rows

LEAST_COSINE = 0.6
COMPARED_TOGETHER = 32
Pair = tuple[int, int]


def compare(shelf: Shelf) -> Iterator[None]:
    """Steps through the memories that have yet to be compared."""
    waiting, orders, state = sorted(shelf.uncompared), dict[str, list[int]](), (0, 0)
    for start in range(0, len(waiting), COMPARED_TOGETHER):
        if state != (state := (shelf.size, len(shelf.rows))):
            orders.clear()
        some = shelf.uncompared.intersection(waiting[start : start + COMPARED_TOGETHER])
        rows = (rows := np.fromiter(some, np.intp))[_open(shelf, rows)]
        for pair in _near(shelf, rows):
            _note(shelf, pair, near=True)
        for before, row, after in _successive(shelf, rows, orders):
            if (before, after) in shelf.disagreeing and not shelf.disagreeing[before, after][1]:
                del shelf.disagreeing[before, after]  # They no longer stand side by side.
            for pair in ((before, row), *([(row, after)] if after not in shelf.uncompared else ())):
                _note(shelf, pair, near=False)
        shelf.uncompared -= some
        yield


def _note(shelf: Shelf, pair: Pair, *, near: bool) -> None:
    earlier, later = sorted(pair, key=shelf.turn)
    if all(pair) and (near or (earlier, later) not in shelf.disagreeing) and (why := _reason(shelf, earlier, later)):
        shelf.disagreeing[earlier, later] = why, near


def found(shelf: Shelf) -> list[Pair]:
    """Rows, the earlier first; the latest pairs first."""
    pairs = np.array(list(shelf.disagreeing), np.intp).reshape(-1, 2)
    pairs = pairs[shelf["alive"][pairs].all(axis=1)]
    return [(earlier, later) for earlier, later in pairs[np.lexsort(shelf["sequence"][pairs].T)[::-1]].tolist()]


def place(shelf: Shelf, pair: Pair) -> list[int]:
    return [shelf.columns["sequence"].item(row) for row in reversed(pair)]


def resolved(shelf: Shelf) -> set[str]:
    return {shelf.memory(row).entry.resolution.conflict for row in shelf.marks.rows(noticing.entry("resolution"))}


def _open(shelf: Shelf, rows: Rows) -> Mask:
    open_: Mask = shelf["offered"][rows] & ~shelf["entry"][rows] & (shelf["role"][rows] != pb.ROLE_ASSISTANT)
    return open_


def _near(shelf: Shelf, rows: Rows) -> Iterator[Pair]:
    rows = rows[shelf.detail("tokens", rows) <= conflicts.BRIEF_CHARS // 3]
    rows, others = rows.repeat(shelf["related"].shape[1]), shelf["related"][rows].ravel().astype(np.intp)
    if len(rows):
        near = _open(shelf, others) & (shelf.vectors.paired(rows, others) >= LEAST_COSINE)
        yield from zip(rows[near].tolist(), others[near].tolist(), strict=True)


def _successive(shelf: Shelf, rows: Rows, orders: dict[str, list[int]]) -> Iterator[tuple[int, int, int]]:
    """Each row between the statements before and after it on a matter, or 0. `orders` keeps each matter's rows."""
    for row in rows.tolist():
        for matter in shelf.matters.get(row, ()):
            if matter not in orders:
                others = shelf.marks.rows(matter).astype(np.intp)
                orders[matter] = sorted(others[_open(shelf, others)].tolist(), key=shelf.turn)
            at = bisect_left(order := orders[matter], shelf.turn(row), key=shelf.turn)
            later = [other for other in order[at : at + 2] if other != row]
            yield order[at - 1] if at else 0, row, later[0] if later else 0


def _reason(shelf: Shelf, *pair: int) -> str:
    """Only what one speaker said in different words can disagree."""
    earlier, later = map(shelf.memory, pair)
    if not (earlier.id and later.id) or earlier.speaker != later.speaker:
        return ""
    if all(map(shelf.matters.__contains__, pair)) and conflicts.clash(earlier.text, later.text):
        why = "they state facts that cannot both hold"
    elif conflicts.reworded(earlier.text, later.text):
        why = "they say much the same, but for a negation or a changed value"
    else:
        return ""
    return why if noticing.saying(earlier) != noticing.saying(later) else ""
