"""The gRPC methods of the self. What they write goes to ingest under the caller's own key."""

import asyncio
from collections import Counter
from itertools import chain
from typing import Any

import grpc

from anima import limits, wire
from anima.errors import Conflict, Invalid, NotFound
from anima.transport import Line
from anima.v1 import entry_pb2, recall_pb2
from anima.v1 import ingest_pb2 as ingest
from anima.v1 import memory_pb2 as pb
from anima.v1 import self_pb2 as api
from anima_recall import noticing
from anima_recall.composing import sections
from anima_recall.reading import Reading
from anima_recall.selfhood import conflicts, drift, upkeep
from anima_recall.view import Addressed, View
from anima_self.kinds import SHAPES, kind_of
from anima_spine import paging, tasks
from anima_spine.caller import Caller
from anima_spine.service import Runner

CONFLICTS = 100
WRITTEN_AT_ONCE = 100


class Writer:
    def __init__(self, line: Line, view: View, caller: Caller) -> None:
        self.line, self._view, self._caller = line, view, caller

    async def put(self, entry: entry_pb2.Entry, **more: Any) -> pb.Memory:
        request = ingest.PutRequest(anima=self._view.anima.name, person=self._view.person, entry=entry, **more)
        memory: pb.Memory = (await self.line.call_async(request)).memory
        return memory

    def changeable(self, rows: list[int]) -> list[pb.Memory]:
        """Upkeep leaves alone what belongs to other Animas too, and what this key may not change."""
        library, view = self._view.reading.library, self._view
        return [
            memory
            for memory in map(view.shelf.memory, rows)
            if not memory.universal
            and (view.anima.id, view.person, memory.string) not in library.shares
            and (self._caller.owner or not _owners_alone(memory))
        ]

    async def set_tier(self, memories: list[pb.Memory], tier: pb.Tier) -> list[str]:
        ids = [memory.id for memory in memories]
        for start in range(0, len(ids), WRITTEN_AT_ONCE):
            some = ids[start : start + WRITTEN_AT_ONCE]
            await self.line.call_async(ingest.SetTierRequest(anima=self._view.anima.name, ids=some, tier=tier))
        return ids

    async def store(self, memory: pb.Memory) -> list[str]:
        request = ingest.StoreRequest(anima=self._view.anima.name, person=self._view.person, memories=[memory])
        return [r.id for r in (await self.line.call_async(request)).receipts if r.outcome == ingest.OUTCOME_STORED]


def _owners_alone(memory: pb.Memory) -> bool:
    return SHAPES[kind].owner_only if (kind := kind_of(memory)) else memory.kind == pb.KIND_SELF_KNOWLEDGE


