"""Composes a context: each pool has a share of the budget, and what one leaves flows on to the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from anima.v1 import memory_pb2 as pb
from anima.v1 import recall_pb2 as api
from anima_recall.composing import modes, notes, pools, sections
from anima_recall.composing.page import NO_ROOM, Page
from anima_recall.ranking import ranker
from anima_recall.ranking.question import Question, steer
from anima_recall.ranking.ranker import Ranking, Weights
from anima_recall.ranking.standing import POLICY as STANDING
from anima_recall.shelf import DURABLE_KINDS, Shelf
from anima_self.kinds import SHAPES, kind_of
from anima_text.choosing import Mask, Rows
from anima_text.encoder import Codes
from anima_text.tokens import count as count_tokens

# So many of the best go in before the pools that are only likely to help, and are cut if they are too long.
FIRST_RELEVANT = 2
PREVIEW_CHARS = 200


@dataclass(frozen=True, slots=True)
class Order:
    """What the caller asks for, besides the question."""

    allowed: Mask
    budget: int
    string: str = ""
    explain: bool = False
    sections: frozenset[str] = field(default_factory=lambda: sections.chosen([]))
    limit: int | None = None
    preamble: list[tuple[str, pb.Memory, str]] = field(default_factory=list)
    # Working state is of the present, and is left out of a past context.
    as_of: bool = False
    # The rows of the last turns, latest first, where they are not the thread's.
    trail: Sequence[int] = ()
    # What the model is sent anyway.
    present: str = ""
    # Rows that Cortex made. They are not ranked with the sources, and so never push one out of a search.
    noted: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    journal: bool = False


def compose(shelf: Shelf, question: Question, vector: Codes, order: Order, weights: Weights) -> api.RecallResponse:
    turns, ranked = pools.thread(shelf, order.string, order.allowed), order.allowed
    asked, now = bool(question.meaning.strip()), question.now.timestamp()
    if (turns or order.trail) and asked:
        question, vector = steer(shelf, question, vector, order.trail or turns)
        # They would match themselves best, and they are in the thread anyway.
        ranked = ranked.copy()
        ranked[turns[:3]] = False
    ranking = ranker.rank(shelf, question, vector, ranked, weights) if asked else ranker.nothing(shelf, weights)
    mode = modes.mode(question)
    durable = pools.durable(shelf, question, ranking, order.allowed, mode)
    relevant = pools.relevant(shelf, ranking, mode)[: order.limit]
    unprotected = [(row, why) for why, rows in durable.items() if why != "protected" for row in rows]
    protected, thread = [(row, "protected") for row in durable["protected"]], [(row, "thread") for row in turns]

    page = Page(shelf, question, vector, order.budget, order.sections, order.present)
    page.open_with(order.preamble)
    _fill(page, "durable", protected, mode.protected)
    if not order.as_of:
        _fill_working_state(page, shelf, now)
    _fill(page, "thread", thread, mode.thread)
    if order.journal:
        _fill(page, "durable", notes.for_reflection(shelf, order.noted), notes.POLICY.reflection_share)
    _fill_relevant(page, shelf, ranking, relevant[:FIRST_RELEVANT], may_cut=True)
    noted = notes.bearing(shelf, ranking, order.noted)
    if notes.tight(shelf, page, ranking.rows[relevant]):
        _fill_noted(page, shelf, noted[:1])
    elif mode is not modes.LOOKUP:
        _fill_noted(page, shelf, notes.leading(shelf, ranking, noted))
    _fill(page, "associative", [(row, "") for row in pools.associative(shelf, ranking)], mode.associative)
    _fill(page, "durable", unprotected, mode.durable)
    _fill_relevant(page, shelf, ranking, relevant[FIRST_RELEVANT:], may_cut=False)
    _fill(page, "durable", protected, 1)
    _fill_noted(page, shelf, noted, order.allowed if mode is modes.LOOKUP else None)
    for pool, rows in () if asked else sections.unasked(shelf, order.allowed, now):
        _fill(page, pool, [(row, "prominent") for row in rows], 1)
    _fill(page, "thread", thread, 1)
    _fill(page, "durable", unprotected, 1)

    text, tokens = page.finish()
    response = api.RecallResponse(text=text, tokens=tokens, budget=order.budget, mode=mode.name)
    _add_items(response, shelf, page, ranking)
    if order.explain:
        response.candidates.extend(_candidates(shelf, page, ranking, set(relevant)))
    return response


def _fill(page: Page, pool: str, offers: Iterable[tuple[int, str]], share: float) -> None:
    """A thread has no holes, so it ends at the first turn that does not fit."""
    floor = page.room - share * page.budget
    for row, why in offers:
        fitted = page.admit(row, pool, why, limit=page.room - floor, may_cut=why in ("thread", "protected", "lifeboat"))
        if not fitted and pool == "thread":
            return


def _fill_working_state(page: Page, shelf: Shelf, now: float) -> None:
    policy = sections.POLICY
    working = min(policy.working_tokens / max(page.budget, 1), policy.lifeboat)
    for kind, share in (("note", working), ("lifeboat", policy.lifeboat), ("intention", policy.intentions)):
        _fill(page, SHAPES[kind].section, [(row, kind) for row in sections.live(shelf, kind, now)], share)


def _pool(shelf: Shelf, row: int, usual: str) -> str:
    return SHAPES[kind_of(shelf.memory(row))].section if shelf.columns["entry"][row] else usual


def _fill_relevant(page: Page, shelf: Shelf, ranking: Ranking, places: list[int], *, may_cut: bool) -> None:
    rows = ranking.rows[places]
    columns = (shelf.detail(name, rows).tolist() for name in ("tokens", "kind", "disclosed"))
    for row, tokens, kind, disclosed in zip(rows.tolist(), *columns, strict=True):
        if may_cut or tokens <= page.room:
            lasts = kind in DURABLE_KINDS or disclosed >= STANDING.durable_disclosure
            page.admit(row, _pool(shelf, row, "durable" if lasts else "relevant"), may_cut=may_cut)


def _fill_noted(page: Page, shelf: Shelf, rows: list[int], quotable: Mask | None = None) -> None:
    """Where wording matters, a summary leads to the sources that it cites. One that they have told already is left."""
    for row in rows:
        memory = shelf.memory(row)
        cited = [shelf.rows[each.id] for each in memory.claim.citations if each.id in shelf.rows]
        lasts = memory.kind in DURABLE_KINDS
        for source in cited if quotable is not None and not lasts else ():
            if quotable is not None and quotable[source]:
                page.admit(source, "relevant", f"cited by a {memory.claim.form}")
        if lasts or not cited or not all(source in page.admitted for source in cited):
            page.admit(row, _pool(shelf, row, "durable" if lasts else "relevant"), memory.claim.form)


def _add_items(response: api.RecallResponse, shelf: Shelf, page: Page, ranking: Ranking) -> None:
    places, scores = {row: place for place, row in enumerate(ranking.rows.tolist())}, ranking.scores.tolist()
    admitted = page.in_order()
    reasons = iter(ranking.why([places[item.row] for item in admitted if not item.reason]))
    for pool, memory, text in page.preamble:
        fields = {"id": memory.id, "source_id": memory.source_id, "at": memory.at, "excerpt": memory.text not in text}
        response.items.add(pool=pool, text=text, tokens=count_tokens(text), why=[pool], **fields)
    for item in admitted:
        memory = item.memory
        response.items.add(
            id=memory.id,
            source_id=memory.source_id,
            text=item.text,
            pool=item.pool,
            speaker=memory.speaker,
            at=memory.at,
            tokens=item.tokens,
            excerpt=item.text != memory.text,
            score=scores[places[item.row]] if item.row in places else 0,
            why=[item.reason] if item.reason else next(reasons),
        )


def _candidates(shelf: Shelf, page: Page, ranking: Ranking, offered: set[int]) -> list[api.Candidate]:
    places = {row: place for place, row in enumerate(ranking.rows.tolist())}
    candidates = []
    for row in places | page.admitted:
        memory, place = shelf.memory(row), places.get(row)
        candidate = api.Candidate(id=memory.id, text=memory.text[:PREVIEW_CHARS], admitted=row in page.admitted)
        if item := page.admitted.get(row):
            candidate.verdict = f"{item.pool} pool" + (f": {item.reason}" if item.reason not in ("", item.pool) else "")
        elif row in page.refused or place in offered:
            candidate.verdict = page.refused.get(row, NO_ROOM)
        elif (place or 0) >= ranking.found:
            candidate.verdict = "it shares no word with the query, and is far in meaning"
        else:
            candidate.verdict = "it scores too far below the best" if offered else "even the best match is too weak"
        if place is not None:
            candidate.score = ranking.scores.item(place)
            lines = zip(ranking.weights.signals, ranking.values[:, place].tolist(), ranking.given.tolist(), strict=True)
            candidate.signals.extend(api.Signal(name=n, value=v, share=v * weight) for n, v, weight in lines if v)
        candidates.append(candidate)
    return candidates
