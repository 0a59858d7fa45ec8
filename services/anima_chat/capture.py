"""Stores a turn, with the caller's own key."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from anima.errors import Conflict, NotFound, Unavailable
from anima.transport import Line
from anima.v1 import chat_pb2, recall_pb2
from anima.v1 import ingest_pb2 as ingest
from anima.v1 import memory_pb2 as pb
from anima.v1.turn_pb2 import PrepareTurnResponse
from anima_text.language import words
from anima_text.turns import source_id

PROVENANCE = "chat"
SHOWN = ("durable", "relevant", "associative")
BATCH_TURNS = 200
BATCH_BYTES = 2_000_000


class Capture:
    def __init__(self, line: Line, person: str, query: str, prepared: PrepareTurnResponse) -> None:
        self._line, self._person, self._query, self._prepared = line, person, query, prepared
        self._anima = prepared.anima.name

    async def history(self) -> None:
        """Everything up to the user's turn. That one is said anew, so it is stored even if it was forgotten before."""
        prepared = self._prepared
        batch: list[pb.Memory] = []
        size = 0
        for turn in prepared.turns:
            batch.append(turn)
            size += turn.ByteSize()
            if len(batch) == BATCH_TURNS or size > BATCH_BYTES:
                await self._resent(batch)
                batch, size = [], 0
        said = batch.pop() if batch and not batch[-1].id and batch[-1].source_id == prepared.reply_to else None
        await self._resent(batch)
        if said:
            await self._store([said])
        await self._set_tier(prepared.restore, pb.TIER_UNSPECIFIED)
        await self._set_tier(prepared.withdraw, pb.TIER_WITHDRAWN)

    async def reply(self, text: str, replier: str) -> chat_pb2.Replied:
        text = text.removeprefix(f"{replier}: ") if replier else text
        prepared, used = self._prepared, await self._used(text)
        repeats = {term for term in words.terms(words.split(self._query)) if len(term) > 3} & set(
            words.terms(words.split(text))
        )
        said = pb.Memory(
            drew_on=[*used, *([prepared.reply_to] if repeats else [])],
            source_id=source_id(prepared.string, prepared.reply_to, pb.ROLE_ASSISTANT, text),
            string=prepared.string,
            speaker=replier or self._anima,
            role=pb.ROLE_ASSISTANT,
            text=text,
            reply_to=prepared.reply_to,
        )
        (receipt,) = await self._store([said], return_memories=True)
        if receipt.memory.tier == pb.TIER_WITHDRAWN:
            await self._set_tier([receipt.id], pb.TIER_UNSPECIFIED)
        await self._set_tier([id for id in prepared.replaced if id != receipt.id], pb.TIER_WITHDRAWN)
        return chat_pb2.Replied(text=text, id=receipt.memory.id, used=used)

    async def _used(self, reply: str) -> list[str]:
        request = recall_pb2.ReportReplyRequest(anima=self._anima, person=self._person, query=self._query, reply=reply)
        request.shown.extend(item.id for item in self._prepared.context.items if item.pool in SHOWN)
        with suppress(Unavailable):  # The reply matters more.
            return list((await self._line.call_async(request)).used) if request.shown else []
        return []

    async def _resent(self, turns: list[pb.Memory]) -> None:
        for turn, receipt in zip(turns, await self._store(turns, resent=True) if turns else (), strict=True):
            if turn.id and receipt.outcome == ingest.OUTCOME_DIFFERS:
                await self._change(ingest.EditRequest(anima=self._anima, id=turn.id, memory=turn, fields=["text"]))

    async def _store(self, turns: list[pb.Memory], **options: Any) -> Sequence[ingest.Receipt]:
        request = ingest.StoreRequest(anima=self._anima, person=self._person, memories=turns, tolerant=True, **options)
        for memory in request.memories:
            memory.provenance = PROVENANCE
        receipts: Sequence[ingest.Receipt] = (await self._line.call_async(request)).receipts
        return receipts

    async def _set_tier(self, ids: Sequence[str], tier: pb.Tier) -> None:
        for id in ids:
            await self._change(ingest.SetTierRequest(anima=self._anima, ids=[id], tier=tier))

    async def _change(self, request: ingest.EditRequest | ingest.SetTierRequest) -> None:
        with suppress(NotFound, Conflict):  # It has just been forgotten, or its String is no longer shared.
            await self._line.call_async(request)
