"""All that one call may see: one Anima, as one person knows it."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol, Self
from zoneinfo import ZoneInfo

import numpy as np

from anima import limits
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima.v1 import recall_pb2 as api
from anima_mind.appraisal.head import appraise
from anima_recall import filters
from anima_recall.composing import inner, sections
from anima_recall.composing.compose import Order, compose
from anima_recall.ranking import question, ranker
from anima_recall.ranking.question import Question
from anima_recall.reading import Reading
from anima_recall.shelf import Shelf
from anima_self.kinds import kind_of
from anima_spine.caller import Caller
from anima_spine.service import Runner
from anima_text.choosing import Mask
from anima_text.encoder import Codes

logger = logging.getLogger("anima.recall")

Read = tuple[Question, Codes]


class Addressed(Protocol):
    anima: str
    person: str
    after: int


@dataclass(frozen=True, slots=True)
class View:
    reading: Reading
    anima: pb.Anima
    person: str
    shelf: Shelf
    # The one String that the key reaches, if it is such a key.
    string: str = ""
    troubles: list[str] = field(default_factory=list)

    @classmethod
    async def of(cls, runner: Runner[Reading], request: Addressed, caller: Caller) -> Self:
        reading = await runner.session_at(request.after)
        anima, person = caller.anima(request.anima, reading.library.animas), caller.acting_for(request.person)
        await reading.waking.wake(anima.id)
        return cls(reading, anima, person, reading.library.shelf(anima.id, person), caller.traits.string)

    @classmethod
    async def inspected(cls, runner: Runner[Reading], request: Addressed, caller: Caller) -> Self:
        view = await cls.of(runner, request, caller)
        caller.require_memory(view.anima, writing=False)
        return view

    @property
    def owners(self) -> Shelf:
        """Only the origin and the identity may be taken from it."""
        return self.reading.library.shelf(self.anima.id, limits.OWNER)

    def moment(self, now: str) -> datetime:
        return limits.parse_time(now, "now") if now else datetime.now(ZoneInfo(self.anima.policy.time_zone))

    def reached(self, allowed: Mask) -> Mask:
        return allowed & filters.in_string(self.shelf, self.string) if self.string else allowed

    def context(
        self, request: api.RecallRequest, read: Read, *, hidden: Sequence[int] = (), spoken: bool = False, **more: Any
    ) -> api.RecallResponse:
        """With memory off, an Anima is still itself. `spoken` says that the query is the user's next message."""
        policy, wanted = self.anima.policy, sections.chosen(list(request.sections))
        asked, vector = read
        now = asked.now.timestamp()
        allowed = self.reached(filters.known(self.shelf, request, policy, now))
        allowed[list(hidden)] = False
        wanted &= sections.OF_A_STRING if self.string else wanted
        preamble = list(sections.preamble(self.owners, self.shelf, now))
        felt = appraise(request.query, vector[None], self.reading.encoder.tag).feeling if spoken else None
        if not request.as_of and (
            state := inner.lines(self.reading.minding.minds, self.anima, self.person, self.shelf, now, felt)
        ):
            preamble.append(("inner", pb.Memory(text=state, at=asked.now.isoformat()), state))
        if self.person == limits.OWNER and (
            fate := inner.succession(self.reading.switches[self.anima.id].state, asked.terms)
        ):
            preamble.append(("inner", pb.Memory(text=fate, at=asked.now.isoformat()), fate))
        order = Order(
            allowed=allowed,
            noted=filters.noted(self.shelf, request.as_of, now)[: 0 if self.string else None],
            **more,
            budget=_budget(request, policy),
            string=request.string,
            explain=request.explain,
            sections=wanted if policy.memory else wanted & {"origin", "identity"},
            limit=request.limit or None,
            preamble=preamble,
            as_of=bool(request.as_of),
        )
        response = compose(self.shelf, asked, vector, order, ranker.fitted())
        response.degraded.extend(self.degraded() if policy.memory else ["policy: this Anima's memory is off"])
        return response

    def memory(self, row: int) -> pb.Memory:
        memory = self.reading.library.shown(self.anima.id, self.shelf.memory(row))
        memory.event_date = self.shelf.event_date(row)
        if until := self.shelf["until"].item(row):
            memory.valid_until = datetime.fromtimestamp(until, datetime.fromisoformat(memory.at).tzinfo).isoformat()
        if kind_of(memory) == "episode":
            memory.entry.episode.stage = sections.stage(memory, time.time())
        return memory

    async def note(self, use: log.Use) -> None:
        use.scope, use.at_ns = self.anima.id, time.time_ns()
        await self.reading.bus.uses.offer(self.anima.id, use.SerializeToString())

    async def hear(self, query: str, now: str) -> Read:
        """As `read`, for a context."""
        return await self.read(query if self.anima.policy.memory else "", now)

    async def read(self, query: str, now: str) -> Read:
        """The model runs on another core, and the shelf may change meanwhile: take no rows from it beforehand."""
        limits.check_length(len(query), limits.TEXT_CHARS, "query")
        asked = question.read(query, self.shelf, self.moment(now))
        try:
            if query.strip():
                return asked, await self.reading.querying.embed(asked.meaning)
        except Exception:
            logger.exception("a query could not be embedded")
            self.troubles.append("vectors: the model failed on the query, so it was matched by words alone")
        return asked, np.zeros(self.reading.encoder.dimensions, np.int8)

    def degraded(self) -> list[str]:
        return self.reading.degraded(self.shelf) + self.troubles


def _budget(request: api.RecallRequest, policy: pb.Policy) -> int:
    limits.check_range(request.budget, 0, limits.BUDGET_TOKENS, "budget")
    limits.check_range(request.awareness, 0, limits.AWARENESS, "awareness")
    usual, most = (request.budget,) * 2 if request.HasField("budget") else (policy.budget, policy.max_budget)
    return min(int(usual * (request.awareness if request.HasField("awareness") else 1)), most, policy.max_budget)
