"""The graph's session: follows the log, and now and then has ingest record how memories were used."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from google.protobuf import json_format

from anima.errors import Unavailable
from anima.log.v1 import log_pb2 as log
from anima_graph import spells
from anima_graph.weaving import Weave
from anima_graph.web import Web
from anima_spine import tasks
from anima_spine.control import Question, Report
from anima_spine.follower import Follower
from anima_spine.keyring import Keyring
from anima_spine.service import START_SECONDS, Surroundings

SPELL_SECONDS = 600


class Tending(Follower):
    def __init__(self, surroundings: Surroundings, keyring: Keyring) -> None:
        super().__init__("graph", surroundings, keyring, "*")
        self.web = Web()
        self._recording, self._caught_up = asyncio.Lock(), asyncio.Event()

    async def run(self, ready: Callable[[], None]) -> None:
        ready()
        await self.control.let_recall_start()
        await tasks.together(self.follow(), self._live())

    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        return self.web.evolve(scope, event, payload)

    def holds(self, key: int) -> bool:
        return key in self.web.by_key

    def embed(self, vectors: dict[int, log.Vectors]) -> None:
        for key, found in vectors.items():
            self.web.relate(key, found)

    def report(self) -> Report:
        return Report(state="serving", position=self.position)

    async def settle(self, position: int) -> None:
        await self._caught_up.wait()
        await super().settle(position)
        await asyncio.shield(self._record())

    async def catch_up(self) -> None:
        try:
            await asyncio.wait_for(self._caught_up.wait(), START_SECONDS)
        except TimeoutError:
            raise Unavailable("the graph is still reading the log") from None

    async def weave(self, weave: Weave) -> None:
        for _ in weave.steps():
            await self._turns.take()

    def chores(self) -> Iterator[None]:
        for weave in list(self.web.weaves.values()):
            yield from weave.steps()

    async def _live(self) -> None:
        await super().settle(await self.bus.log.head())
        self._caught_up.set()
        await tasks.together(self.do_chores(), self._record_spells())

    async def _record_spells(self) -> None:
        while True:
            await asyncio.sleep(SPELL_SECONDS)
            with suppress(Unavailable):
                await self._record()

    async def tend(self, scope: str, *, prune: bool, dry_run: bool) -> int:
        """Counts the edges that it strengthens or drops."""
        async with self._recording:
            spell = (await self._spells()).get(scope) or log.Reinforcement(scope=scope, through_ns=time.time_ns())
            edges = self.web.usage[scope].faded(time.time()) if prune else len(spell.pairs)
            spell.prunes = prune
            if edges and not dry_run:
                await self._commit(spell)
            return edges

    async def _record(self) -> None:
        async with self._recording:
            for spell in (await self._spells()).values():
                await self._commit(spell)

    async def _spells(self) -> dict[str, log.Reinforcement]:
        """The log says how far each scope's uses are recorded, so a crash or a restart of NATS counts none twice."""
        await self.bus.uses.declare()  # Being in memory, it goes when NATS restarts.
        pending = defaultdict(list)
        async for deliveries in self.bus.uses.read(0):
            for use in (log.Use.FromString(delivery.data) for delivery in deliveries):
                if use.at_ns > self.web.used_through_ns.get(use.scope, 0):
                    pending[use.scope].append(use)
        return {scope: spells.gather(scope, uses) for scope, uses in pending.items()}

    async def _commit(self, spell: log.Reinforcement) -> None:
        question = Question(verb="reinforce", command=json_format.MessageToJson(spell))
        await self.reach((await self.control.ask("ingest", question)).position)
