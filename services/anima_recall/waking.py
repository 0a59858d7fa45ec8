"""For a recall that holds only the Animas in use: reads one in from the log when it is asked for."""

import asyncio
import logging
import time
from collections.abc import Callable

from anima.errors import Unavailable
from anima.log.v1 import log_pb2 as log
from anima_recall.library import Library
from anima_spine import tasks
from anima_spine.events import UNIVERSAL, Entry
from anima_spine.follower import Follower
from anima_text.encoder import Encoder

logger = logging.getLogger("anima.recall")


class Waking:
    def __init__(self, follower: Follower, encoder: Encoder, library: Callable[[], Library]) -> None:
        self._follower, self._encoder, self._library = follower, encoder, library
        self._asked_at: dict[str, float] = {}
        self._loading: dict[str, asyncio.Task[None]] = {}

    async def wake(self, scope: str) -> None:
        """The reading goes on if the caller hangs up."""
        if scope in self._library().resting:
            if scope not in self._loading:
                self._loading[scope] = asyncio.create_task(self._load(scope))
                self._loading[scope].add_done_callback(lambda _: self._loading.pop(scope))
            await asyncio.wait([task := self._loading[scope]])
            if task.cancelled():
                raise Unavailable("recall is stopping")
            task.result()
        self._asked_at[scope] = time.monotonic()

    async def run(self, idle_seconds: float) -> None:
        try:
            while True:
                await asyncio.sleep(idle_seconds / 4)
                async with self._follower.folding:
                    for scope in [it for it, at in self._asked_at.items() if time.monotonic() - at > idle_seconds]:
                        del self._asked_at[scope]
                        self._library().rest(scope)
                        logger.info("recall has let go of the Anima %s", scope)
        finally:
            await tasks.stop(*self._loading.values())

    async def _load(self, scope: str) -> None:
        """Other Animas wait only for the second pass, which reads what was written during the first."""
        loader = _Loader(self._follower, self._encoder, self._library().blank(), scope)
        await loader.catch_up()
        async with self._follower.folding:
            await loader.catch_up()
            self._library().adopt(scope, loader.library)
            self._asked_at[scope] = time.monotonic()
        self._follower.stir()
        logger.info("recall has read in the Anima %s", scope)


class _Loader:
    """Folds one Anima's subject and the universal one, in the log's order, into a library of its own."""

    def __init__(self, follower: Follower, encoder: Encoder, library: Library, scope: str) -> None:
        self._follower, self._encoder, self.library, self._scope = follower, encoder, library, scope
        self._bus, self._keyring, self._turns = follower.bus, follower.keyring.fresh(), tasks.Turns()
        self._log_at = self._vectors_at = 0

    async def catch_up(self) -> None:
        """To just where the follower is."""
        log_at, vectors_at = self._follower.position, self._follower.vectors.position
        if log_at > self._log_at:
            await self._read_log(log_at)
        for scope in (UNIVERSAL, self._scope) if vectors_at > self._vectors_at else ():
            async for deliveries in self._bus.vectors.read(self._vectors_at, f"{self._encoder.tag}.{scope}"):
                for batch in (log.VectorBatch.FromString(it.data) for it in deliveries if it.position <= vectors_at):
                    for key, found in self._keyring.open_vectors(batch, self.library.holds).items():
                        self.library.embed(key, self._encoder.unpack(found.codes), found)
                    await self._turns.take()
        self._log_at, self._vectors_at = log_at, vectors_at

    async def _read_log(self, until: int) -> None:
        universal = [entry async for entry in self._bus.entries(self._log_at, UNIVERSAL) if entry.position <= until]
        universal.reverse()
        async for entry in self._bus.entries(self._log_at, self._scope):
            while universal and universal[-1].position < entry.position:
                await self._fold(universal.pop())
            if entry.position <= until:
                await self._fold(entry)
        while universal:
            await self._fold(universal.pop())

    async def _fold(self, entry: Entry) -> None:
        await self._keyring.load_for([entry])
        for event in entry.body.events[:]:
            self.library.evolve(entry.body.scope, event, self._keyring.open(event, entry.body.scope))
            await self._turns.take()
