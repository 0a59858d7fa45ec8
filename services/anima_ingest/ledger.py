"""Ingest's state: the fold of the log, holding only what decisions need and no memory's text."""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima.v1.setup_pb2 import Setup
from anima_spine import events
from anima_spine.events import Entry

Open = Callable[[log.Event, str], bytes | None]
_OF_RECORDS = frozenset((*events.MEMORY_VERSIONS, events.MEMORY_FORGOTTEN, events.PSYCHE_STIRRED))


@dataclass(slots=True)
class Held:
    """A memory. `versions` has each version's key id and fingerprint; `position` is where the latest lies."""

    id: str
    person: bytes
    holders: tuple[str, ...]
    # The key that has written every version, if one has.
    author: str = ""
    domain: int = 0
    version: int = 0
    position: int = 0
    versions: tuple[tuple[int, bytes], ...] = ()
    forgotten: bool = False
    # Its source id is free again.
    released: bool = False
    regenerable: bool = False
    level: int = 0
    # It is one of psyche's records, which are forgotten as memories are, and are otherwise none.
    stirring: bool = False

    @property
    def progress(self) -> tuple[bool, int]:
        """Among the copies of a shared memory, the greatest is the truth."""
        return self.forgotten, 0 if self.forgotten else self.version


@dataclass
class Book:
    """One scope: an Anima, or the universal records."""

    position: int = 0
    hash: bytes = b""
    anima_version: int = 0
    used_through_ns: int = 0
    setup: Setup = field(default_factory=Setup)
    setup_key: int = 0
    # By the id of an import or a run: what it made; and what it changed, with the position of the version before.
    made: defaultdict[str, list[Held]] = field(default_factory=lambda: defaultdict(list))
    changed: defaultdict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    memories: dict[str, Held] = field(default_factory=dict)
    sources: dict[bytes, Held] = field(default_factory=dict)
    # Whether any turn has been forgotten by its wording.
    marked: bool = False
    # One copy of each person's hash.
    people: dict[bytes, bytes] = field(default_factory=dict)
    derivatives: defaultdict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    # By person and String name: the Animas that hear it.
    shares: dict[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)

    def source(self, hashed: bytes) -> Held | None:
        held = self.sources.get(hashed)
        return None if held is None or held.released else held

    def outdated_by(self, *ids: str) -> list[Held]:
        """What Cortex made from these, and from that in turn."""
        found: dict[str, Held] = {}
        waiting = [child for id in ids for child in self.derivatives.get(id, ())]
        while waiting:
            if (held := self.memories[waiting.pop()]).regenerable and held.id not in found and held.id not in ids:
                found[held.id] = held
                waiting += self.derivatives.get(held.id, ())
        return list(found.values())

    def with_derivatives(self, *ids: str, sparing_replies: bool = False) -> list[Held]:
        found, waiting = {}, list(ids)
        while waiting:
            if (current := waiting.pop()) not in found:
                found[current] = self.memories[current]
                children = (self.memories[id] for id in self.derivatives.get(current, ()))
                waiting += [
                    it.id
                    for it in children
                    if it.stirring or not (sparing_replies and it.domain == log.DOMAIN_TRANSCRIPTS)
                ]
        return [held for held in found.values() if not held.forgotten]


@dataclass
class Ledger:
    position: int = 0
    animas: dict[str, pb.Anima] = field(default_factory=dict)
    books: defaultdict[str, Book] = field(default_factory=lambda: defaultdict(Book))
    # What a crash between two steps would leave undone: keys to destroy, and shared copies to compare.
    doomed_keys: list[int] = field(default_factory=list)
    doomed_scopes: list[str] = field(default_factory=list)
    shared: dict[tuple[str, str], None] = field(default_factory=dict)

    def evolve(self, entry: Entry, open: Open) -> None:
        scope, actor = entry.body.scope, sys.intern(entry.body.actor)
        book = self.books[scope]
        events.check_link(entry, book.hash)
        for event in entry.body.events[:]:
            if (name := event.name) in _OF_RECORDS:
                self._evolve_record(book, name, event, entry, actor)
            else:
                self._evolve_scope(scope, event, open(event, scope) or b"")
        book.position, book.hash = entry.position, entry.hash
        self.position = max(self.position, entry.position)

    def _evolve_scope(self, scope: str, event: log.Event, payload: bytes) -> None:
        book = self.books[scope]
        if event.name in (events.ANIMA_CREATED, events.ANIMA_CHANGED):
            self.animas[scope], book.anima_version = pb.Anima.FromString(payload), event.version
        elif event.name == events.ANIMA_DESTROYED:
            del self.animas[scope]
            book.setup, book.shares = Setup(), {}
            self.doomed_scopes.append(scope)
        elif event.name == events.SETUP_CHANGED:
            if book.setup_key:
                self.doomed_keys.append(book.setup_key)
            book.setup, book.setup_key = Setup.FromString(payload), event.key
        elif event.name == events.STRING_SHARED:
            share = log.Share.FromString(payload)
            book.shares[share.person, share.string] = tuple(share.animas)
        elif event.name == events.MEMORIES_USED:
            book.used_through_ns = log.Reinforcement.FromString(payload).through_ns

    def _evolve_record(self, book: Book, name: str, event: log.Event, entry: Entry, actor: str) -> None:
        """Slices are taken since they are read faster than a repeated field is iterated."""
        id, batch_id = event.id, event.batch_id
        if (held := book.memories.get(id)) is None:
            held = book.memories[id] = Held(
                id, book.people.setdefault(event.person, event.person), tuple(event.holders[:])
            )
            held.stirring, held.author = name == events.PSYCHE_STIRRED, actor
            if batch_id:
                book.made[batch_id].append(held)
        else:
            held.author = actor if actor == held.author else ""
            if batch_id:
                book.changed[batch_id].setdefault(id, held.position)
        for source in event.source_hashes[:]:
            book.sources[source] = held
        for parent in event.derived_from[:]:
            book.derivatives[parent][id] = None
        if name == events.MEMORY_FORGOTTEN:
            book.marked |= bool(event.source_hashes)
            self.doomed_keys += [key for key, _ in held.versions]
            held.forgotten, held.released, held.versions, held.regenerable = True, event.releases, (), False
        else:
            held.domain, held.version, held.position = event.domain, event.version, entry.position
            held.regenerable, held.level = event.regenerable, event.level
            held.versions += ((event.key, event.fingerprint),)
        if held.holders:
            self.shared[entry.body.scope, id] = None

    def compare_copies(self, scope: str) -> None:
        """Has all that a scope shares compared again, in both directions."""
        for held in self.books[scope].memories.values():
            for other in held.holders:
                if held.id in self.books[other].memories:
                    self.shared[other, held.id] = None

    def audience(self, scope: str, person: str, string: str) -> tuple[str, ...]:
        """The Animas that hear a String, if it is shared. Each must agree, so a change cut short shares less."""
        animas = self.books[scope].shares.get((person, string), ())
        agreed = tuple(other for other in animas if self.books[other].shares.get((person, string)) == animas)
        return agreed if len(agreed) > 1 else ()


def keys_needed(entry: Entry) -> list[int]:
    return [event.key for event in entry.body.events[:] if event.name not in _OF_RECORDS]
