"""A session that folds both the log and the vector stream into a model in memory."""

import asyncio
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import repeat

from anima.log.v1 import log_pb2 as log
from anima_spine import precedence, tasks, telemetry
from anima_spine.keyring import Keyring
from anima_spine.progress import Progress
from anima_spine.service import Session, Surroundings


class Follower(Session):
    """`model` is the tag of the vectors to read, or "*" for whichever there are."""

    def __init__(self, name: str, surroundings: Surroundings, keyring: Keyring, model: str) -> None:
        self.bus, self.control, self.keyring = surroundings.bus, surroundings.control, keyring
        self.progress, self.vectors = Progress(), Progress()
        self._name, self._subject = name, f"{model}.>"
        self._turns, self._stirred = tasks.Turns(), asyncio.Event()
        # It is held while a commit, or a batch of vectors, is folded. `torn` stays set if that is cut short.
        self.folding, self.torn = asyncio.Lock(), False
        self._precedence = precedence.Precedence(self.bus.log, None if name == "recall" else self.control)
        # What lies at the two positions, by which it can be told later that the streams are the same.
        self.last_hash = self.last_vectors = b""
        # Of what is being folded: when its commit was written and whether amid a large import, and its vectors' model.
        self.written_at, self.in_bulk, self.model = 0.0, False, ""

    def stir(self) -> None:
        """There may be chores to do."""
        self._stirred.set()

    def wants(self, scope: str, event: log.Event) -> bool:
        """If not, it is folded without being opened."""
        return True

    @abstractmethod
    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        """Returns the key that the event has put out of use, or 0. `payload` is None for what is forgotten."""

    @abstractmethod
    def holds(self, key: int) -> bool: ...

    @abstractmethod
    def embed(self, vectors: dict[int, log.Vectors]) -> None:
        """By key."""

    @property
    def position(self) -> int:
        return self.progress.position

    async def reach(self, position: int) -> None:
        await self.progress.reach(position)

    def chores(self) -> Iterator[None]:
        """Steps of work that would else be done when a call first needs it."""
        return iter(())

    async def settle(self, position: int) -> None:
        await self.progress.reach(position)
        head = await self.bus.vectors.head(self._subject)
        await self.progress.reach(await self.bus.log.head())  # Else those vectors could wait for an import to end.
        await self.vectors.reach(head)

    async def finish(self) -> None:
        for _ in self.chores():
            await self._turns.take()

    async def follow(self) -> None:
        await tasks.together(self._follow_log(), self._follow_vectors())

    async def do_chores(self) -> None:
        while True:
            await asyncio.sleep(precedence.POLICY.look_seconds)
            self._stirred.clear()
            await tasks.at_leisure(self.chores())
            await self._stirred.wait()

    async def fold(self, scoped: Iterable[tuple[str, log.Event]]) -> None:
        """Their keys must have been loaded."""
        for scope, event in scoped:
            if self._turns.due():
                await self._turns.take()
            payload = self.keyring.open(event, scope) if self.wants(scope, event) else None
            if retired := self.evolve(scope, event, payload):
                self.keyring.drop([retired])

    async def _follow_log(self) -> None:
        async for entries in self.bus.follow_log(self.progress.position):
            await self.keyring.load_for(entries)
            for entry in entries:
                await self._precedence.give_way(entry, self.progress)
                self.written_at = entry.body.at_ms / 1000
                self.in_bulk = self._precedence.deep_in_bulk(entry)
                async with self.folding:
                    await self._turns.take()  # Now, so that a small commit is folded in one piece.
                    self.torn = True
                    with telemetry.span(f"{self._name}.index", entry.trace, events=len(entry.body.events)):
                        await self.fold(zip(repeat(entry.body.scope), entry.body.events[:]))
                    self.progress.advance(entry.position)
                    self.torn, self.last_hash = False, entry.hash
            self.stir()

    async def _follow_vectors(self) -> None:
        async for deliveries in self.bus.vectors.follow(self.vectors.position, self._subject):
            for delivery in deliveries:
                batch = log.VectorBatch.FromString(delivery.data)
                await self.progress.trail(batch.position)
                self.model = batch.model
                async with self.folding:
                    with telemetry.span(f"{self._name}.vectors", delivery.trace, vectors=len(batch.items)):
                        self.embed(self.keyring.open_vectors(batch, self.holds))
                    self.vectors.advance(delivery.position)
                    self.last_vectors = delivery.data
                await self._turns.take()
            self.stir()
