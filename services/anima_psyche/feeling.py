"""Psyche's session: appraises each new message once Ghost has embedded it, and keeps time in between."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import numpy as np

from anima import limits
from anima.errors import MemoryOff, ModelFailed, NotFound
from anima.log.v1 import log_pb2 as log
from anima.transport import Line
from anima.v1 import derive_pb2, recall_pb2, setup_pb2
from anima.v1 import memory_pb2 as pb
from anima.v1.stirring_pb2 import Stirring
from anima_mind import happenings, idling, initiative
from anima_mind.appraisal import head, model
from anima_mind.minds import Mind
from anima_mind.stimulus import Appraisal
from anima_psyche import hearing
from anima_self.kinds import kind_of
from anima_spine import events, models, notifying, tasks
from anima_spine.control import Report
from anima_spine.follower import Follower
from anima_spine.keyring import Keyring
from anima_spine.minding import Minding
from anima_spine.service import Surroundings

TICK_SECONDS = 30
WRITTEN_AT_ONCE = 100
APPRAISAL_SECONDS = 30


class Feeling(Follower):
    def __init__(self, surroundings: Surroundings, keyring: Keyring, line: Line) -> None:
        super().__init__("psyche", surroundings, keyring, "*")
        self.line, self.minding, self._models = line, Minding(), models.Models()
        self._tick = min(TICK_SECONDS, surroundings.settings.quiet_seconds)
        self.animas: dict[str, pb.Anima] = {}
        # Messages that wait, by key: the scope, the message and when it was stored; and their vectors, once there.
        self._waiting: dict[int, tuple[str, pb.Memory, float]] = {}
        self._vectored: dict[int, tuple[log.Vectors, str]] = {}
        # Opinions and self-knowledge by key, intentions with a time by scope and id, and every such key.
        self._beliefs: dict[int, pb.Memory] = {}
        self._dues: dict[tuple[str, str], pb.Memory] = {}
        self._keys: dict[tuple[str, str], int] = {}
        self._embedded, self._hearing, self.caught_up = asyncio.Event(), asyncio.Lock(), asyncio.Event()

    async def run(self, ready: Callable[[], None]) -> None:
        ready()
        await self.control.let_recall_start()
        try:
            await tasks.together(self.follow(), self.minding.run(), self._live())
        finally:
            await self._models.close()

    def wants(self, scope: str, event: log.Event) -> bool:
        if event.name not in events.MEMORY_VERSIONS or event.domain != log.DOMAIN_TRANSCRIPTS:
            return True
        recent = time.time() - self.written_at < hearing.POLICY.patience_s
        return recent and not event.batch_id

    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        if event.name in (events.ANIMA_CREATED, events.ANIMA_CHANGED) and payload:
            self.animas[scope] = pb.Anima.FromString(payload)
        elif event.name == events.ANIMA_DESTROYED:
            self.animas.pop(scope, None)
        appraised = event.name == events.PSYCHE_STIRRED and event.source_hashes
        for id in (event.id, *event.derived_from[: bool(appraised)]):
            if key := self._keys.pop((scope, id), 0):
                for held in (self._waiting, self._vectored, self._beliefs):
                    held.pop(key, None)
                self._dues.pop((scope, id), None)
                self.keyring.drop([key])
        if (
            event.name in events.MEMORY_VERSIONS
            and payload
            and not self._hold(scope, event, pb.Memory.FromString(payload))
        ):
            return event.key
        return self.minding.evolve(scope, event, payload)

    def _hold(self, scope: str, event: log.Event, memory: pb.Memory) -> bool:
        if memory.tier >= pb.TIER_ARCHIVED or scope == events.UNIVERSAL:
            return False
        if memory.role and memory.version == 1 and self.written_at - hearing.said_at(memory) < hearing.POLICY.history_s:
            self._waiting[event.key] = scope, memory, self.written_at
        elif kind_of(memory) == "opinion" or memory.kind == pb.KIND_SELF_KNOWLEDGE:
            self._beliefs[event.key] = memory
        elif (
            memory.entry.intention.due_at
            and not (memory.batch_id and not memory.claim.form)
            and not memory.claim.imported
        ):
            self._dues[scope, memory.id] = memory
        else:
            return False
        self._keys[scope, memory.id] = event.key
        return True

    def holds(self, key: int) -> bool:
        return key in self._waiting

    def embed(self, vectors: dict[int, log.Vectors]) -> None:
        if vectors:
            self._vectored |= {key: (found, self.model) for key, found in vectors.items()}
            self._embedded.set()

    def report(self) -> Report:
        return Report(state="serving", position=self.position, backlog=len(self._waiting))

    async def settle(self, position: int) -> None:
        await self.caught_up.wait()
        await super().settle(position)
        await asyncio.shield(self._hear(in_order=False))
        await self.minding.catch_up()

    async def write(self, scope: str, stirrings: list[Stirring]) -> list[str]:
        """Returns once they are folded, with the ids of those that were written."""
        if scope not in self.animas:
            return []
        request = derive_pb2.StirRequest(anima=self.animas[scope].name, stirrings=stirrings)
        try:
            response = await self.line.call_async(request)
        except (MemoryOff, NotFound):
            return []
        await self.reach(response.position)
        await self.minding.catch_up()
        return list(response.ids)

    async def names(self, scope: str, person: str, ids: Iterable[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for entries in ((), ["*"]) if (wanted := set(filter(None, ids))) else ():
            filter_ = recall_pb2.Filter(ids=wanted, entries=entries)
            request = recall_pb2.ListMemoriesRequest(anima=self.animas[scope].name, person=person, filter=filter_)
            for each in (await self.line.call_async(request)).memories:
                found[each.id] = each.entry.intention.intention or each.text
        return found

    async def _live(self) -> None:
        await super().settle(await self.bus.log.head())
        await self.minding.catch_up()
        self.caught_up.set()
        await tasks.together(self._listen(), self._keep_time())

    async def _listen(self) -> None:
        while True:
            try:
                await asyncio.wait_for(self._embedded.wait(), TICK_SECONDS if self._vectored else None)
            except TimeoutError:
                await self._hear(in_order=False)
            self._embedded.clear()
            await self._hear(in_order=True)

    async def _hear(self, *, in_order: bool) -> None:
        """Ghost embeds the newest first. Once it has fallen quiet, a message that it failed on holds up no other."""
        async with self._hearing:
            ready = takewhile if in_order else filter
            while keys := list(islice(ready(self._vectored.__contains__, self._waiting), WRITTEN_AT_ONCE)):
                taken = [(self._waiting.pop(key), *self._vectored.pop(key)) for key in keys]
                by_scope: dict[str, list[Stirring]] = {}
                for (scope, message, stored), vectors, tag in taken:
                    found = await self._appraised(scope, message, vectors, tag)
                    by_scope.setdefault(scope, []).append(
                        hearing.stirring(message, stored, found, vectors, self._beliefs)
                    )
                    await self._turns.take()
                for scope, stirrings in by_scope.items():
                    await self.write(scope, stirrings)

    async def _appraised(self, scope: str, message: pb.Memory, vectors: log.Vectors, tag: str) -> Appraisal:
        codes = np.frombuffer(vectors.codes, np.int8).reshape(-1, head.VECTOR_SIZE if tag == head.fitted().tag else 1)
        found = head.appraise(message.text, codes, tag)
        if self.minding.minds.policies[scope].model_appraisal and message.role == pb.ROLE_USER:
            shape = {"type": "json_schema", "json_schema": {"name": "stimulus", "schema": model.SCHEMA}}
            body = {"messages": model.prompt(message.text), "response_format": shape, "temperature": 0}
            with suppress(ModelFailed, TimeoutError, LookupError, TypeError):
                async with asyncio.timeout(APPRAISAL_SECONDS):
                    answer = await self._models.complete((await self._setup(scope)).route, body)
                return found._replace(
                    stimulus=model.parse(str(answer["choices"][0]["message"]["content"]), found.stimulus)
                )
        return found

    async def _setup(self, scope: str) -> setup_pb2.Setup:
        setup: setup_pb2.Setup = (
            await self.line.call_async(setup_pb2.GetSetupRequest(anima=self.animas[scope].name))
        ).setup
        return setup

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(self._tick)
            minds = self.minding.minds.by_place
            for scope, person in {*minds, *((scope, due.person) for (scope, _), due in self._dues.items())}:
                if self.animas.get(scope, pb.Anima()).policy.memory and not person.startswith(limits.FICTION):
                    await self.minding.catch_up()
                    await self._idle(scope, person, minds[scope, person])
                    await self._reach_out(scope, person, minds[scope, person])

    async def _idle(self, scope: str, person: str, mind: Mind) -> None:
        if time.time() < idling.next_idle(mind.now.state):
            return
        it = idling.idle(mind.now.state, time.time(), secrets.randbits(32), list(mind.traces.values()))
        if isinstance(it, happenings.Dreamed):
            dream = {"seed": it.seed, "signature": it.signature, "weight": it.weight}
            await self.write(scope, [Stirring(person=person, time=it.time, sources=[it.memory], dreamed=dream)])
        elif it:
            await self.write(scope, [Stirring(person=person, time=it.time, mused=it.seed)])

    async def _reach_out(self, scope: str, person: str, mind: Mind) -> None:
        """It is in the log before it is sent anywhere, so it is never sent twice."""
        policy, anima = self.minding.minds.policies[scope], self.animas[scope]
        chosen = {
            field.name: value
            for field, value in policy.ListFields()
            if field.name in ("daily_cap", "quiet_from", "quiet_until")
        }
        manners = initiative.Manners(**chosen, zone=ZoneInfo(anima.policy.time_zone))
        dues = [
            initiative.Due(
                id, datetime.fromisoformat(it.entry.intention.due_at).timestamp(), it.entry.intention.promise
            )
            for (its_scope, id), it in self._dues.items()
            if (its_scope, it.person) == (scope, person)
        ]
        it = initiative.decide(mind.now.state, mind.now.course, time.time(), manners, dues)
        if it is None or (mind.now.backdated and not it.due):
            return
        names = await self.names(scope, person, [it.subject])
        reached = {
            "kind": it.kind,
            "subject": it.subject,
            "due": it.due,
            "text": (text := initiative.wording(it, names)),
        }
        written = await self.write(scope, [Stirring(person=person, time=it.time, sources=names, reached=reached)])
        if written and text and person == limits.OWNER:
            await notifying.notify((await self._setup(scope)).notify, anima.name, text)
