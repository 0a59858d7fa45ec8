"""The gRPC method that prepares a turn of a resent chat."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from anima import limits
from anima.errors import Invalid
from anima.v1 import memory_pb2 as pb
from anima.v1 import recall_pb2
from anima.v1 import turn_pb2 as api
from anima_recall.aligning import Alignment
from anima_recall.composing import sections
from anima_recall.reading import Reading
from anima_recall.view import View
from anima_spine.caller import Caller
from anima_spine.service import Runner

# Behind a large import, a reply with a context that lags is better than none.
PATIENCE_SECONDS = 2.0
TURNS = 20_000


class TurnApi:
    def __init__(self, runner: Runner[Reading]) -> None:
        self._runner = runner

    async def prepare_turn(self, request: api.PrepareTurnRequest, caller: Caller) -> api.PrepareTurnResponse:
        _check(turns := request.turns)
        if (reading := await self._runner.session()).position < request.after:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await reading.reach(request.after)
        request.after = 0
        view, string = await View.of(self._runner, request, caller), caller.within(request.string)
        read = await view.hear(turns[-1].text, "")
        for turn in turns:
            turn.speaker = turn.speaker or (view.anima.name if turn.role == pb.ROLE_ASSISTANT else "User")
        alignment = Alignment(view.shelf, turns, string, view.moment(""))
        plan = alignment.appended() if request.append or request.journal else alignment.plan(confined=bool(view.string))
        if request.journal:
            plan.turns[-1].tags.append(limits.JOURNAL)
        left_out = {"memories", *(("origin", "identity") if request.own_persona else ())}
        # A client that sends no history is told the thread.
        threaded = bool(string) and len(turns) == 1 and not request.journal
        asked = recall_pb2.RecallRequest(
            query=turns[-1].text,
            string=string if threaded else "",
            sections=sections.NAMES.keys() - left_out,
        )
        present = "\n".join([request.present, *(turn.text for turn in turns)])
        hidden = [*plan.held, *plan.withdraw, *plan.replaced]
        context = view.context(
            asked, read, hidden=hidden, spoken=True, trail=plan.trail, present=present, journal=request.journal
        )
        preamble = "\n".join(item.text for item in context.items if item.pool in sections.STABLE)
        ids = {
            name: [view.shelf.memory(row).id for row in getattr(plan, name)]
            for name in ("withdraw", "restore", "replaced")
        }
        return api.PrepareTurnResponse(
            anima=view.anima,
            string=plan.string,
            context=context,
            preamble=preamble,
            recalled=context.text.removeprefix(preamble).lstrip(),
            turns=plan.turns,
            reply_to=plan.reply_to,
            withdraw=ids["withdraw"],
            restore=ids["restore"],
            replaced=ids["replaced"],
        )


def _check(turns: Sequence[api.Turn]) -> None:
    limits.check_length(len(turns), TURNS, "the chat", "turns")
    if not turns or turns[-1].role != pb.ROLE_USER or not turns[-1].text.strip():
        raise Invalid("the last turn must be the user's, and have text")
