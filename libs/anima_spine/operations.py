"""Status, settle and replay. Each is a round of questions to the services, over the bus."""

from contextlib import suppress

from anima import wire
from anima.errors import Unavailable
from anima.home import SERVICES
from anima.v1 import operations_pb2 as api
from anima_spine.caller import Caller
from anima_spine.control import Question, Report
from anima_spine.service import Surroundings

READERS = tuple(name for name in SERVICES if name not in ("vault", "chat", "cortex", "succession"))
DIGEST_SECONDS = 120.0


def overall(reports: dict[str, Report]) -> str:
    states = {report.state for report in reports.values()}
    if reports["vault"].state in ("new", "sealed"):
        return reports["vault"].state
    if states & {"down", "halted"}:
        return "degraded"
    return "serving" if states == {"serving"} else "starting"


class Operations:
    def __init__(self, surroundings: Surroundings) -> None:
        self._control, self._log = surroundings.control, surroundings.bus.log
        self._installation_id = surroundings.settings.secret("installation")

    async def get_status(self, request: api.GetStatusRequest, caller: Caller) -> api.GetStatusResponse:
        caller.require_owner("see the status")
        reports = await self._control.ask_all()
        response = api.GetStatusResponse(state=overall(reports), installation_id=self._installation_id)
        for name, report in reports.items():
            response.services.add(name=name, **report.model_dump(include={"state", "detail", "position", "backlog"}))
        if reports["vault"].state != "down":
            with suppress(Unavailable):
                response.position = await self._log.head()
        return response

    async def settle(self, request: api.SettleRequest, caller: Caller) -> api.SettleResponse:
        await self._settle()
        await self._control.wait(Question(verb="finish"), ("recall", "graph"))
        return api.SettleResponse()

    async def _settle(self) -> None:
        """The graph and psyche come first, since they settle by writing; and psyche needs Ghost's vectors."""
        await self._control.wait(Question(verb="settle", position=await self._log.head()), ("ghost", "graph", "psyche"))
        await self._control.wait(Question(verb="settle", position=await self._log.head()), READERS)

    async def replay(self, request: api.ReplayRequest, caller: Caller) -> api.ReplayResponse:
        caller.require_owner("replay the log")
        with suppress(Unavailable):  # Replay is also the remedy for a halted service.
            await self._settle()
        position = await self._log.head()
        before = await self._control.ask("recall", Question(verb="digest"), DIGEST_SECONDS)
        for name in (
            [wire.choice(request.service, {name: name for name in READERS}, "service")] if request.service else READERS
        ):
            report = await self._control.ask(name, Question(verb="replay", vectors=request.vectors), DIGEST_SECONDS)
            if report.state == "down":
                raise Unavailable(f"{name} is down, so it cannot replay")
            await self._control.wait(Question(verb="reach", position=position), (name,))
        await self._control.wait(Question(verb="settle", position=position), READERS)
        after = await self._control.ask("recall", Question(verb="digest"), DIGEST_SECONDS)
        return api.ReplayResponse(
            digest_before=before.digest,
            digest_after=after.digest,
            position=position,
            written_meanwhile=await self._log.head() != position,
        )