class SelfApi:
    def __init__(self, runner: Runner[Reading], api_address: str) -> None:
        self._runner, self._line = runner, Line(grpc.aio, api_address, "")

    async def _writing(self, request: Addressed, caller: Caller) -> tuple[View, Writer]:
        view = await View.of(self._runner, request, caller)
        caller.require_memory(view.anima, writing=True)
        return view, Writer(self._line.with_key(caller.key), view, caller)

    async def boot(self, request: api.BootRequest, caller: Caller) -> api.BootResponse:
        view = await View.of(self._runner, request, caller)
        shelf, response = view.shelf, api.BootResponse()
        asked = recall_pb2.RecallRequest(now=request.now, budget=request.budget if request.HasField("budget") else None)
        threads = [(thread.turns[-1], name) for name, thread in shelf.threads.items() if thread.turns]
        asked.string = max(threads, default=((), ""))[1]
        response.context.CopyFrom(view.context(asked, await view.read("", request.now)))
        response.MergeFrom(api.BootResponse(identity=sections.sole(view.owners, "identity")))
        if view.anima.policy.memory:
            _, writer = await self._writing(request, caller)
            lifeboats = sections.live(shelf, "lifeboat", view.moment(request.now).timestamp())
            response.MergeFrom(api.BootResponse(lifeboat=next(map(shelf.memory, lifeboats), None)))
            response.boots = (await writer.put(entry_pb2.Entry(waking={}), evidence={})).entry.waking.boots
            response.position = writer.line.position
        return response

    async def get_self(self, request: api.GetSelfRequest, caller: Caller) -> api.GetSelfResponse:
        view = await View.inspected(self._runner, request, caller)
        shelf, plain = view.shelf, view.shelf["alive"] & ~view.shelf["entry"]
        kinds, tiers = (Counter(shelf[column][plain].tolist()) for column in ("kind", "tier"))
        return api.GetSelfResponse(
            origin=sections.sole(view.owners, "origin"),
            identity=sections.sole(view.owners, "identity"),
            proposals=_proposals(view, caller),
            people=view.reading.library.people(view.anima.id) if caller.owner else (),
            kinds={wire.KIND_NAMES[kind]: count for kind, count in kinds.items()},
            tiers={wire.TIER_NAMES[tier]: count for tier, count in tiers.items()},
            entries={kind: count for kind in SHAPES if (count := shelf.marks.count(noticing.entry(kind)))},
        )

    async def still_me(self, request: api.StillMeRequest, caller: Caller) -> api.StillMeResponse:
        view = await View.of(self._runner, request, caller)
        return api.StillMeResponse(drift=(await _revise(view, request.revision))[2])

    async def revise_identity(self, request: api.ReviseIdentityRequest, caller: Caller) -> api.ReviseIdentityResponse:
        caller.require_owner("write an Anima's identity; a client key can propose a change")
        view, writer = await self._writing(request, caller)
        revision, reason = request.revision, request.reason
        adopted = [proposal for proposal in _proposals(view, caller) if proposal.id == request.proposal]
        if request.proposal and not adopted:
            raise NotFound("there is no waiting proposal with that id")
        for proposal in adopted:
            change, reason = proposal.entry.proposal.change, reason or proposal.entry.reason
            revision = api.Revision(persona=change, fields=[field.name for field, _ in change.ListFields()])
        current, persona, measured = await _revise(view, revision)
        if not (measured.safe or request.approve):
            causes = "; ".join(measured.reasons)
            raise Conflict(f"that is a drift of {measured.drift:.2f}, so it needs the owner's approval: {causes}")
        approved = current.entry.identity.approved if current and not request.approve else persona
        entry = entry_pb2.Entry(identity=entry_pb2.Identity(persona=persona, approved=approved), reason=reason)
        if not current or current.entry.identity != entry.identity:
            current = await writer.put(entry, expected_version=current.version if current else 0)
        await writer.set_tier(adopted, pb.TIER_ARCHIVED)
        return api.ReviseIdentityResponse(identity=current, position=writer.line.position)

    async def list_conflicts(self, request: api.ListConflictsRequest, caller: Caller) -> api.ListConflictsResponse:
        view = await View.inspected(self._runner, request, caller)
        shelf, turns, response = view.shelf, tasks.Turns(), api.ListConflictsResponse()
        for _ in chain(shelf.notice_all(), conflicts.compare(shelf)):
            await turns.take()
        size, last = paging.size(request, CONFLICTS), paging.cursor(request, int, int)
        resolved = conflicts.resolved(shelf)
        for pair in conflicts.found(shelf):
            if last and conflicts.place(shelf, pair) >= last:
                continue
            earlier, later = map(shelf.memory, pair)
            if (id := f"{earlier.id}-{later.id}") not in resolved:
                response.conflicts.add(id=id, earlier=earlier, later=later, reason=shelf.disagreeing[pair][0])
                if len(response.conflicts) == size:
                    response.next_page_token = paging.token(*conflicts.place(shelf, pair))
                    break
        return response

    async def resolve_conflict(
        self, request: api.ResolveConflictRequest, caller: Caller
    ) -> api.ResolveConflictResponse:
        view, writer = await self._writing(request, caller)
        ids = request.id.split("-")
        if len(set(ids)) != 2 or len(ids) != 2 or not all(id in view.shelf.rows for id in ids):
            raise NotFound("there is no conflict with that id")
        if not request.reason.strip():
            raise Invalid("reason is empty")
        limits.check_length(len(request.reason), limits.EVIDENCE_CHARS, "reason")
        earlier, later = (view.shelf.memory(view.shelf.rows[id]) for id in ids)
        outcomes = {"earlier": (earlier.id, [later]), "later": (later.id, [earlier]), "both": ("both", [])}
        kept, losers = wire.choice(request.keep, outcomes, "keep")
        await writer.set_tier(losers, pb.TIER_ARCHIVED)
        entry = entry_pb2.Entry(resolution={"conflict": request.id, "kept": kept}, reason=request.reason)
        made = await writer.put(entry, sources=[memory.id for memory in (earlier, later) if not memory.universal])
        return api.ResolveConflictResponse(resolution=made, position=writer.line.position)

    async def curate(self, request: api.CurateRequest, caller: Caller) -> api.CurateResponse:
        view, writer = await self._writing(request, caller)
        hours = request.hours if request.HasField("hours") else upkeep.POLICY.hours
        limits.check_range(hours, 0, 1_000_000, "hours")
        found = writer.changeable(upkeep.worth_promoting(view.shelf, hours, view.moment(request.now).timestamp()))
        if not request.dry_run:
            await writer.set_tier(found, pb.TIER_PROMOTED)
        return api.CurateResponse(promoted=found, position=writer.line.position)

    async def reflect(self, request: api.ReflectRequest, caller: Caller) -> api.ReflectResponse:
        view, writer = await self._writing(request, caller)
        shelf, now = view.shelf, view.moment(request.now)
        summary, quoted = upkeep.summary(shelf)
        stale = writer.changeable(upkeep.expired(shelf, view.anima.policy, now.timestamp()))
        worthy = writer.changeable(upkeep.worth_promoting(shelf, upkeep.POLICY.hours, now.timestamp()))
        response = api.ReflectResponse(summary=summary)
        for lesson in list(upkeep.lessons(shelf)):
            response.lessons.extend(await writer.store(lesson))
        response.archived.extend(await writer.set_tier(stale, pb.TIER_ARCHIVED))
        response.promoted.extend(await writer.set_tier(worthy, pb.TIER_PROMOTED))
        await writer.put(entry_pb2.Entry(reflection={"summary": summary}), sources=quoted, at=now.isoformat())
        response.position = writer.line.position
        return response


def _proposals(view: View, caller: Caller) -> list[pb.Memory]:
    shelves = view.reading.library.shelves(view.anima.id) if caller.owner else [view.shelf]
    return [shelf.memory(row) for shelf in shelves for row in sections.live(shelf, "proposal", 0)]


async def _revise(view: View, revision: api.Revision) -> tuple[pb.Memory | None, entry_pb2.Persona, api.Drift]:
    limits.check_length(revision.ByteSize(), SHAPES["proposal"].chars, "the change", "bytes")
    current = sections.sole(view.owners, "identity")
    identity = current.entry.identity if current else None
    persona = drift.revised(identity.persona if identity else entry_pb2.Persona(name=view.anima.name), revision)
    limits.check_name(persona.name, "name")
    return current, persona, await asyncio.to_thread(drift.measure, identity, persona, view.reading.encoder.query)
