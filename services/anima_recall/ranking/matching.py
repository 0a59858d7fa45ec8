"""How well every row of a shelf matches a question, by words, meaning and date; and from that, the candidates."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anima_recall.ranking.association import activation
from anima_recall.ranking.question import Question
from anima_recall.ranking.rivals import latest_on
from anima_recall.shelf import Shelf
from anima_text.choosing import Floats, Mask, Rows, shortlist
from anima_text.encoder import Codes
from anima_text.language import languages, words
from anima_text.vectors import Cosines

# Credit is kept in bytes, of which this is the whole.
FULL_CREDIT = 200


@dataclass(frozen=True)
class MatchPolicy:
    most_terms: int = 24
    # A related word counts in part, from nothing at the first cosine to `related_credit` at the second.
    related_cosines: tuple[float, float] = (0.45, 0.9)
    related_credit: float = 0.8
    related_terms: int = 10
    same_stem_credit: float = 0.95
    alias_credit: float = 0.7
    # Until a memory is embedded, having every word of the query is taken for this cosine.
    unembedded_cosine: float = 0.5
    # People tell of things some days later, and of plans a little earlier.
    days_after: float = 7.0
    days_before: float = 2.0
    # The rough score that picks candidates.
    rough_meaning: float = 1.3
    rough_speaker: float = 0.2
    rough_date: float = 0.4
    rough_worth: float = 0.15
    by_rough: int = 90
    by_words: int = 24
    by_meaning: int = 48
    by_association: int = 16
    with_neighbours: int = 28
    seeds: int = 3


POLICY = MatchPolicy()


@dataclass(frozen=True, slots=True)
class Matching:
    """`credits` has a line for each term and a column for each row. `weights`, by rarity, sum to 1."""

    credits: NDArray[np.uint8]
    weights: Floats
    words: Floats
    passage: Cosines
    # What words, speaker and date add to a cosine in the rough score.
    bonus: Floats
    best: Rows
    active: Floats

    def credit(self, rows: Rows) -> Floats:
        return np.divide(self.credits.take(rows, 1), FULL_CREDIT, dtype=np.float32)

    def rough(self, rows: Rows) -> Floats:
        return POLICY.rough_meaning * (self.passage[rows] + self.bonus[rows])


def match(shelf: Shelf, question: Question, vector: Codes, allowed: Mask) -> Matching:
    credits, weights, covered = _credit(shelf, question)
    passage = Cosines(shelf.vectors, vector, shelf.size)
    if shelf.unembedded:
        passage.assume(~shelf["embedded"], POLICY.unembedded_cosine * covered)
    bonus = covered / POLICY.rough_meaning
    if question.days:
        bonus += POLICY.rough_date / POLICY.rough_meaning * nearness(shelf["day"], question)
    if question.speakers:
        bonus += np.float32(POLICY.rough_speaker / POLICY.rough_meaning) * named(shelf["speaker"], question)
    best = passage.top(POLICY.by_rough, bonus, allowed)
    return Matching(credits, weights, covered, passage, bonus, best, activation(shelf, question, best[: POLICY.seeds]))


def unmatched(shelf: Shelf) -> Matching:
    zeros, passage = np.zeros(shelf.size, np.float32), Cosines(shelf.vectors, None, shelf.size)
    return Matching(np.zeros((0, shelf.size), np.uint8), zeros[:0], zeros, passage, zeros, np.zeros(0, np.intp), zeros)


def _credit(shelf: Shelf, question: Question) -> tuple[NDArray[np.uint8], Floats, Floats]:
    """Matching's `credits`, `weights` and `words`. It touches only the rows that have a term."""
    count, total = shelf.postings.count, len(shelf.rows)
    terms = [*sorted(question.terms, key=lambda term: count(term) or math.inf)[: POLICY.most_terms], *question.carried]
    credits, covered = np.zeros((len(terms), shelf.size), np.uint8), np.zeros(shelf.size, np.float32)
    rarities = np.zeros(len(terms), np.float32)
    for index, (term, line) in enumerate(zip(terms, credits, strict=True)):
        others, shares = zip(*_stand_ins(shelf, question, term), strict=True)
        rows, counts = shelf.postings.joined(others), list(map(count, others))
        held = sum([found * share**2 for found, share in zip(counts, shares, strict=True)])
        rarities[index] = math.log(1 + (total + 1) / (held + 0.5)) * question.carried.get(term, 1)
        line[rows] = np.array([round(FULL_CREDIT * share) for share in shares], np.uint8).repeat(counts)
        covered[rows] += rarities[index] * line.take(rows)  # A row that is there twice is still added to once.
    whole = max(float(rarities.sum()), 1e-6)
    covered /= FULL_CREDIT * whole
    return credits, rarities / whole, covered


def _stand_ins(shelf: Shelf, question: Question, term: str) -> list[tuple[str, float]]:
    """The terms that count for a term, and for how much: the least first, and itself last."""
    low, high = POLICY.related_cosines
    nearest = words.related(term, shelf.postings.terms, POLICY.related_terms)
    related = [(other, POLICY.related_credit * min((cosine - low) / (high - low), 1)) for other, cosine in nearest]
    aliases = [(alias, POLICY.alias_credit) for alias in shelf.aliases.get(term, ())]
    forms: list[str] = []
    if question.languages or not term.isascii():
        forms = languages.same_stem(term, shelf.postings.starting_like(term), question.languages)
    return [*reversed(related), *aliases, *((form, POLICY.same_stem_credit) for form in forms), (term, 1.0)]


def named(speakers: NDArray[np.int32], question: Question) -> Mask:
    found = np.zeros(len(speakers), np.bool_)
    for number in question.speakers:
        found |= speakers == number
    return found


def nearness(days: NDArray[np.int32], question: Question) -> Floats:
    near = np.zeros(len(days), np.float32)
    for first, last in question.days:
        late = (days - last).astype(np.float32)
        gap = np.maximum(late / POLICY.days_after, (first - last - late) / POLICY.days_before).clip(0, 30)
        np.maximum(near, np.exp(-gap), out=near)
    return near


def candidates(shelf: Shelf, matching: Matching, allowed: Mask) -> Rows:
    before, after = shelf["before"], shelf["after"]
    best, seeds = matching.best[: POLICY.with_neighbours], matching.best[: POLICY.seeds]
    chosen = np.zeros(shelf.size, np.bool_)
    for rows in (
        matching.best,
        shortlist(matching.words, POLICY.by_words, allowed),
        matching.passage.top(POLICY.by_meaning, POLICY.rough_worth * shelf["worth"], allowed),
        shortlist(matching.active, POLICY.by_association, allowed),
        *(before[best], before[before[best]], after[best], after[after[best]]),
        shelf["related"][seeds],
        *(latest_on(shelf, matter) for seed in seeds.tolist() for matter in shelf.matters.get(seed, ())),
    ):
        chosen[rows] = True
    return np.flatnonzero(chosen & allowed)
