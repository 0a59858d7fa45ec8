"""Projections into PostgreSQL. Each reads the log in order from its own checkpoint, committed with its changes."""

import asyncio
import logging
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import ClassVar

import asyncpg

from anima.errors import Unavailable
from anima_spine import tasks, telemetry
from anima_spine.events import Entry
from anima_spine.precedence import Precedence
from anima_spine.progress import Progress
from anima_spine.service import Surroundings

logger = logging.getLogger("anima.postgres")

OUTAGES = (OSError, TimeoutError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
DOWN = "PostgreSQL is down"
RETRY_SECONDS = 0.5
LINGER_SECONDS = 0.25
PING_SECONDS = 2.0


class Projection(ABC):
    """Its tables live in a schema of their own, which is dropped and refilled whenever it does not match the log."""

    # Change the name when the tables change, and they are rebuilt.
    name: ClassVar[str]
    tables: ClassVar[str]

    def __init__(self, surroundings: Surroundings, *, rebuild: bool) -> None:
        settings, bus = surroundings.settings, surroundings.bus
        self._settings, self._bus, self._rebuild = settings, bus, rebuild
        self._precedence = Precedence(bus.log, surroundings.control)
        self._schema = f"anima_{settings.secret('installation')}_{self.name}"
        self._schema += f"_replica_{settings.replica}" if settings.replica > 1 else ""
        self._hurry = asyncio.Event()
        self._connection: asyncpg.Connection | None = None
        self.turn = asyncio.Lock()
        self.progress = Progress()

    @abstractmethod
    async def apply(self, connection: asyncpg.Connection, entries: list[Entry]) -> None: ...

    @property
    def up(self) -> bool:
        return self._connection is not None and not self._connection.is_closed()

    @property
    def connection(self) -> asyncpg.Connection:
        """Hold `turn` while using it."""
        if self._connection is None or not self.up:
            raise Unavailable(DOWN)
        return self._connection

    async def dial(self) -> asyncpg.Connection:
        url = self._settings.postgres_url
        connection: asyncpg.Connection = await asyncpg.connect(
            url,
            password=None if ":" in url.partition("//")[2].rpartition("@")[0] else self._settings.secret("postgres"),
            timeout=3,
            command_timeout=60,
            # A commit lost in a crash takes its checkpoint with it, and is simply done again.
            server_settings={"search_path": self._schema, "synchronous_commit": "off"},
        )
        return connection

    async def connect(self) -> None:
        connection = await self.dial()
        try:
            self.progress.advance(await self._checkpoint(connection))
        except BaseException:
            connection.terminate()
            raise
        self._connection, self._rebuild = connection, False

    def close(self) -> None:
        if self._connection is not None:
            self._connection.terminate()
            self._connection = None

    async def run(self) -> None:
        while True:
            try:
                if not self.up:
                    await self.connect()
                    logger.info("PostgreSQL is back")
                await tasks.together(self._follow(), self._ping())
            except (*OUTAGES, Unavailable) as error:
                if self._connection is not None:
                    logger.warning("%s: %s", DOWN, telemetry.describe(error))
                self.close()
            await asyncio.sleep(RETRY_SECONDS)

    async def reach(self, position: int) -> None:
        """Returns early if PostgreSQL is down."""
        while self.up and self.progress.position < position:
            self._hurry.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    await self.progress.reach(self.progress.position + 1)

    async def _checkpoint(self, connection: asyncpg.Connection) -> int:
        if not self._rebuild and await connection.fetchval("SELECT to_regclass('checkpoint')"):
            for position, digest in await connection.fetch("SELECT position, hash FROM checkpoint"):
                entry = await self._bus.entry(position) if position else None
                if entry and entry.hash == digest:
                    return int(position)
        await connection.execute(
            f"DROP SCHEMA IF EXISTS {self._schema} CASCADE; CREATE SCHEMA {self._schema}; {self.tables};"
            "CREATE TABLE checkpoint (position bigint, hash bytea); INSERT INTO checkpoint VALUES (0, '')"
        )
        return 0

    async def _follow(self) -> None:
        async for entries in self._bus.follow_log(self.progress.position):
            await self._precedence.give_way(last := entries[-1], self.progress)
            async with self.turn, (connection := self.connection).transaction():
                moved = await connection.execute(
                    "UPDATE checkpoint SET position = $1, hash = $2 WHERE position = $3",
                    *(last.position, last.hash, self.progress.position),
                )
                if moved != "UPDATE 1":
                    raise Unavailable("another process moved the checkpoint")
                await self.apply(connection, entries)
            self.progress.advance(last.position)
            if sum(len(entry.body.events) for entry in entries) < 8 and len(entries) == 1:
                await self._linger()

    async def _linger(self) -> None:
        """Lets a run of small writes gather into one transaction, unless someone is waiting."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER_SECONDS):
                await self._hurry.wait()
        self._hurry.clear()

    async def _ping(self) -> None:
        while True:
            await asyncio.sleep(PING_SECONDS)
            async with self.turn:
                await self.connection.execute("SELECT 1 FROM checkpoint", timeout=PING_SECONDS * 2)
