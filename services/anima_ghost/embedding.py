"""Ghost's session: works through the backlog, newest first, and publishes sealed vectors."""

import asyncio
import itertools
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from anima.errors import Unavailable
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_ghost.backlog import Backlog
from anima_ghost.crew import Threads, Workers
from anima_ghost.neighbours import NEAR_DUPLICATE_COSINE
from anima_spine import events, precedence, tasks, telemetry
from anima_spine.control import QDRANT_DOWN, Report
from anima_spine.events import Entry
from anima_spine.keyring import Keyring
from anima_spine.progress import Progress
from anima_spine.service import Session, Surroundings
from anima_spine.settings import Settings
from anima_text.encoder import Codes

if TYPE_CHECKING:
    from anima_ghost.qdrant import Qdrant

logger = logging.getLogger("anima.ghost")

# Small enough that a new message waits only a moment behind an import.
BATCH_RECORDS = 128
BATCH_CHARS = 24_000
# Fewer are not worth sending to a worker.
SHARED_RECORDS = 16
PROGRESS_SECONDS = 10.0


def _connect(settings: Settings, dimensions: int, backlog: Backlog) -> "Qdrant | None":
    if not settings.qdrant_url:
        return None
    from anima_ghost import qdrant  # Its library takes a second to import.

    return qdrant.Qdrant(
        qdrant.client(settings), f"anima_{settings.secret('installation')}", dimensions, backlog.points
    )


