"""Recall's session: keeps the library level with the log and the vector stream, and knows what is amiss."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from anima.errors import Damaged
from anima.log.v1 import log_pb2 as log
from anima_mind.minds import Moment
from anima_recall.catalog import Catalog
from anima_recall.library import Library
from anima_recall.shelf import Shelf
from anima_spine import postgres, succession, tasks, telemetry
from anima_spine.control import QDRANT_DOWN, Report
from anima_spine.follower import Follower
from anima_spine.keyring import Keyring
from anima_spine.minding import Minding
from anima_spine.service import Surroundings
from anima_text.encoder import Encoder
from anima_text.tokens import Count

logger = logging.getLogger("anima.recall")

GHOST_CHECK_SECONDS = 2.0


class Reading(Follower):
    def __init__(
        self, surroundings: Surroundings, keyring: Keyring, encoder: Encoder, count_tokens: Count, *, afresh: bool
    ) -> None:
        super().__init__("recall", surroundings, keyring, encoder.tag)
        self._new_shelf = partial(Shelf, encoder.dimensions, count_tokens)
        self.encoder = encoder
        self.library, self.minding = Library(self._new_shelf), Minding()
        self.catalog = Catalog(surroundings, rebuild=afresh)
        self._ghost = Report(state="starting")
        self.switches: defaultdict[str, succession.Switch] = defaultdict(succession.Switch)

    async def run(self, ready: Callable[[], None]) -> None:
        try:
            await self._start_from_catalog()
            await tasks.together(
                self.catalog.run(), self.follow(), self.minding.run(), self._follow_custody(), self._serve(ready)
            )
        finally:
            self.catalog.close()

    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        self.library.hurried = self.in_bulk
        return self.minding.evolve(scope, event, payload) or self.library.evolve(scope, event, payload)

    def holds(self, key: int) -> bool:
        return self.library.holds(key)

    def embed(self, vectors: dict[int, log.Vectors]) -> None:
        for key, found in vectors.items():
            self.library.embed(key, self.encoder.unpack(found.codes), found)

    def chores(self) -> Iterator[None]:
        return self.library.chores()

    def report(self) -> Report:
        return Report(state="serving", position=self.position, detail="; ".join(self._troubles()))

    def digest(self) -> str:
        moments = sorted(
            (place, mind.now) for place, mind in self.minding.minds.by_place.items() if mind.now != Moment()
        )
        return self.library.digest(repr(moments))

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

    async def _start_from_catalog(self) -> None:
        try:
            await self.catalog.connect()
            async for page in self.catalog.everything():
                await self.keyring.load(event.key for _, event in page)
                await self.fold(page)
            self.progress.advance(self.catalog.progress.position)
        except (*postgres.OUTAGES, Damaged) as error:
            logger.warning("PostgreSQL cannot be used (%s); reading the whole log", telemetry.describe(error))
            self.library, self.minding = Library(self._new_shelf), Minding()

    async def _follow_custody(self) -> None:
        async for deliveries in self.bus.custody.follow(0):
            for body in (succession.body_of(delivery.data) for delivery in deliveries):
                self.switches[body.anima_id] = succession.evolve(self.switches[body.anima_id], body)

    async def _serve(self, ready: Callable[[], None]) -> None:
        await super().settle(await self.bus.log.head())
        ready()
        await tasks.together(self.do_chores(), self._watch_ghost())

    async def _watch_ghost(self) -> None:
        while True:
            self._ghost = await self.control.ask("ghost")
            await asyncio.sleep(GHOST_CHECK_SECONDS)
