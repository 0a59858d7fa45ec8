"""Questions that services ask each other over the bus, through FastStream. None carries content."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Literal

import nats.errors
from faststream.nats import NatsBroker
from pydantic import BaseModel

from anima.errors import Sealed, Unavailable
from anima.home import SERVICES
from anima_spine import telemetry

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


class Control:
    def __init__(self, broker: NatsBroker) -> None:
        self._broker = broker

    def answer(self, service: str, respond: Callable[[Question], Awaitable[Report]]) -> None:
        @self._broker.subscriber(f"anima.control.{service}", max_workers=64)
        async def handle(question: Question) -> Report:
            # FastStream would drop a failed message, and leave the asker waiting.
            try:
                return await respond(question)
            except Exception as error:  # noqa: BLE001
                return Report(state="halted", detail=telemetry.describe(error))

    async def ask(self, service: str, question: Question | None = None, seconds: float = ANSWER_SECONDS) -> Report:
        try:
            reply = await self._broker.request(question or Question(), f"anima.control.{service}", timeout=seconds)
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
