"""The decision on a batch of memories: which are new, and which are repeats."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from anima.errors import Conflict
from anima.v1 import ingest_pb2 as api
from anima.v1 import memory_pb2 as pb
from anima_ingest import decide
from anima_ingest.decide import Draft, Writing
from anima_ingest.ledger import Held
from anima_spine import naming

PRESENT = timedelta(hours=1)
TELLING_CHARS = 12


class Batch:
    """It is looked up first, so that `keys_needed` can be loaded before it is decided."""

    def __init__(self, writing: Writing, request: api.StoreRequest) -> None:
        self._writing, self._request = writing, request
        self._own = naming.sources(writing.hashing_key, writing.person)
        self._shared = cache(partial(naming.shared_sources, writing.hashing_key, writing.person))
        self._audience = cache(partial(writing.ledger.audience, writing.scope, writing.person))
        self._looked_up = [(given, *self._look_up(given)) for given in request.memories]

    def keys_needed(self) -> Iterator[int]:
        return (key for _, _, found in self._looked_up if found for key, _ in found[0].versions)

    def decided(self) -> tuple[list[Draft], list[api.Receipt]]:
        writing, batch_id, drafts, receipts = self._writing, self._request.batch_id, [], []
        decide.check_batch(writing, batch_id)
        live = not (batch_id or self._request.resent)
        stored: dict[str, pb.Memory] = {}
        for given, hashes, found in self._looked_up:
            if twin := stored.get(given.source_id):
                receipts.append(self._repeat(twin.id, given, same=naming.content(twin) == naming.content(given)))
            elif found:
                receipts.append(self._against_earlier(found, given))
            else:
                memory = decide.completed(writing, given, batch_id)
                stored[memory.source_id] = memory
                hashes = hashes or writing.source_hashes(memory)
                drafts.append(decide.version(writing.person_hash, memory, hashes, self._holders(memory)))
                if live:
                    drafts[-1].event.presence = _is_owner_speaking(writing, memory)
                receipts.append(api.Receipt(id=memory.id, outcome=api.OUTCOME_STORED))
        return drafts, receipts

    def _look_up(self, given: pb.Memory) -> tuple[Sequence[bytes], list[Held]]:
        writing, source_id, hashes = self._writing, given.source_id, []
        if writing.caller.traits.string:
            given.string = writing.caller.within(given.string)
        if source_id:
            hashes.append(self._own(source_id))
            if string := given.string:
                hashes.append(self._shared(string)(source_id))
        again = writing.book.marked and (self._request.resent or (self._request.batch_id and _is_telling(given)))
        names = [*hashes, decide.wording(writing.hashing_key, writing.person, given)] if again else hashes
        return hashes, list(filter(None, map(writing.book.source, names)))

    def _against_earlier(self, found: list[Held], given: pb.Memory) -> api.Receipt:
        """A front end may take back its own edit, but never anyone else's."""
        held, caller = found[0], self._writing.caller
        its_own = self._request.resent and held.author == caller.id and not caller.owner
        versions = held.versions[-1:] if its_own else held.versions
        if any(naming.fingerprint(self._writing.key(key) or b"", given) == seen for key, seen in versions):
            return api.Receipt(id=held.id, outcome=api.OUTCOME_REPEAT)
        if held.forgotten or found[-1].forgotten:
            return api.Receipt(id=held.id, outcome=api.OUTCOME_FORGOTTEN)
        return self._repeat(held.id, given, same=False)

    def _repeat(self, id: str, given: pb.Memory, *, same: bool) -> api.Receipt:
        if not (same or self._request.tolerant):
            raise Conflict(
                f"source_id {given.source_id!r:.80} is already used, with other content; to change memory {id}, edit it"
            )
        return api.Receipt(id=id, outcome=api.OUTCOME_REPEAT if same else api.OUTCOME_DIFFERS)

    def _holders(self, memory: pb.Memory) -> Sequence[str]:
        """Only what is said is shared. An Anima's own notes on a String stay with it, and none gets what it has had."""
        if not (audience := self._audience(memory.string)) or memory.kind != pb.KIND_MESSAGE:
            return ()
        ledger, keys, person = self._writing.ledger, self._writing.hashing_keys, self._writing.person
        holders = [
            scope
            for scope in audience
            if ledger.animas[scope].policy.memory
            and not ledger.books[scope].source(decide.shared_source(keys[scope], person, memory))
        ]
        return holders if len(holders) > 1 else ()


def _is_telling(turn: pb.Memory) -> bool:
    """One "Thanks!" that was forgotten must not keep every other out of an import."""
    return bool(turn.role) and (len(turn.text) >= TELLING_CHARS or any(map(str.isdigit, turn.text)))


def _is_owner_speaking(writing: Writing, memory: pb.Memory) -> bool:
    theirs = memory.role == pb.ROLE_USER and writing.caller.is_owner_speaking(memory.person)
    return theirs and abs(writing.now - datetime.fromisoformat(memory.at)) < PRESENT
