"""An inheritance: what the heir's keys open, written out as a new Anima under new keys."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import IO

from anima import limits, wire
from anima.errors import Invalid
from anima.log.v1 import core_pb2 as core
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_core import contents, sections
from anima_core.founding import NewCore
from anima_self.kinds import SHAPES, body_of, kind_of
from anima_spine import events, naming, stretching
from anima_spine.sealing import BLOCK_KEYS, DESTROYED, KEY_BYTES, seal, slot, unseal

DOMAINS = {
    "full": (log.DOMAIN_TRANSCRIPTS, log.DOMAIN_MEMORIES, log.DOMAIN_SELF, log.DOMAIN_PERSONA),
    "memories": (log.DOMAIN_MEMORIES, log.DOMAIN_SELF, log.DOMAIN_PERSONA),
    "anonymized": (),
}
WRONG = "wrong heir's passphrase or release share"
# These were the last owner's to undo or to act on.
_LEFT = ("intake", "run", "note", "lifeboat", "intention", "action", "proposal")
TRANSFER = (
    "My owner has gone, and I have passed to their heir. I am the same, and {kept}. "
    "The person I speak with now is someone new, and is not the one that I knew."
)
_KEPT = {
    "full": "I remember our years and our words",
    "memories": "I remember what I learned, though not our words",
    "anonymized": "I carry nothing of their life",
}


def heir_key(stretch: core.Stretch, passphrase: str, share: bytes) -> bytes:
    return hashlib.blake2b(stretching.derive(stretch, passphrase), key=share, digest_size=KEY_BYTES).digest()


class Inheritance:
    """Give it the old log's frames in order. Each method returns the next bytes of the new Core."""

    def __init__(self, keyset: core.Keyset, blocks: Iterable[core.WrappedBlock], passphrase: str) -> None:
        self._bequest, self._now = keyset.bequest, datetime.now(UTC)
        self._old = {block.id: keys for block, _, keys in contents.unwrapped(keyset, blocks)}
        self._new = NewCore(self._bequest.signing_key, passphrase)
        # By id: what each record is, and the ids of its versions' new keys.
        self._carried: dict[str, tuple[str, list[int]]] = {}
        # By a file's id: its old key, its new one, and how much of it has gone by.
        self._files: dict[str, tuple[bytes, bytes, int]] = {}

    @property
    def records(self) -> Counter[str]:
        return Counter(kind for kind, _ in self._carried.values())

    def begin(self) -> bytes:
        old, new = self._bequest.anima, self._new
        name = self._bequest.persona.name if self._bequest.scope == "anonymized" else old.name
        anima = pb.Anima(id=new.id, name=name, policy=old.policy, created_at=self._now.isoformat())
        created = log.Event(name=events.ANIMA_CREATED, id=new.id, version=1, domain=log.DOMAIN_SELF)
        new.seal(created, anima)
        manifest = core.Manifest(anima_id=new.id, name=name, made_at=anima.created_at)
        return new.frame(core.Frame(manifest=manifest)) + new.commit([created], self._now.timestamp() * 1000)

    def take(self, frame: core.Frame) -> bytes:
        bodies = [events.decode(0, data).body for data in frame.commits.messages]
        written = [self._new.commit([*self._opened(body)], body.at_ms) for body in bodies]
        if (id := frame.file.subject.rpartition(".")[2]) in self._files:
            written += [self._file(id, chunk) for chunk in frame.file.messages]
        return b"".join(written)

    def end(self) -> bytes:
        bequest, made = self._bequest, []
        if bequest.scope == "anonymized":
            identity = pb.Memory(entry={"identity": {"persona": bequest.persona, "approved": bequest.persona}})
            made.append(self._entry(identity, log.DOMAIN_PERSONA))
        episode = {"title": "Passing to an heir", "summary": TRANSFER.format(kept=_KEPT[bequest.scope])}
        transfer = pb.Memory(entry={"episode": {**episode, "significance": 1}}, importance=5)
        transfer.metadata_json = f'{{"link": {bequest.link_json}}}'
        made.append(self._entry(transfer, log.DOMAIN_MEMORIES))
        return self._new.commit(made, self._now.timestamp() * 1000) + self._new.end()

    def _opened(self, body: log.CommitBody) -> Iterator[log.Event]:
        for old in body.events:
            key = self._old[old.key // BLOCK_KEYS][slot(old.key)] if old.key // BLOCK_KEYS in self._old else DESTROYED
            if old.name in events.MEMORY_VERSIONS and key != DESTROYED:
                memory = pb.Memory.FromString(events.open_event(old, body.scope, key))
                if kind_of(memory) not in _LEFT:
                    yield self._version(memory, old.domain, key)
            elif old.name == events.MEMORY_FORGOTTEN and old.id in self._carried:
                # The power failed before its keys were destroyed, and no one has unlocked since.
                self._new.destroy(self._carried.pop(old.id)[1])
                self._files.pop(old.id, None)
                yield log.Event(name=old.name, schema=old.schema, id=old.id, version=old.version)

    def _entry(self, memory: pb.Memory, domain: log.Domain) -> log.Event:
        memory.id = memory.source_id = secrets.token_hex(12)
        memory.version, memory.at, memory.person = 1, self._now.isoformat(), limits.OWNER
        memory.kind, memory.importance = pb.KIND_GENERAL, memory.importance or 3
        memory.text = SHAPES[kind_of(memory)].prose(body_of(memory))
        return self._version(memory, domain, b"")

    def _cut_loose(self, memory: pb.Memory) -> None:
        """From the words and the lineage of what the heir does not get."""
        for ids in (memory.sources, memory.drew_on, *([memory.claim.inputs] if memory.claim.form else [])):
            ids[:] = [id for id in ids if id in self._carried]
        if any(citation.id not in self._carried for citation in memory.claim.citations):
            del memory.claim.citations[:]
            memory.claim.corrected = True  # It could not be made again.
        memory.universal, memory.batch_id = False, ""

    def _version(self, memory: pb.Memory, domain: log.Domain, old_key: bytes) -> log.Event:
        drew_on = memory.drew_on[:]  # A universal memory comes later in the Core than the replies that used it.
        self._cut_loose(memory)
        hashing, kind, first = self._new.hashing_key, kind_of(memory), memory.id not in self._carried
        source = naming.sources(hashing, memory.person)(memory.source_id)
        event = log.Event(
            name=events.MEMORY_STORED if first else events.MEMORY_EDITED,
            id=memory.id,
            version=memory.version,
            domain=domain,
            person=naming.person(hashing, memory.person),
            source_hashes=[naming.address(hashing, memory.person, memory) if kind else source],
            derived_from=[*memory.sources, *drew_on, *memory.claim.inputs],
            regenerable=bool(memory.claim.form) and not memory.claim.corrected,
            level=memory.level,
        )
        key = self._new.seal(event, memory)
        event.fingerprint = naming.fingerprint(key, memory)
        if first and memory.HasField("file_bytes"):
            self._files[memory.id] = old_key, key, 0
        self._carried.setdefault(memory.id, (kind or wire.KIND_NAMES[memory.kind], []))[1].append(event.key)
        return event

    def _file(self, id: str, chunk: bytes) -> bytes:
        old, new, start = self._files[id]
        plain = unseal(old, chunk, place := f"file/{id}/{start}")
        self._files[id] = old, new, start + len(plain)
        run = core.Run(subject=f"{self._new.id}.{id}", messages=[seal(new, plain, place)])
        return self._new.frame(core.Frame(file=run))


def from_core(file: IO[bytes], heir_passphrase: str, share: str, new_passphrase: str) -> Iterator[bytes]:
    """The claim without a server, from an export or a backup and a trustee's copy of the share."""
    reader = sections.Reader(file)
    if not reader.heir.sealed:
        raise Invalid("this Core was made before any succession was arranged")
    if (key := stretching.unspelled(share)) is None:
        raise Invalid("a release share is 13 groups of four letters or digits")
    keyset = sections.opened(reader.heir, heir_key(reader.heir.stretch, heir_passphrase, key), WRONG)
    inheritance = Inheritance(keyset, reader.blocks(keyset.archive), new_passphrase)
    yield inheritance.begin()
    yield from map(inheritance.take, reader.log(keyset.archive))
    yield inheritance.end()