class Embedding(Session):
    def __init__(self, surroundings: Surroundings, keyring: Keyring, threads: Threads, *, afresh: bool) -> None:
        encoder = threads.encoder
        self._bus, self._control = surroundings.bus, surroundings.control
        self._keyring, self._encoder, self._threads, self._afresh = keyring, encoder, threads, afresh
        self._workers = Workers(self._bus.log.connection, encoder.tag)
        self._backlog = Backlog(encoder.dimensions)
        self._read, self._done = Progress(), Progress()
        self._latest: Entry | None = None
        self._awaited = 0
        self._told_at = time.monotonic()
        self._turns = tasks.Turns()
        self._qdrant = _connect(surroundings.settings, encoder.dimensions, self._backlog)
        self._precedence = precedence.Precedence(self._bus.log, self._control)

    async def run(self, ready: Callable[[], None]) -> None:
        await self._bus.vectors.declare()
        for subject in await self._bus.vectors.subjects():
            if self._afresh or not subject.startswith(f"{self._encoder.tag}."):
                await self._bus.vectors.purge(subject)
        ready()
        await self._control.let_recall_start()
        async for entry in self._bus.entries(0):
            self._take(entry)
        await self._restore()
        qdrant = [self._qdrant.run()] if self._qdrant else []
        await tasks.together(self._workers.run(), self._follow(), self._work(), *qdrant)

    def report(self) -> Report:
        waiting, failed, total = len(self._backlog), len(self._backlog.failed), len(self._backlog.records)
        notes = [f"embedded {total - waiting - failed:,} of {total:,}"] if waiting else []
        notes += [f"{failed:,} could not be embedded; `anima replay` tries again"] if failed else []
        notes += [f"{len(self._workers.present)} more at work on it"] if waiting and self._workers.present else []
        notes += [QDRANT_DOWN] if self._qdrant and self._qdrant.down else []
        return Report(
            state="serving",
            position=self._read.position,
            backlog=waiting,
            detail="; ".join(notes),
            model=self._encoder.tag,
        )

    async def reach(self, position: int) -> None:
        await self._read.reach(position)

    async def settle(self, position: int) -> None:
        self._awaited = max(self._awaited, position)
        await self._done.reach(position)

    async def _follow(self) -> None:
        async for entries in self._bus.follow_log(self._read.position):
            for entry in entries:
                self._take(entry)

    def _take(self, entry: Entry) -> None:
        self._keyring.drop(retired := self._backlog.evolve(entry))
        if self._qdrant:
            self._qdrant.remove(retired)
        if not precedence.batched(entry):
            self._latest = entry
        self._read.advance(entry.position)

    async def _restore(self) -> None:
        """A vector that does not open is left in the backlog, and so is made again."""
        async for deliveries in self._bus.vectors.read(0, f"{self._encoder.tag}.>"):
            for batch in (log.VectorBatch.FromString(delivery.data) for delivery in deliveries):
                await self._keyring.load(filter(self._backlog.wants, (item.key for item in batch.items[:])))
                for key, vectors in self._keyring.open_vectors(batch, self._backlog.wants).items():
                    self._backlog.embedded(key, self._encoder.unpack(vectors.codes))
                await self._turns.take()

    async def _work(self) -> None:
        waiting = self._backlog.waiting
        for turn in itertools.count():
            self._done.advance(next(iter(waiting)) - 1 if waiting else self._read.position)
            if not waiting:
                await self._read.reach(self._read.position + 1)
                continue
            position, read = self._backlog.upcoming(), self._read.position
            if turn % 2 and self._done.position < self._awaited < position:
                position = next(iter(waiting))  # A steady flow of writes must not starve one who waits for older ones.
            if position in self._backlog.imports and not self._done.awaited and await self._precedence.must_wait():
                with suppress(TimeoutError):  # A live message may come meanwhile.
                    async with asyncio.timeout(precedence.POLICY.look_seconds):
                        await self._read.reach(read + 1)
            else:
                await self._work_on(position)
            if time.monotonic() > self._told_at + PROGRESS_SECONDS and len(self._backlog) > BATCH_RECORDS:
                self._told_at = time.monotonic()
                logger.info("%s", self.report().detail)

    async def _work_on(self, position: int) -> None:
        if self._latest is None or self._latest.position != position:
            self._latest = await self._bus.entry(position)
        if (entry := self._latest) is None:
            raise Unavailable(f"the log does not give position {position}")
        await self._keyring.load_for([entry])
        if self._backlog.undated(position):
            times = {key: datetime.fromisoformat(memory.at).timestamp() async for key, memory in self._open(entry)}
            self._backlog.date(position, times)
        else:
            with telemetry.span("ghost.embed", entry.trace):
                await self._embed(entry)

    async def _embed(self, entry: Entry) -> None:
        made: dict[int, Codes] = {}
        for key_id, codes in (await self._share_out(entry)).items():
            if self._backlog.wants(key_id) and self._keyring.key(key_id):
                if codes is None:
                    self._backlog.fail(key_id)
                else:
                    self._backlog.embedded(key_id, codes)
                    made[key_id] = codes
        records, batch = self._backlog.records, log.VectorBatch(position=entry.position, model=self._encoder.tag)
        found = self._qdrant and await self._qdrant.nearest([records[key].neighbours.point(key) for key in made])
        for place, (key_id, codes) in enumerate(made.items()):
            await self._turns.take()
            if key_id in records and (key := self._keyring.key(key_id)):
                nearest = dict(found[place] if found else records[key_id].neighbours.nearest(key_id))
                twin = next((other for other, cosine in nearest.items() if cosine >= NEAR_DUPLICATE_COSINE), 0)
                vectors = log.Vectors(
                    codes=codes.tobytes(), near_duplicate=twin, neighbours=nearest, cosines=nearest.values()
                )
                batch.items.append(events.seal_vectors(vectors, key_id, key, self._encoder.tag))
        if batch.items:
            await self._bus.vectors.append(f"{self._encoder.tag}.{entry.body.scope}", batch.SerializeToString())

    async def _share_out(self, entry: Entry) -> dict[int, Codes | None]:
        """In the order of the texts, whoever embeds them."""
        many = len(self._backlog.waiting.get(entry.position, ())) >= SHARED_RECORDS
        workers = await self._workers.call() if many else []
        texts = await self._next_texts(entry, hands := 1 + len(workers))
        own, *shares = (set(list(texts)[hand::hands]) for hand in range(hands))
        sent = (
            self._workers.embed(worker, entry.body.scope, [event for event in entry.body.events if event.key in share])
            for worker, share in zip(workers, shares, strict=True)
            if share
        )
        made, batches = await asyncio.gather(
            self._threads.embed({key: texts[key] for key in own}), asyncio.gather(*sent)
        )
        for batch in batches:
            opened = self._keyring.open_vectors(batch, texts.__contains__)
            made |= {key: self._encoder.unpack(vectors.codes) for key, vectors in opened.items()}
        return {key: made[key] for key in texts if key in made}

    async def _next_texts(self, entry: Entry, hands: int) -> dict[int, str]:
        texts: dict[int, str] = {}
        chars = 0
        async for key, memory in self._open(entry):
            texts[key] = memory.text
            chars += len(memory.text)
            if len(texts) == hands * BATCH_RECORDS or chars > hands * BATCH_CHARS:
                break
        return texts

    async def _open(self, entry: Entry) -> AsyncIterator[tuple[int, pb.Memory]]:
        """The entry's waiting memories, in their turn."""
        by_key = {event.key: event for event in entry.body.events}
        for key in self._backlog.in_turn(entry.position):
            await self._turns.take()
            if not self._backlog.wants(key):
                continue
            if (payload := self._keyring.open(by_key[key], entry.body.scope)) is None:
                self._backlog.give_up(key)  # Its tombstone is on the way.
            else:
                yield key, pb.Memory.FromString(payload)
