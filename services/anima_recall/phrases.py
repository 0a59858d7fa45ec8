"""Which terms stand side by side in a text, or one apart, as a Bloom filter for each row."""

from collections.abc import Iterable
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

BYTES = 128
# Of a long text only the opening counts, since it would set every bit.
OPENING_TERMS = 80
ENOUGH = 2


def _bits(pairs: Iterable[tuple[str, str]]) -> NDArray[np.uint16]:
    """Two for each pair."""
    return np.fromiter(map(crc32, map(str.encode, map(" ".join, pairs))), np.uint32).view(np.uint16) % (8 * BYTES)


def packed(texts: list[list[str]]) -> NDArray[np.uint8]:
    """A row for each text's terms."""
    openings, bits = [terms[:OPENING_TERMS] for terms in texts], np.zeros((len(texts), 8 * BYTES), np.bool_)
    pairs = [[*pairwise(opening), *zip(opening, opening[2:], strict=False)] for opening in openings]
    bits[np.arange(len(texts)).repeat([2 * len(each) for each in pairs]), _bits(chain.from_iterable(pairs))] = True
    return np.packbits(bits, axis=1, bitorder="little")


def found(rows: NDArray[np.uint8], terms: list[str]) -> NDArray[np.float64]:
    """From 0 to 1: how many of the neighbouring pairs in `terms` each row has."""
    bits = _bits(pairwise(terms[:OPENING_TERMS]))
    present = rows[:, bits >> 3] >> (bits & 7) & 1
    counts: NDArray[np.intp] = (present[:, ::2] & present[:, 1::2]).sum(axis=1)
    return np.minimum(counts, ENOUGH) / ENOUGH
