"""The life cycle that services share. All that a service decrypts lives in its session, which lasts from unlock
to lock; a session that fails for want of NATS or the vault is begun again, and any other failure halts it."""

import asyncio
import gc
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import grpc

from anima.errors import Invalid, Sealed, Unavailable
from anima.transport import Line
from anima_spine import tasks, telemetry
from anima_spine.bus import Bus
from anima_spine.caller import Caller
from anima_spine.control import SEALED, Control, Question, Report
from anima_spine.keyring import Keyring, VaultLine
from anima_spine.settings import Settings

START_SECONDS = 60.0
STALL_SECONDS = 30.0
SETTLE_SECONDS = 1.0
RETRY_SECONDS = 0.25


@dataclass(frozen=True)
class Surroundings:
    settings: Settings
    server: grpc.aio.Server
    bus: Bus
    control: Control
    vault_address: str
    # Where the whole public API is.
    api_address: str

    def api(self) -> Line:
        """The public API, with the services' own credential."""
        return Line(grpc.aio, self.api_address, self.settings.secret("service"))

    def vault(self) -> VaultLine:
        return VaultLine(self.vault_address, self.settings.secret("service"))


class Service(Protocol):
    """What a service's `service.build(surroundings)` returns, having added its gRPC methods to the server."""

    async def run(self) -> None: ...
    async def respond(self, question: Question) -> Report: ...


class Session(ABC):
    @abstractmethod
    async def run(self, ready: Callable[[], None]) -> None:
        """Works until cancelled, calling `ready` once it has caught up."""

    @property
    def position(self) -> int:
        return self.report().position

    @abstractmethod
    def report(self) -> Report: ...

    @abstractmethod
    async def reach(self, position: int) -> None:
        """Returns once it has read the log this far."""

    async def settle(self, position: int) -> None:
        await self.reach(position)

    async def finish(self) -> None:
        """Does now what it has put off, which changes no answer."""
        await asyncio.sleep(0)

    async def command(self, question: Question) -> None:
        raise Invalid(f"this service does not take {question.verb}")

    async def digest(self) -> str:
        return ""

    def hibernate(self) -> None:  # noqa: B027
        """It has been stopped by a lock or a shutdown, and may keep what would speed the next session."""


S = TypeVar("S", bound=Session)
# Given the replay that was asked for, if any: it must then drop what it keeps outside memory.
Begin = Callable[[Keyring, Question | None], S]


class Runner(Generic[S]):
    def __init__(self, name: str, surroundings: Surroundings, begin: Begin[S]) -> None:
        self._name, self._begin = name, begin
        self._logger = logging.getLogger(f"anima.{name}")
        self._vault, self._log = surroundings.vault(), surroundings.bus.log
        self._idle = Report(state="starting", detail="it waits for the vault")
        self._session: S | None = None
        self._starting: S | None = None
        self._task: asyncio.Task[None] | None = None
        self._decided = asyncio.Event()
        self._changing = asyncio.Lock()

    async def authenticate(self, key: str, method: str) -> Caller:
        caller = await self._vault.identify(key)
        caller.require_method(method)
        return caller

    async def session(self) -> S:
        if self._session is None:
            with suppress(TimeoutError):
                async with asyncio.timeout(START_SECONDS):
                    await self._decided.wait()
        if self._session is not None:
            return self._session
        if self._idle.state == "sealed":
            raise Sealed(SEALED)
        raise Unavailable(f"{self._name} is {self._idle.state}: {self._idle.detail}")

    async def session_at(self, position: int) -> S:
        """The session, once it has read the log this far."""
        seen, deadline = None, time.monotonic() + STALL_SECONDS
        while (session := await self.session()).position < position:
            seen = session.position if seen is None else seen
            if time.monotonic() > deadline:  # It is given longer only while it works through a large import.
                if session.position == seen or position > await self._log.head():
                    raise Unavailable(f"{self._name} has not yet read the log up to position {position}")
                seen, deadline = session.position, time.monotonic() + STALL_SECONDS
            with suppress(TimeoutError):  # The session may be replaced meanwhile.
                async with asyncio.timeout(SETTLE_SECONDS):
                    await session.reach(position)
        return session

    async def run(self) -> None:
        try:
            while True:
                async for unlocked in self._vault.attend():
                    async with self._changing:
                        if not unlocked:
                            await self._end(Report(state="sealed"))
                        elif self._task is None:
                            self._start(None)
                # Out of touch with the vault, it would not hear of a lock or a revocation.
                async with self._changing:
                    await self._end(Report(state="starting", detail="it waits for the vault"))
                await asyncio.sleep(RETRY_SECONDS)
        finally:
            await self._end(Report(state="down", detail="it is stopping"))
            await self._vault.line.channel.close()

    async def respond(self, question: Question) -> Report:
        if question.verb == "replay":
            async with self._changing:
                if self._task is not None:
                    await self._end(Report(state="starting"), afresh=True)
                    self._start(question)
        done = False
        if question.verb in ("reach", "settle", "finish"):
            with suppress(TimeoutError):
                async with asyncio.timeout(SETTLE_SECONDS):
                    await self._decided.wait()
                    if session := self._session:
                        await (session.reach if question.verb == "reach" else session.settle)(question.position)
                        if question.verb == "finish":
                            await session.finish()
                        done = True
        if question.verb == "reinforce" and self._session:
            await self._session.command(question)
            done = True
        if (session := self._session) is None:
            reading = self._idle.state == "starting" and self._starting and self._starting.position
            return (
                self._idle.model_copy(update={"detail": f"it has read the log up to position {reading:,}"})
                if reading
                else self._idle
            )
        digest = await session.digest() if question.verb == "digest" else ""
        return session.report().model_copy(update={"done": done, "digest": digest})

    def _start(self, replay: Question | None) -> None:
        self._idle = Report(state="starting", detail="it is reading the log")
        self._decided.clear()
        self._task = asyncio.create_task(self._keep(replay))

    async def _end(self, idle: Report, *, afresh: bool = False) -> None:
        session = None if afresh else self._session
        task, self._task, self._session, self._idle = self._task, None, None, idle
        if idle.state == "starting" and not idle.detail:
            self._decided.clear()
        else:
            self._decided.set()
        if task is not None:
            try:
                await tasks.stop(task)
            finally:
                if session:
                    session.hibernate()
            del task, session
            gc.collect()

    async def _keep(self, replay: Question | None) -> None:
        while True:
            try:
                await self._live(self._begin(Keyring(self._vault), replay))
            except Exception as error:
                if self._task is not asyncio.current_task():
                    return
                self._session = None
                if not isinstance(error, Unavailable | Sealed):
                    self._logger.exception("halted")
                    self._idle = Report(state="halted", detail=telemetry.describe(error))
                    self._decided.set()
                    return
                self._idle = Report(state="starting", detail=telemetry.describe(error))
                self._decided.clear()
                await asyncio.sleep(RETRY_SECONDS)

    async def _live(self, session: S) -> None:
        task = asyncio.current_task()

        def ready() -> None:
            if self._task is task:
                self._session = session
                self._decided.set()

        self._starting = session
        try:
            await session.run(ready)
        finally:
            self._starting = None
