"""Each candidate's signals. A name is "family: signal", and the families are the reasons that a result gives."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anima.v1 import memory_pb2 as pb
from anima_recall import phrases
from anima_recall.ranking.matching import Matching, named, nearness
from anima_recall.ranking.question import Question
from anima_recall.shelf import Shelf
from anima_text.choosing import Floats, Rows
from anima_text.language import cues
from anima_text.turns import SITTING_GAP_SECONDS

Signals = Iterator[tuple[str, NDArray[Any]]]
LEADERS = 16
_ASKS, _MINE = cues.TRAITS.index("asks"), cues.TRAITS.index("mine")


def signals(
    shelf: Shelf, question: Question, matching: Matching, rows: Rows, units: Floats
) -> tuple[list[str], Floats]:
    """The names, and a line of values for each."""
    families = (_words, _surroundings, _speaker, _time, _worth)
    found = dict(signal for family in families for signal in family(shelf, question, matching, rows))
    found.update(_meaning(shelf, matching, rows, units))
    return list(found), np.array(list(found.values()), np.float32)


def _words(shelf: Shelf, question: Question, matching: Matching, rows: Rows) -> Signals:
    credit, weights, covered = matching.credit(rows), matching.weights, matching.words[rows]
    length = shelf["terms"][rows] * (len(shelf.rows) / max(shelf.total_terms, 1))
    yield "words: covered", covered
    yield "words: dense", weights @ (credit == 1) / (0.5 + 0.5 * length)
    yield "words: side by side", phrases.found(shelf.detail("phrases", rows), question.terms)
    yield "words: and meaning", covered * matching.passage[rows]
    yield "words: of oneself", covered * shelf.detail("traits", rows)[:, _MINE]
    yield "words: rarest", (weights[:, None] * credit).max(axis=0, initial=0) / weights.max(initial=1e-6)
    yield "words: of best", covered / max(covered.max(), 1e-6)


def _meaning(shelf: Shelf, matching: Matching, rows: Rows, units: Floats) -> Signals:
    cosine, leaders = matching.passage[rows], np.argsort(-matching.rough(rows), kind="stable")[:3]
    yield "meaning: passage", cosine
    yield "meaning: close", np.maximum(cosine - 0.35, 0)
    yield "meaning: like the best", np.minimum(units[leaders] @ units.T, 0.7).mean(axis=0)
    yield "meaning: commonplace", units @ (np.full(len(rows), 1 / len(rows), np.float32) @ units)
    for side in ("before", "after"):
        yield f"surroundings: on the topic {side}", shelf.vectors.paired(rows, shelf[side][rows])


def _surroundings(shelf: Shelf, question: Question, matching: Matching, rows: Rows) -> Signals:
    before, after = shelf["before"][rows], shelf["after"][rows]
    around = np.array([rows, before, after, shelf["before"][before], shelf["after"][after]])
    credit, weights = matching.credit(around), matching.weights
    covered, cosine = matching.words[before], matching.passage[around]
    answers = shelf.detail("traits", before)[:, _ASKS] * (shelf["speaker"][before] != shelf["speaker"][rows])
    yield "surroundings: words with the last", weights @ credit[:, :2].max(axis=1)
    yield "surroundings: words around", weights @ credit.max(axis=1)
    yield "surroundings: answers", answers
    yield "surroundings: words before", covered
    yield "surroundings: meaning asked", answers * cosine[1]
    for index, place in enumerate(("before", "after", "two before", "two after"), 1):
        yield f"surroundings: meaning {place}", np.where(around[index] > 0, cosine[index], 0.6 * cosine[0])
    yield "surroundings: opens", before == 0
    yield "surroundings: early", shelf["before"][shelf["before"][around[3]]] == 0
    yield "surroundings: closes", around[4] == 0

    rough, at, string = matching.rough(rows), shelf["at"][rows], shelf["string"][rows]
    leaders = np.argsort(-rough, kind="stable")[:LEADERS]
    together = (string == string[leaders, None]) & (np.abs(at - at[leaders, None]) <= SITTING_GAP_SECONDS)
    together &= string > 0
    yield "surroundings: best of sitting", np.maximum((together * rough[leaders, None]).max(axis=0), rough)
    yield "surroundings: leaders in sitting", np.sqrt(together.mean(axis=0))


def _speaker(shelf: Shelf, question: Question, matching: Matching, rows: Rows) -> Signals:
    mentions = np.zeros(shelf.size, np.bool_)
    for name in question.names:
        mentions[shelf.postings.rows(name)] = True
    speakers = shelf["speaker"][rows]
    yield "speaker: named", named(speakers, question) | (mentions[rows] & (speakers == 0))
    yield "speaker: assistant", shelf["role"][rows] == pb.ROLE_ASSISTANT


def _time(shelf: Shelf, question: Question, matching: Matching, rows: Rows) -> Signals:
    told_from, told_to = shelf.detail("told_from", rows), shelf.detail("told_to", rows)
    told = np.zeros(len(rows), np.bool_)
    for first, last in question.days:
        told |= (told_from <= last) & (told_to >= first) & (told_to - told_from <= 31)
    narrow = min((last - first for first, last in question.days), default=365) < 8
    yield "time: near", (near := nearness(shelf["day"][rows], question))
    yield "time: near the day", near * narrow
    yield "time: told of", told
    yield "time: dates something", told_to > 0


def _worth(shelf: Shelf, question: Question, matching: Matching, rows: Rows) -> Signals:
    for name, values in zip(cues.TRAITS, shelf.detail("traits", rows).T, strict=True):
        yield f"worth: {name}", values
    yield "worth: new words", np.log1p(shelf["new_terms"][rows]) / 2
    yield "worth: long", np.log1p(np.minimum(shelf.detail("tokens", rows), 1_000) / 200)
    yield "worth: disclosed", shelf["disclosed"][rows]
