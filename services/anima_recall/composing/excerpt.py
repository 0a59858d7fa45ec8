"""Cuts a long memory down to the sentences around its best passage."""

import re

import numpy as np
from numpy.typing import NDArray

from anima_recall import quoting
from anima_recall.shelf import Shelf
from anima_text import passages
from anima_text.encoder import Codes
from anima_text.language import words
from anima_text.passages import Span
from anima_text.tokens import count as count_tokens

_PIECE = re.compile(r"\s*+\S{1,12}")


def excerpt(shelf: Shelf, row: int, terms: list[str], vector: Codes, tokens: int) -> str:
    """About `tokens` long at most, or empty. Gaps are marked. Only a sentence that is itself too long is cut inside."""
    text = shelf.memory(row).text
    room = tokens - 2 * count_tokens(f" {quoting.GAP}")
    spans = passages.sentences(text)
    scores = _word_scores(text, spans, terms)
    if (cosines := shelf.vectors.passage_cosines(vector, row)) is not None:
        ends = [end for _, end in passages.passages(text)]
        scores += cosines[np.searchsorted(ends, [start for start, _ in spans], "right")]
    first = int(scores.argmax())
    if count_tokens(text[slice(*spans[first])]) > room:
        around = spans[first][0], spans[min(first + 1, len(spans) - 1)][1]
        spans = [piece.span() for piece in _PIECE.finditer(text, *around)] or [around]
        first = int(_word_scores(text, spans, terms).argmax())
    start = end = spans[first][0]
    following, preceding = spans[first:][::-1], spans[:first]
    while following or preceding:
        for side in (following, preceding):
            if side and (cost := count_tokens(text[slice(*side[-1])])) <= room:
                start, end, room = min(start, side[-1][0]), max(end, side.pop()[1]), room - cost
            else:
                side.clear()
    kept = text[start:end].strip()
    return " ".join([quoting.GAP] * (start > 0) + [kept] + [quoting.GAP] * (end < len(text))) if kept else ""


def _word_scores(text: str, spans: list[Span], terms: list[str]) -> NDArray[np.float64]:
    """A term counts for less the more spans have it."""
    found = [set(words.terms(words.split(text[start:end]))) for start, end in spans]
    scores = np.zeros(len(spans))
    for term in terms:
        has = np.array([term in present for present in found])
        scores += has / (1 + np.log(max(has.sum(), 1))) / len(terms)
    return scores
