"""Questions that services ask each other over the bus, through FastStream. None carries content."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Literal, get_args

import nats.errors
from faststream.nats import NatsBroker
from pydantic import BaseModel

from anima.errors import Sealed, Unavailable
from anima.home import SERVICES
from anima_spine import telemetry
from anima_spine.settings import Settings

State = Literal["serving", "starting", "sealed", "new", "halted", "down"]
ANSWER_SECONDS = 5.0
PATIENCE = 3
QDRANT_DOWN = "qdrant: down, so Ghost finds neighbours by its own scan"
SEALED = "the installation is sealed; run `anima unlock`"


class Question(BaseModel):
    """Every question is answered with a report.

    `reach`, `settle` and `finish` first wait a moment for `position`: for the log to be read, for all that follows from
    it, or for the chores too that change no answer.
    `replay` first drops derived state. `reinforce` gives ingest a command: a Reinforcement, in JSON.
    `present` tells succession that the owner is here.
    """

    verb: Literal["status", "reach", "settle", "finish", "digest", "replay", "reinforce", "present"] = "status"
    command: str = ""
    position: int = 0
    vectors: bool = False


class Report(BaseModel):
    state: State
    detail: str = ""
    position: int = 0
    backlog: int = 0
    done: bool = False
    digest: str = ""
    model: str = ""


def as_one(reports: dict[str, Report]) -> Report:
    """The replica that is worst off speaks for all. One that is down is only noted, since the others take its calls."""
    if len(reports) == 1 or not (up := [report for report in reports.values() if report.state != "down"]):
        return next(iter(reports.values()))
    worst = max(up, key=lambda report: (get_args(State).index(report.state), not report.done, -report.position))
    down = [f"{name}: down" for name, report in reports.items() if report.state == "down"]
    detail, digest = "; ".join(filter(None, [worst.detail, *down])), "+".join(sorted({it.digest for it in up} - {""}))
    return worst.model_copy(update={"detail": detail, "digest": digest})


def _replica(service: str, number: int) -> str:
    return f"{service}-{number}" if service == "recall" and number > 1 else service


class Control:
    """A question to recall goes to all its replicas, which answer as one."""

    def __init__(self, broker: NatsBroker, settings: Settings) -> None:
        self._broker, self._replica, self._replicas = broker, settings.replica, settings.recall_replicas

    def answer(self, service: str, respond: Callable[[Question], Awaitable[Report]]) -> None:
        @self._broker.subscriber(f"anima.control.{_replica(service, self._replica)}", max_workers=64)
        async def handle(question: Question) -> Report:
            # FastStream would drop a failed message, and leave the asker waiting.
            try:
                return await respond(question)
            except Exception as error:  # noqa: BLE001
                return Report(state="halted", detail=telemetry.describe(error))

    async def ask(self, service: str, question: Question | None = None, seconds: float = ANSWER_SECONDS) -> Report:
        return as_one(await self.ask_each(service, question, seconds))

    async def ask_each(
        self, service: str, question: Question | None = None, seconds: float = ANSWER_SECONDS
    ) -> dict[str, Report]:
        names = list(dict.fromkeys(_replica(service, number) for number in range(1, self._replicas + 1)))
        asking = [self._ask(name, question or Question(), seconds) for name in names]
        return dict(zip(names, await asyncio.gather(*asking) if names[1:] else [await asking[0]], strict=True))

    async def _ask(self, name: str, question: Question, seconds: float) -> Report:
        try:
            reply = await self._broker.request(question, f"anima.control.{name}", timeout=seconds)
        except (nats.errors.Error, TimeoutError):
            return Report(state="down", detail="it does not answer on the bus")
        return Report.model_validate_json(reply.body)

    async def wait(self, question: Question, services: tuple[str, ...]) -> None:
        """Asks each in turn until it is done, or plainly never will be."""
        for name in services:
            silences = 0
            while not (report := await self.ask(name, question)).done:
                silences = silences + 1 if report.state == "down" else 0
                if report.state == "sealed":
                    raise Sealed(SEALED)
                if report.state == "halted" or silences == PATIENCE:
                    raise Unavailable(f"{name} is {report.state}: {report.detail}")
                await asyncio.sleep(0.05)

    async def let_recall_start(self) -> None:
        """Reading the log beside recall would delay the first answer after a start."""
        while (await self.ask("recall", Question(verb="reach"))).state == "starting":  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    async def ask_all(self, question: Question | None = None, among: tuple[str, ...] = SERVICES) -> dict[str, Report]:
        return dict(zip(among, await asyncio.gather(*(self.ask(name, question) for name in among)), strict=True))
