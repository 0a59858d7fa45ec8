"""Recall's session: keeps the library level with the log and the vector stream, and knows what is amiss."""

import asyncio
import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from anima.errors import Damaged
from anima.log.v1 import log_pb2 as log
from anima_mind.minds import Minds, Moment
from anima_recall import hibernating
from anima_recall.catalog import Catalog
from anima_recall.library import Library
from anima_recall.querying import Querying
from anima_recall.shelf import Shelf
from anima_recall.waking import Waking
from anima_spine import events, postgres, succession, tasks, telemetry
from anima_spine.control import QDRANT_DOWN, Report
from anima_spine.follower import Follower
from anima_spine.keyring import Keyring
from anima_spine.minding import Minding
from anima_spine.service import Surroundings

logger = logging.getLogger("anima.recall")

GHOST_CHECK_SECONDS = 2.0
# Fewer are read again in no time.
HIBERNATING_RECORDS = 200


class Dormant(NamedTuple):
    """A session's state, and where in the log and in the vector stream it had got to."""

    library: Library
    minds: Minds
    opened: set[int]
    position: int
    last_hash: bytes
    vectors_position: int
    last_vectors: bytes


class Reading(Follower):
    def __init__(self, surroundings: Surroundings, keyring: Keyring, querying: Querying, *, afresh: bool) -> None:
        self.querying, encoder = querying, querying.encoder
        super().__init__("recall", surroundings, keyring, encoder.tag)
        self.encoder, self._idle_seconds = encoder, surroundings.settings.idle_seconds
        self.catalog = Catalog(surroundings, rebuild=afresh)
        self.waking = Waking(self, encoder, lambda: self.library)
        self._ghost = Report(state="starting")
        self.switches: defaultdict[str, succession.Switch] = defaultdict(succession.Switch)
        # The positions of the state that PostgreSQL has.
        self._saved = 0, 0
        self._clear()

    def _clear(self) -> None:
        self.library, self.minding = Library(self.encoder.dimensions, sleepy=bool(self._idle_seconds)), Minding()
        # The ids of the keys of all that they hold.
        self._opened: set[int] = set()

    async def run(self, ready: Callable[[], None]) -> None:
        try:
            await self._start_from_postgres()
            await tasks.together(
                self.catalog.run(), self.follow(), self.minding.run(), self._follow_custody(), self._serve(ready)
            )
        finally:
            self.catalog.close()

    def hibernate(self) -> None:
        positions = self.position, self.vectors.position
        if self.torn or self._idle_seconds or len(self._opened) < HIBERNATING_RECORDS or positions == self._saved:
            return
        self.minding.minds.drop_empty()
        marks = positions[0], self.last_hash, positions[1], hashlib.sha256(self.last_vectors).digest()
        state = Dormant(self.library, self.minding.minds, self._opened, *marks)
        try:
            hibernating.save(self.catalog.dial, self.keyring, self._opened, self.encoder.tag, state)
        except postgres.OUTAGES as error:
            logger.warning("the next start will read every memory: %s", telemetry.describe(error))

    def wants(self, scope: str, event: log.Event) -> bool:
        return scope not in self.library.resting or event.name not in events.MEMORY_VERSIONS

    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        self.library.hurried = self.in_bulk
        retired = self.minding.evolve(scope, event, payload) or self.library.evolve(scope, event, payload)
        if payload is not None:
            self._opened.add(event.key)
        self._opened.discard(retired)
        return retired

    def holds(self, key: int) -> bool:
        return self.library.holds(key)

    def embed(self, vectors: dict[int, log.Vectors]) -> None:
        for key, found in vectors.items():
            self.library.embed(key, self.encoder.unpack(found.codes), found)

    def chores(self) -> Iterator[None]:
        return self.library.chores()

    def report(self) -> Report:
        return Report(state="serving", position=self.position, detail="; ".join(self._troubles()))

    async def digest(self) -> str:
        minds = self.minding.minds.by_place
        parts = [repr(sorted((place, mind.now) for place, mind in minds.items() if mind.now != Moment()))]
        for scope in sorted(self.library.animas):
            await self.waking.wake(scope)
            parts.append(self.library.digest(scope))
        return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]

    async def settle(self, position: int) -> None:
        await super().settle(position)
        await self.catalog.reach(position)
        await self.minding.catch_up()
        self._ghost = await self.control.ask("ghost")

    def degraded(self, shelf: Shelf) -> list[str]:
        waiting = f"vectors: {shelf.unembedded:,} of {len(shelf.rows):,} not yet embedded, and found by words alone"
        return self._troubles() + [waiting] * bool(shelf.unembedded)

    def _troubles(self) -> list[str]:
        checks = (
            (not self.bus.log.connection.is_connected, "nats: down, so the latest writes may be missing"),
            (self._ghost.state in ("down", "halted"), f"ghost: {self._ghost.state}, so nothing new is embedded"),
            (self._ghost.model not in ("", self.encoder.tag), "ghost: it uses another model than recall does"),
            (QDRANT_DOWN in self._ghost.detail, QDRANT_DOWN),
            (not self.catalog.up, "postgres: down, so earlier versions cannot be read"),
        )
        return [words for holds, words in checks if holds]

    async def _start_from_postgres(self) -> None:
        try:
            await self.catalog.connect()
            if self._idle_seconds or not await self._wake_whole():
                async for page in self.catalog.everything():
                    await self.keyring.load(event.key for _, event in page)
                    await self.fold(page)
                self.progress.advance(position := self.catalog.progress.position)
                self.last_hash = entry.hash if position and (entry := await self.bus.entry(position)) else b""
        except (*postgres.OUTAGES, Damaged) as error:
            logger.warning("PostgreSQL cannot be used (%s); reading the whole log", telemetry.describe(error))
            self._clear()

    async def _wake_whole(self) -> bool:
        it: Dormant | None
        if not (
            it := await hibernating.load(self.catalog.dial, self.catalog.connection, self.keyring, self.encoder.tag)
        ):
            return False
        entry = await self.bus.entry(it.position)
        vectors = await self.bus.vectors.get(it.vectors_position) if it.vectors_position else None
        data = vectors.data if vectors else b""
        if not entry or (entry.hash, hashlib.sha256(data).digest()) != (it.last_hash, it.last_vectors):
            return False
        self.library, self.minding.minds, self._opened = it.library, it.minds, it.opened
        self.last_hash, self.last_vectors, self._saved = entry.hash, data, (it.position, it.vectors_position)
        self.progress.advance(it.position)
        self.vectors.advance(it.vectors_position)
        logger.info("recall has woken as it was at position %d", it.position)
        return True

    async def _follow_custody(self) -> None:
        async for deliveries in self.bus.custody.follow(0):
            for body in (succession.body_of(delivery.data) for delivery in deliveries):
                self.switches[body.anima_id] = succession.evolve(self.switches[body.anima_id], body)

    async def _serve(self, ready: Callable[[], None]) -> None:
        await super().settle(await self.bus.log.head())
        ready()
        resting = [self.waking.run(self._idle_seconds)] if self._idle_seconds else []
        await tasks.together(self.do_chores(), self._watch_ghost(), *resting)

    async def _watch_ghost(self) -> None:
        while True:
            self._ghost = await self.control.ask("ghost")
            await asyncio.sleep(GHOST_CHECK_SECONDS)
