"""A service's side of the vault: who callers are, and the keys of records."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass
from typing import Any

import grpc
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf.message import Message as Proto

from anima.errors import Damaged, Unavailable
from anima.keys.v1 import keys_pb2 as keys
from anima.log.v1 import log_pb2 as log
from anima.transport import Line
from anima_spine import events
from anima_spine.caller import Caller
from anima_spine.sealing import BLOCK_KEYS, DESTROYED, slot

CALL_SECONDS = 30
FETCH_BLOCKS = 256


class VaultLine:
    def __init__(self, address: str, service_key: str) -> None:
        self.line = Line(grpc.aio, address, service_key)
        self._callers: dict[str, Caller] = {}

    async def call(self, request: Proto) -> Any:
        try:
            return await self.line.call_async(request, CALL_SECONDS)
        except Unavailable as error:
            raise Unavailable(str(error) if "the vault" in str(error) else "the vault does not answer") from None

    async def identify(self, key: str) -> Caller:
        callers = self._callers  # An answer that crosses a revocation lands in the cache that was thrown away.
        if key not in callers:
            callers[key] = Caller.holding((await self.call(keys.IdentifyRequest(key=key))).info, key)
        return callers[key]

    async def attend(self) -> AsyncIterator[bool]:
        """Whether the vault is unlocked, at each announcement, until it is lost. Asking for more says "done"."""
        stream = self.line.channel.stream_stream(
            "/anima.keys.v1.KeyService/Attend", keys.AttendRequest.SerializeToString, keys.AttendResponse.FromString
        )(metadata=self.line.metadata(), wait_for_ready=True)
        try:
            while (announcement := await stream.read()) is not grpc.aio.EOF:
                self._callers = {}
                yield announcement.unlocked
                await stream.write(keys.AttendRequest())
        except (grpc.RpcError, asyncio.InvalidStateError):
            pass
        finally:
            self._callers = {}
            stream.cancel()


@dataclass(frozen=True, slots=True)
class ScopeKeys:
    hashing: bytes
    signer: Ed25519PrivateKey


class Keyring:
    """The keys that one service holds while unlocked. `load` first; the look-ups then need no call."""

    def __init__(self, vault: VaultLine) -> None:
        self._vault = vault
        self._blocks: dict[int, bytearray] = {}
        self._scopes: dict[str, ScopeKeys] = {}
        self._unused: dict[tuple[str, int], deque[tuple[int, bytes]]] = {}

    def fresh(self) -> "Keyring":
        return Keyring(self._vault)

    async def scope(self, scope: str) -> ScopeKeys:
        if scope not in self._scopes:
            found = await self._vault.call(keys.OpenScopeRequest(scope=scope))
            self._scopes[scope] = ScopeKeys(found.hashing_key, Ed25519PrivateKey.from_private_bytes(found.signing_key))
        return self._scopes[scope]

    async def load(self, key_ids: Iterable[int]) -> None:
        missing = sorted({key_id // BLOCK_KEYS for key_id in key_ids if key_id} - self._blocks.keys())
        for start in range(0, len(missing), FETCH_BLOCKS):
            self._keep((await self._vault.call(keys.FetchRequest(blocks=missing[start : start + FETCH_BLOCKS]))).blocks)

    async def load_for(self, entries: Iterable[events.Entry]) -> None:
        await self.load(event.key for entry in entries for event in entry.body.events[:])

    def key(self, key_id: int) -> bytes | None:
        """None once it is destroyed."""
        key = bytes(self._blocks[key_id // BLOCK_KEYS][slot(key_id)])
        return None if key == DESTROYED else key

    def open(self, event: log.Event, scope: str) -> bytes | None:
        """The payload, or None for a tombstone or a forgotten record."""
        key = self.key(key_id) if (key_id := event.key) else None
        return events.open_event(event, scope, key) if key else None

    def open_vectors(self, batch: log.VectorBatch, wanted: Callable[[int], bool]) -> dict[int, log.Vectors]:
        """By key. One that does not open is left out, and Ghost makes it again."""
        found, model = {}, batch.model
        for item in batch.items[:]:
            if wanted(key_id := item.key) and (key := self.key(key_id)):
                try:
                    found[key_id] = events.open_vectors(item, key, model)
                except Damaged:
                    continue
        return found

    async def take(self, scope: str, domain: log.Domain) -> tuple[int, bytes]:
        """A key that is already on disk and was never used."""
        if not (unused := self._unused.get((scope, domain))):
            block = (await self._vault.call(keys.MintRequest(scope=scope, domain=domain))).block
            self._keep([block])
            minted, ids = block.keys, range(block.id * BLOCK_KEYS, (block.id + 1) * BLOCK_KEYS)
            unused = self._unused[scope, domain] = deque([(id, minted[slot(id)]) for id in ids])
        return unused.popleft()

    def drop(self, key_ids: Iterable[int]) -> None:
        for key_id in key_ids:
            if block := self._blocks.get(key_id // BLOCK_KEYS):
                block[slot(key_id)] = DESTROYED

    async def destroy(self, key_ids: list[int]) -> None:
        await self._vault.call(keys.DestroyRequest(keys=key_ids))
        self.drop(key_ids)

    async def end(self, scope: str) -> None:
        await self._vault.call(keys.EndScopeRequest(scope=scope))
        self._blocks, self._unused = {}, {}
        self._scopes.pop(scope, None)

    async def install(self, scope: str, request: keys.InstallRequest) -> None:
        for start in range(0, len(request.blocks) or 1, FETCH_BLOCKS):
            await self._vault.call(
                keys.InstallRequest(keys=request.keys, blocks=request.blocks[start : start + FETCH_BLOCKS])
            )
        self._scopes.pop(scope, None)

    def _keep(self, blocks: Iterable[keys.Block]) -> None:
        for block in blocks:
            self._blocks.setdefault(block.id, bytearray(block.keys))
