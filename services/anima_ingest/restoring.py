"""Takes a Core into the log, as it is: the same commits, keys and signatures."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import TypeVar

from anima.errors import Conflict
from anima.keys.v1 import keys_pb2
from anima.log.v1 import core_pb2 as core
from anima.log.v1 import log_pb2 as log
from anima_core.checking import Checked
from anima_ingest import forgetting
from anima_ingest.journal import Journal
from anima_ingest.ledger import Book
from anima_spine import tasks
from anima_spine.bus import TOGETHER
from anima_spine.events import UNIVERSAL

T = TypeVar("T")
GATHERED_VECTORS = 128


async def restore(journal: Journal, found: Checked, actor: str) -> bool:
    """Returns whether the universal records were left out. Each step may be done again after a crash."""
    id, head = found.manifest.anima_id, found.chains[found.manifest.anima_id][-1]
    _admit(journal, found)
    scopes = [id, UNIVERSAL] if _takes_universal(journal, found) else [id]
    for scope in scopes:
        await _install_keys(journal, found, scope)
    await journal.begin_restore(id, head)
    await _copy(journal, found, scopes)
    for scope in scopes:
        await _bury_keyless(journal, scope, actor)
    if replies := _of_the_forgotten(journal.ledger.books[id], journal.ledger.books[UNIVERSAL]):
        await journal.forget(id, replies, actor, restoring=True)
    await journal.end_restore(id)
    await journal.sweep_files()
    theirs = found.chains.get(UNIVERSAL)
    return bool(theirs and UNIVERSAL not in scopes and theirs[-1] != journal.ledger.books[UNIVERSAL].hash)


def _admit(journal: Journal, found: Checked) -> None:
    id, name, ledger = found.manifest.anima_id, found.manifest.name, journal.ledger
    if ledger.books[id].hash and journal.restoring.get(id) != found.chains[id][-1]:
        if id in journal.restoring:
            raise Conflict(f"the restore of {name} was begun with another Core; finish it with that one")
        raise Conflict(f"{name} is already here, or was destroyed here; restore into another installation")
    if any(anima.name.casefold() == name.casefold() and anima.id != id for anima in ledger.animas.values()):
        raise Conflict(f"there is already an Anima named {name!r}, and a restore overwrites nothing")


def _takes_universal(journal: Journal, found: Checked) -> bool:
    """Only where there are none, but for those that this restore has brought already."""
    here, theirs = journal.ledger.books[UNIVERSAL].hash, found.chains.get(UNIVERSAL, [])
    return bool(theirs) and (not here or (found.manifest.anima_id in journal.restoring and here in theirs))


async def _install_keys(journal: Journal, found: Checked, scope: str) -> None:
    keys = [key for key in found.keyset.keys if key.scope == scope]
    blocks = await asyncio.to_thread(
        lambda: [it for it in found.reader.blocks(found.keyset.archive) if it.scope == scope]
    )
    await journal.keyring.install(scope, keys_pb2.InstallRequest(keys=keys, blocks=blocks))


def _commits_here(chain: Sequence[bytes], head: bytes) -> int:
    """A head that is not in the chain is of the tombstones that follow it."""
    return 0 if not head else chain.index(head) + 1 if head in chain else len(chain)


async def _copy(journal: Journal, found: Checked, scopes: list[str]) -> None:
    skipping = {scope: _commits_here(found.chains[scope], journal.ledger.books[scope].hash) for scope in scopes}
    files, turns = set[str](), tasks.Turns()
    for frame in found.reader.log(found.keyset.archive):
        if (scope := frame.commits.subject) in scopes:
            for commits in _together(frame.commits.messages[skipping[scope] :]):
                await journal.adopt(scope, commits)
            skipping[scope] = max(skipping[scope] - len(frame.commits.messages), 0)
        elif (subject := frame.file.subject).partition(".")[0] in scopes:
            if subject not in files:
                files.add(subject)
                await journal.bus.files.purge(subject)
            for data in frame.file.messages:
                await journal.bus.files.append(subject, data)
        elif frame.vectors.subject.rpartition(".")[2] in scopes:
            await _copy_vectors(journal, frame.vectors)
        await turns.take()


def _together(items: Sequence[T], most: int = TOGETHER) -> Iterator[Sequence[T]]:
    return (items[start : start + most] for start in range(0, len(items), most))


async def _copy_vectors(journal: Journal, run: core.Run) -> None:
    """Those of single messages are gathered, and so are read faster ever after."""
    batches = list(map(log.VectorBatch.FromString, run.messages))
    gathered = [
        log.VectorBatch(position=journal.ledger.position, model=batches[0].model, items=items).SerializeToString()
        for items in _together([item for batch in batches for item in batch.items], GATHERED_VECTORS)
    ]
    for messages in _together(gathered):
        await journal.bus.vectors.append(run.subject, *messages)


async def _bury_keyless(journal: Journal, scope: str, actor: str) -> None:
    """The keys are newer than the log, and lack those of what was forgotten in between."""
    book = journal.ledger.books[scope]
    keys = {held.id: held.versions[-1][0] for held in book.memories.values() if not held.forgotten}
    await journal.keyring.load(keys.values())
    gone = [id for id, key in keys.items() if not journal.keyring.key(key)]
    await journal.commit_each(scope, forgetting.bury(book, gone), actor, restoring=True)


def _of_the_forgotten(book: Book, universal: Book) -> list[str]:
    """The replies that used a universal memory which has been forgotten here."""
    gone = (id for id, held in universal.memories.items() if held.forgotten and not held.released)
    return [reply for id in gone for reply in book.derivatives.get(id, ())]
