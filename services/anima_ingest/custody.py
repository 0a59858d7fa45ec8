"""The gRPC methods that forget, destroy and restore."""

import asyncio
import secrets
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import IO, Any

from anima import limits, signing
from anima.errors import Invalid
from anima.log.v1 import log_pb2 as log
from anima.v1 import custody_pb2 as api
from anima.v1 import memory_pb2 as pb
from anima_core import checking, sections
from anima_ingest import changes, decide, restoring
from anima_ingest.commands import Edge, changing, command, obeyed
from anima_ingest.journal import Journal
from anima_spine import events, tasks
from anima_spine.caller import Caller
from anima_spine.control import Question


async def receipt(journal: Journal, anima_id: str, said: dict[str, Any]) -> str:
    made = {"format": signing.RECEIPT, "anima_id": anima_id, "head": journal.ledger.books[anima_id].hash.hex(), **said}
    return signing.signed((await journal.keyring.scope(anima_id)).signer, made, datetime.now(UTC))


async def forget(
    journal: Journal, anima: pb.Anima, ids: Sequence[str], caller: Caller, *, dry_run: bool = False
) -> list[str]:
    """Returns the ids of the memories that go, those that were named first. All is checked before any goes."""
    named, books = set(ids), journal.ledger.books
    universal = [id for id in ids if id in books[events.UNIVERSAL].memories]
    own = [id for id in ids if id not in books[events.UNIVERSAL].memories]
    for some in filter(None, (universal, own)):
        await _check(journal, await changing(journal, anima, some[0], caller), some)
    used = [held.id for held in books[events.UNIVERSAL].with_derivatives(*universal)]
    whole = sorted(journal.ledger.animas.keys() - journal.restoring.keys()) if used else []
    # Replies go before the universal memory that they used, so that a forget that is cut short can be asked for again.
    roots = {scope: [reply for id in used for reply in books[scope].derivatives.get(id, ())] for scope in whole}
    roots |= {anima.id: [*own, *roots.get(anima.id, ())], events.UNIVERSAL: universal}
    doomed = [held for scope in (events.UNIVERSAL, anima.id) for held in books[scope].with_derivatives(*roots[scope])]
    gone = [held.id for held in sorted(doomed, key=lambda held: held.position) if not held.stirring]
    for scope, some in () if dry_run else roots.items():
        if some:
            await journal.forget(scope, some, caller.id)
            await journal.sweep_files()
    return sorted(gone, key=lambda id: id not in named)


async def _check(journal: Journal, writing: decide.Writing, ids: list[str]) -> None:
    """That the caller may change each, and reaches it."""
    found, turns = [decide.changeable(writing, id) for id in ids], tasks.Turns()
    for held in sorted(found, key=lambda held: held.position) if writing.caller.traits.string else ():
        if not held.forgotten:
            decide.require_reach(writing.caller, await journal.current(writing.scope, held))
        await turns.take()


class CustodyApi(Edge):
    # A Core is encrypted, so it may lie in a temporary file.
    _upload: tuple[str, IO[bytes]] | None = None

    @obeyed
    @command
    async def forget_all(
        self, journal: Journal, request: api.ForgetAllRequest, caller: Caller
    ) -> api.ForgetAllResponse:
        anima = caller.anima(request.anima, journal.ledger.animas)
        ids = await forget(journal, anima, request.ids, caller, dry_run=request.dry_run)
        signed = "" if request.dry_run else await receipt(journal, anima.id, {"forgotten": ids})
        return api.ForgetAllResponse(ids=ids, receipt_json=signed)

    @obeyed
    @command
    async def destroy(self, journal: Journal, request: api.DestroyRequest, caller: Caller) -> api.DestroyResponse:
        caller.require_owner("destroy an Anima")
        limits.check_name(request.anima, "the Anima's name")
        id = caller.anima(request.anima, journal.ledger.animas).id
        held = [each for each in journal.ledger.books[id].memories.values() if not each.forgotten]
        ended = decide.Draft(log.Event(name=events.ANIMA_DESTROYED, id=id, version=1))
        drafts = [ended, *(changes.tombstone(each, releases=False) for each in held)]
        await journal.commit_each(id, drafts, caller.id, restoring=True)
        await journal.sweep_files()
        return api.DestroyResponse(receipt_json=await receipt(journal, id, {"destroyed": True}))

    async def upload(self, request: api.UploadRequest, caller: Caller) -> api.UploadResponse:
        caller.require_owner("restore a Core")
        token = request.token or secrets.token_hex(12)
        if not request.token:
            if self._upload:
                self._upload[1].close()
            self._upload = token, tempfile.TemporaryFile()  # noqa: SIM115
        file = self._uploaded(token)
        limits.check_length(file.tell() + len(request.data), limits.CORE_BYTES, "the Core", "bytes")
        await asyncio.to_thread(file.write, request.data)
        return api.UploadResponse(token=token)

    async def restore(self, request: api.RestoreRequest, caller: Caller) -> api.RestoreResponse:
        """It goes on if the caller hangs up."""
        caller.require_owner("restore a Core")
        file, self._upload = self._uploaded(request.token), None
        return await asyncio.shield(self._restore(file, request.passphrase, caller))

    async def _restore(self, file: IO[bytes], passphrase: str, caller: Caller) -> api.RestoreResponse:
        with file:
            reader = await asyncio.to_thread(sections.Reader, file)
            found = await asyncio.to_thread(lambda: checking.check(reader, reader.keyset(passphrase)))
            journal, id = await self.runner.session(), found.manifest.anima_id
            left = await journal.transact(lambda: restoring.restore(journal, found, caller.id))
        await self.control.ask("ghost", Question(verb="replay"))  # It reads the vectors only when it starts.
        fingerprint = signing.fingerprint_of((await journal.keyring.scope(id)).signer)
        anima, position = journal.ledger.animas[id], journal.ledger.position
        return api.RestoreResponse(anima=anima, fingerprint=fingerprint, universal_left=left, position=position)

    def _uploaded(self, token: str) -> IO[bytes]:
        if self._upload is None or self._upload[0] != token:
            raise Invalid("that upload is over, or another has taken its place")
        return self._upload[1]
