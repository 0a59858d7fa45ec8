"""Keeps the ledger level with the log, and turns drafts into sealed, signed commits."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from google.protobuf import json_format

from anima.errors import Damaged, MemoryOff, NotFound, Unavailable
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_core.contents import RESTORING
from anima_ingest import animas, changes, decide, forgetting, sharing
from anima_ingest.decide import Draft
from anima_ingest.ledger import Held, Ledger, keys_needed
from anima_spine import events, metrics, naming, tasks
from anima_spine.bus import Bus, Overtaken
from anima_spine.control import Question, Report
from anima_spine.events import Entry
from anima_spine.keyring import Keyring
from anima_spine.service import Session

T = TypeVar("T")
ATTEMPTS = 5
COMMIT_BYTES = 400_000
COMMIT_EVENTS = 2_000
# So many fit the 8 MB of one message, and so are forgotten together or not at all.
TOMBSTONES = 80_000
MEND_SECONDS = 1.0


def new_id() -> str:
    return os.urandom(12).hex()


@dataclass
class _Recent:
    """The commit that was last written or read."""

    position: int
    events: Iterable[log.Event]

    @cached_property
    def by_id(self) -> dict[str, log.Event]:
        return {event.id: event for event in self.events}


class Journal(Session):
    def __init__(self, bus: Bus, keyring: Keyring) -> None:
        self.ledger, self.keyring, self.bus = Ledger(), keyring, bus
        # By scope: the last hash of the Core that it is being restored from.
        self.restoring: dict[str, bytes] = {}
        self._turn = asyncio.Lock()
        self._read = 0
        # Set while an append's outcome is unknown, or its follow-up is unfinished.
        self._unsure = True
        self._damage: Damaged | None = None
        self._last = _Recent(0, ())

    async def start(self) -> None:
        await self.transact(self.sweep_files)

    async def run(self, ready: Callable[[], None]) -> None:
        await self.start()
        ready()
        while True:
            await asyncio.sleep(MEND_SECONDS)
            if self._unsure:
                with suppress(Unavailable):
                    await self.transact(self._nothing)

    def report(self) -> Report:
        return Report(state="serving", position=self.ledger.position)

    async def reach(self, position: int) -> None:
        if self.ledger.position < position:
            await self.transact(self._catch_up)

    async def command(self, question: Question) -> None:
        spell = json_format.Parse(question.command, log.Reinforcement())
        with suppress(MemoryOff):
            await self.transact(
                lambda: self.commit(spell.scope, animas.reinforce(self.ledger, new_id(), spell), "graph")
            )

    async def transact(self, command: Callable[[], Awaitable[T]]) -> T:
        """Runs one command at a time against the whole log. If the log has moved on, it catches up and runs again."""
        async with self._turn:
            if self._damage:
                raise self._damage
            for _ in range(ATTEMPTS):
                try:
                    if self._unsure:
                        await self._catch_up()
                        await self._find_restores()
                        await self._follow_through()
                    result = await command()
                    await self._follow_through()
                    return result
                except Overtaken:
                    continue
        raise Unavailable("another process keeps writing to the log; run one ingest service only")

    async def commit(self, scope: str, drafts: Sequence[Draft], actor: str, *, head: int | None = None) -> None:
        if drafts:
            self.require_whole(scope)
            await self._append(scope, drafts, actor, head)

    def require_whole(self, scope: str) -> None:
        """One commit of its own, and the rest of the Core would no longer fit on its chain."""
        if scope in self.restoring:
            raise MemoryOff("this Anima's restore was cut short; run `anima restore` again, or destroy it")

    async def _append(self, scope: str, drafts: Sequence[Draft], actor: str, head: int | None = None) -> None:
        book = self.ledger.books[scope]
        body = log.CommitBody(
            format=events.FORMAT, scope=scope, previous=book.hash, at_ms=time.time_ns() // 1_000_000, actor=actor
        )
        for event, payload in drafts:
            event.schema = events.SCHEMAS[event.name]
            if payload is not None:
                if not (key := event.key and self.keyring.key(event.key)):
                    event.key, key = await self.keyring.take(scope, naming.key_domain(event, payload))
                events.seal_event(event, scope, key, payload.SerializeToString())
                if isinstance(payload, pb.Memory):
                    event.fingerprint = naming.fingerprint(key, payload)
        body.events.extend([draft.event for draft in drafts])
        data, digest = events.encode(body, (await self.keyring.scope(scope)).signer)
        self._unsure = True
        position = await self.bus.log.append(scope, data, after=book.position, head=head)
        self.ledger.evolve(Entry(position, body, digest), self.keyring.open)
        self._last = _Recent(position, body.events)
        for name, count in Counter(draft.event.name for draft in drafts).items() if metrics.is_on() else ():
            metrics.record("events_total", count, event=name)

    async def commit_each(self, scope: str, drafts: Sequence[Draft], actor: str, *, restoring: bool = False) -> None:
        """For drafts that need not land together, and may be too large to. `restoring` admits a half-restored scope."""
        if drafts and not restoring:
            self.require_whole(scope)
        start, size = 0, 0.0
        for end, draft in enumerate(drafts, 1):
            size += draft.payload.ByteSize() if draft.payload else COMMIT_BYTES / TOMBSTONES
            if size > COMMIT_BYTES or end == len(drafts):
                await self._append(scope, drafts[start:end], actor)
                start, size = end, 0

    async def entry(self, scope: str, address: bytes) -> pb.Memory | None:
        held = self.ledger.books[scope].source(address)
        return await self.current(scope, held) if held and not held.forgotten else None

    async def current(self, scope: str, held: Held) -> pb.Memory:
        """The latest version, read back from the log."""
        if held.forgotten:
            raise NotFound(decide.NO_SUCH_MEMORY)
        return await self.at(scope, held.id, held.position)

    async def at(self, scope: str, id: str, wanted: int) -> pb.Memory:
        if self._last.position != wanted:
            if (entry := await self.bus.entry(wanted)) is None:
                raise Damaged(f"the log has lost position {wanted}")
            self._last = _Recent(wanted, entry.body.events)
        event = self._last.by_id[id]
        await self.keyring.load([event.key])
        return pb.Memory.FromString(self.keyring.open(event, scope) or b"")

    async def sweep_files(self) -> None:
        """Frees the space of files that are forgotten, or whose writing was cut short. Call it in a transaction."""
        for subject in await self.bus.files.subjects():
            scope, _, id = subject.partition(".")
            if scope == RESTORING:
                continue
            if (held := self.ledger.books[scope].memories.get(id)) is None or held.forgotten:
                await self.bus.files.purge(subject)

    async def begin_restore(self, scope: str, head: bytes) -> None:
        self._unsure = True
        await self.bus.files.append(f"{RESTORING}.{scope}", head)
        self.restoring[scope] = head

    async def end_restore(self, scope: str) -> None:
        self._unsure = True
        await self.bus.files.purge(f"{RESTORING}.{scope}")
        del self.restoring[scope]
        self.ledger.compare_copies(scope)

    async def _find_restores(self) -> None:
        self.restoring = {}
        for subject in await self.bus.files.subjects():
            kind, _, scope = subject.partition(".")
            if kind == RESTORING and (mark := await self.bus.files.get(await self.bus.files.head(subject))):
                self.restoring[scope] = mark.data

    async def adopt(self, scope: str, commits: Sequence[bytes]) -> None:
        """Appends commits that were signed elsewhere."""
        entries, self._unsure = [events.decode(0, data) for data in commits], True
        await self.keyring.load(key for entry in entries for key in keys_needed(entry))
        last = await self.bus.log.append(scope, *commits, after=self.ledger.books[scope].position)
        for position, entry in enumerate(entries, last - len(entries) + 1):
            self.ledger.evolve(Entry(position, entry.body, entry.hash), self.keyring.open)

    async def forget(
        self, scope: str, ids: Sequence[str], actor: str, *, releases: bool = False, restoring: bool = False
    ) -> None:
        """With all that rests on them. A turn gets marks, by which it stays forgotten if a front end resends it."""
        book, marks, turns = self.ledger.books[scope], dict[str, list[bytes]](), tasks.Turns()
        for held in sorted(() if releases else book.with_derivatives(*ids), key=lambda held: held.position):
            if not held.stirring:
                marks[held.id] = forgetting.marks(
                    (await self.keyring.scope(scope)).hashing, await self.current(scope, held)
                )
            await turns.take()
        drafts = forgetting.forget(book, *ids, releases=releases, marks=marks)
        await self.commit_each(scope, drafts, actor, restoring=restoring)

    async def _nothing(self) -> None:
        pass

    async def _catch_up(self) -> None:
        try:
            await self._fold_new_commits()
        except Damaged as damage:  # The ledger may hold part of it, so nothing more can be decided.
            self._damage, self._unsure = damage, True
            raise

    async def _fold_new_commits(self) -> None:
        """A signature on each scope's head vouches for its whole chain."""
        heads = {}
        async for entry in self.bus.entries(self._read):
            if entry.position > self.ledger.books[entry.body.scope].position:
                await self.keyring.load(keys_needed(entry))
                self.ledger.evolve(entry, self.keyring.open)
                heads[entry.body.scope] = entry
            self._read = entry.position
        for scope, entry in heads.items():
            events.check_signature(entry, (await self.keyring.scope(scope)).signer)

    async def _follow_through(self) -> None:
        """Does what the log calls for and may not have been done: after a command and after a crash alike."""
        while lagging := sharing.lagging_copies(self.ledger, self.restoring):
            scope, behind = lagging.popitem()
            await self._bring_level(scope, behind)
        self.ledger.shared.clear()
        while doomed := self.ledger.doomed_keys[-100_000:]:
            await self.keyring.destroy(doomed)
            del self.ledger.doomed_keys[-len(doomed) :]
        while self.ledger.doomed_scopes:
            await self.keyring.end(scope := self.ledger.doomed_scopes[-1])
            if scope in self.restoring:
                await self.end_restore(scope)
            self.ledger.doomed_scopes.pop()
        self._unsure = False

    async def _bring_level(self, scope: str, behind: list[tuple[str, Held]]) -> None:
        """Commits the tombstones, or else as many of the copies as one message holds."""
        book = self.ledger.books[scope]
        for releases in (False, True):
            if ids := [held.id for _, held in behind if held.forgotten and held.released == releases]:
                return await self.forget(scope, ids, "ingest", releases=releases)
        hashing_key = (await self.keyring.scope(scope)).hashing
        drafts: dict[str, Draft] = {}
        size = 0
        for source, held in sorted(behind, key=lambda pair: pair[1].position):
            if held.id not in drafts:
                memory = await self.current(source, held)
                size += memory.ByteSize()
                if drafts and (size > COMMIT_BYTES or len(drafts) >= COMMIT_EVENTS):
                    break
                drafts[held.id] = sharing.copy(hashing_key, memory, held.holders)
                if (theirs := book.memories.get(held.id)) and not theirs.forgotten:
                    stale = changes.outdating(book, await self.current(scope, theirs), memory)
                    drafts |= {draft.event.id: draft for draft in stale}
        return await self.commit(scope, list(drafts.values()), "ingest")
