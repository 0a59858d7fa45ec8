"""Ingest's decisions: from a command and the ledger to drafts of events. Nothing here waits, or reads a clock."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message as Proto

from anima import limits
from anima.errors import Invalid, NotFound
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_ingest.ledger import Book, Held, Ledger
from anima_self.kinds import SHAPES, kind_of
from anima_spine import events, naming
from anima_spine.caller import Caller
from anima_spine.sealing import keyed_hash

M = TypeVar("M", bound=Proto)
CHAT = "chat"
NO_SUCH_MEMORY = "there is no memory with that id"
_NOT_GIVEN = ("file_bytes", "near_duplicate_of", "event_date", "valid_until", "universal", "level")
_DOMAINS = {pb.KIND_MESSAGE: log.DOMAIN_TRANSCRIPTS, pb.KIND_SELF_KNOWLEDGE: log.DOMAIN_SELF}


class Draft(NamedTuple):
    """An event that still lacks its key, and the payload to seal under it."""

    event: log.Event
    payload: Proto | None = None


@dataclass(frozen=True)
class Writing:
    """Who writes into which scope, and when. `key` gives a loaded record key."""

    ledger: Ledger
    scope: str
    hashing_keys: Mapping[str, bytes]
    caller: Caller
    person: str
    now: datetime
    key: Callable[[int], bytes | None]
    new_id: Callable[[], str]

    @property
    def hashing_key(self) -> bytes:
        return self.hashing_keys[self.scope]

    @cached_property
    def person_hash(self) -> bytes:
        return naming.person(self.hashing_key, self.person)

    @cached_property
    def book(self) -> Book:
        return self.ledger.books[self.scope]

    def source_hashes(self, memory: pb.Memory) -> list[bytes]:
        own = naming.sources(self.hashing_key, self.person)(memory.source_id)
        return [own, shared_source(self.hashing_key, self.person, memory)] if memory.string else [own]

    def earlier(self, memory: pb.Memory) -> Held | None:
        return next(filter(None, map(self.book.source, self.source_hashes(memory))), None)


def shared_source(hashing_key: bytes, person: str, memory: pb.Memory) -> bytes:
    return naming.shared_sources(hashing_key, person, memory.string)(memory.source_id)


def wording(hashing_key: bytes, person: str, memory: pb.Memory) -> bytes:
    return keyed_hash(hashing_key, "wording", person, str(memory.role), *memory.text.split())


def check_batch(writing: Writing, id: str) -> None:
    if id and changeable(writing, id).forgotten:
        raise NotFound("that import or run has been undone")


def completed(writing: Writing, given: pb.Memory, batch_id: str = "") -> pb.Memory:
    if given.HasField("entry"):
        raise Invalid("a record of the self is written with Put")
    memory = copied(given)
    memory.DiscardUnknownFields()
    for field in _NOT_GIVEN:
        memory.ClearField(field)
    memory.id, memory.version, memory.batch_id, memory.person = writing.new_id(), 1, batch_id, writing.person
    if not given.source_id:
        memory.source_id = memory.id
    if writing.scope == events.UNIVERSAL:
        memory.universal = True
    if given.sources or given.HasField("claim"):
        memory.level = level_above(writing, given)
    if given.drew_on:
        memory.drew_on[:] = _drawn_on(writing, given.drew_on)
    fill_defaults(memory, writing.now)
    if memory.kind == pb.KIND_SELF_KNOWLEDGE:
        guard_self(writing.caller, log.DOMAIN_SELF)
    return memory


def _drawn_on(writing: Writing, names: Sequence[str]) -> list[str]:
    """Each is an id or a source id. One that names nothing is left out."""
    limits.check_length(len(names), limits.SOURCES, "the list of what it drew on", "ids")
    universal = writing.ledger.books[events.UNIVERSAL]
    found = (
        owned(writing.book, writing.hashing_key, writing.person, name)
        or owned(universal, writing.hashing_keys.get(events.UNIVERSAL, b""), writing.person, name)
        or writing.earlier(pb.Memory(source_id=name))
        for name in names
    )
    return [held.id for held in found if held and not held.forgotten]


def copied(message: M) -> M:
    copy = type(message)()
    copy.CopyFrom(message)
    return copy


def level_above(writing: Writing, memory: pb.Memory, fresh: frozenset[str] = frozenset()) -> int:
    """Also checks all that it was made from. `fresh` has the ids of records in the same commit."""
    if memory.HasField("claim"):
        writing.caller.require_owner("write what Cortex derives")
    held = writing.book.memories
    for id in {*memory.sources, *memory.claim.inputs} - fresh:
        if id not in held or held[id].forgotten or held[id].person != writing.person_hash:
            raise NotFound("a source is not a memory of this Anima and person, or has been forgotten")
    return max((held[source].level + 1 for source in memory.sources), default=0)


def fill_defaults(memory: pb.Memory, now: datetime) -> None:
    """Of a memory that has been checked."""
    memory.kind = memory.kind or (pb.KIND_MESSAGE if memory.role else pb.KIND_GENERAL)
    memory.importance = memory.importance or 3
    memory.at = (datetime.fromisoformat(at) if (at := memory.at) else now).isoformat()


def domain_of(memory: pb.Memory) -> log.Domain:
    if shape := SHAPES.get(kind_of(memory)):
        return log.DOMAIN_PERSONA if shape.common else log.DOMAIN_SELF if shape.owner_only else log.DOMAIN_MEMORIES
    return _DOMAINS.get(memory.kind, log.DOMAIN_MEMORIES)


def guard_self(caller: Caller, domain: int) -> None:
    if domain in (log.DOMAIN_SELF, log.DOMAIN_PERSONA):
        caller.require_owner("write an Anima's self-knowledge")


def version(person_hash: bytes, memory: pb.Memory, sources: Sequence[bytes], holders: Sequence[str] = ()) -> Draft:
    event, number = log.Event(), memory.version
    event.name = events.MEMORY_STORED if number == 1 else events.MEMORY_EDITED
    event.id, event.version, event.domain, event.person = memory.id, number, domain_of(memory), person_hash
    event.level, event.batch_id = memory.level, memory.batch_id
    event.source_hashes.extend(sources)
    if holders:
        event.holders.extend(holders)
    if memory.HasField("claim"):
        event.derived_from.extend(dict.fromkeys([*memory.sources, *memory.claim.inputs]))
        event.regenerable = not memory.claim.corrected
    elif memory.sources or memory.drew_on:
        event.derived_from.extend([*memory.sources, *memory.drew_on])
    return Draft(event, memory)


def owned(book: Book, hashing_key: bytes, person: str, id: str) -> Held | None:
    held = book.memories.get(id)
    return held if held and held.person == naming.person(hashing_key, person) else None


def changeable(writing: Writing, id: str) -> Held:
    """To a client key, another person's memory does not exist."""
    mine = owned(writing.book, writing.hashing_key, writing.person, id)
    held = writing.book.memories.get(id) if writing.caller.owner else mine
    if held is None or held.stirring:
        raise NotFound(NO_SUCH_MEMORY)
    if writing.scope == events.UNIVERSAL:
        writing.caller.require_owner("change a universal memory")
    guard_self(writing.caller, held.domain)
    return held


def require_reach(caller: Caller, memory: pb.Memory) -> None:
    if caller.traits.string not in ("", memory.string):
        raise NotFound(NO_SUCH_MEMORY)
