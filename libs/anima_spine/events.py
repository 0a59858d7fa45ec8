"""The log's format: event names, sealed payloads, and the signed hash chain."""

import hashlib
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf.message import DecodeError
from google.protobuf.message import Message as Proto

from anima.errors import Damaged
from anima.log.v1 import log_pb2 as log
from anima.v1.memory_pb2 import Anima, Memory
from anima.v1.setup_pb2 import Setup
from anima.v1.stirring_pb2 import Stirring
from anima_spine.sealing import seal, unseal

FORMAT = 1
UNIVERSAL = "universal"

ANIMA_CREATED = "anima.created"
ANIMA_CHANGED = "anima.changed"
ANIMA_DESTROYED = "anima.destroyed"
SETUP_CHANGED = "setup.changed"
STRING_SHARED = "string.shared"
MEMORY_STORED = "memory.stored"
MEMORY_EDITED = "memory.edited"
MEMORY_FORGOTTEN = "memory.forgotten"
MEMORIES_USED = "memories.used"
PSYCHE_STIRRED = "psyche.stirred"

PAYLOADS: dict[str, type[Proto] | None] = {
    ANIMA_CREATED: Anima,
    ANIMA_CHANGED: Anima,
    ANIMA_DESTROYED: None,
    SETUP_CHANGED: Setup,
    STRING_SHARED: log.Share,
    MEMORY_STORED: Memory,
    MEMORY_EDITED: Memory,
    MEMORY_FORGOTTEN: None,
    MEMORIES_USED: log.Reinforcement,
    PSYCHE_STIRRED: Stirring,
}
# The schema in which each event is written. When one is raised, `decode` must upcast the older ones.
SCHEMAS = dict.fromkeys(PAYLOADS, 1)
MEMORY_VERSIONS = (MEMORY_STORED, MEMORY_EDITED)


@dataclass(frozen=True, slots=True)
class Entry:
    """A commit at its place in the log. `trace` is the traceparent of the call that wrote it."""

    position: int
    body: log.CommitBody
    hash: bytes = b""
    signature: bytes = b""
    trace: str = ""


def seal_event(event: log.Event, scope: str, key: bytes, payload: bytes) -> None:
    event.sealed = seal(key, payload, _place(event, scope))


def open_event(event: log.Event, scope: str, key: bytes) -> bytes:
    return unseal(key, event.sealed, _place(event, scope))


def _place(event: log.Event, scope: str) -> str:
    return f"{scope}/{event.name}/{event.schema}/{event.id}/{event.version}"


def seal_vectors(vectors: log.Vectors, key_id: int, key: bytes, model: str) -> log.SealedVectors:
    return log.SealedVectors(key=key_id, sealed=seal(key, vectors.SerializeToString(), f"vectors/{model}/{key_id}"))


def open_vectors(item: log.SealedVectors, key: bytes, model: str) -> log.Vectors:
    return log.Vectors.FromString(unseal(key, item.sealed, f"vectors/{model}/{item.key}"))


def encode(body: log.CommitBody, signer: Ed25519PrivateKey) -> tuple[bytes, bytes]:
    """The signed commit, and its hash."""
    serialised = body.SerializeToString()
    digest = hashlib.sha256(serialised).digest()
    return log.Commit(body=serialised, signature=signer.sign(digest)).SerializeToString(), digest


def decode(position: int, data: bytes, trace: str = "") -> Entry:
    try:
        commit = log.Commit.FromString(data)
        body = log.CommitBody.FromString(commit.body)
    except DecodeError:
        raise Damaged(f"the log's message at position {position} is not a commit") from None
    if body.format != FORMAT or any(SCHEMAS.get(event.name) != event.schema for event in body.events[:]):
        raise Damaged(f"the commit at position {position} is damaged, or was written by a newer release of Anima")
    return Entry(position, body, hashlib.sha256(commit.body).digest(), commit.signature, trace)


def check_link(entry: Entry, previous: bytes) -> None:
    if entry.body.previous != previous:
        raise Damaged(f"the hash chain breaks at position {entry.position}: an earlier commit was changed or removed")


def check_signature(entry: Entry, signer: Ed25519PrivateKey) -> None:
    try:
        signer.public_key().verify(entry.signature, entry.hash)
    except InvalidSignature:
        raise Damaged(f"the commit at position {entry.position} is not signed by this vault") from None
