"""Reads a whole Core before anything rests on it."""

from dataclasses import dataclass, field

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf.message import DecodeError

from anima import limits
from anima.errors import Damaged, Invalid
from anima.log.v1 import core_pb2 as core
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima.v1.stirring_pb2 import Stirring
from anima_core import contents
from anima_core.sections import Reader
from anima_spine import events
from anima_spine.sealing import BLOCK_KEYS, DESTROYED, KEY_BYTES, slot

OLDER_KEYS = "the keys file is older than the log; use the one that was written with it, or a later one"

_RANGES = {
    "kind": (pb.KIND_MESSAGE, pb.KIND_FLEETING),
    "tier": (0, pb.TIER_WITHDRAWN),
    "role": (0, pb.ROLE_ASSISTANT),
    "importance": (0, 5),
}


@dataclass
class Checked:
    reader: Reader
    keyset: core.Keyset
    manifest: core.Manifest = field(default_factory=core.Manifest)
    # By scope: the hashes of its commits, in order.
    chains: dict[str, list[bytes]] = field(default_factory=dict)


def check(reader: Reader, keyset: core.Keyset) -> Checked:
    found = Checked(reader, keyset)
    unwrapped = contents.unwrapped(keyset, reader.blocks(keyset.archive))
    blocks = {(block.scope, block.id): keys for block, _, keys in unwrapped}
    heads: dict[str, events.Entry] = {}
    for frame in reader.log(keyset.archive):
        found.manifest.MergeFrom(frame.manifest)
        for data in frame.commits.messages:
            chain = found.chains.setdefault(scope := frame.commits.subject, [])
            heads[scope] = entry = events.decode(len(chain) + 1, data)
            events.check_link(entry, chain[-1] if chain else b"")
            if entry.body.scope != scope or not scope.isalnum():
                raise Damaged("the Core has a commit of another Anima")
            for event in entry.body.events[:]:
                if event.key and (scope, event.key // BLOCK_KEYS) not in blocks:
                    raise Damaged(OLDER_KEYS)
                key = blocks[scope, event.key // BLOCK_KEYS][slot(event.key)] if event.key else b""
                try:
                    _check_event(event, scope, key, found.manifest if not chain else None)
                except (Invalid, DecodeError) as error:
                    raise Damaged(f"the Core's commit {entry.position} has an unsound {event.name}: {error}") from None
            chain.append(entry.hash)
    if heads.keys() - {events.UNIVERSAL} != {found.manifest.anima_id}:
        raise Damaged("the Core holds no Anima")
    if reader.commits_covered(keyset.archive) < len(found.chains[found.manifest.anima_id]):
        raise Damaged(OLDER_KEYS)
    keys = contents.domain_keys(keyset)
    for scope, head in heads.items():
        signing_key = keys.get((scope, "signing"), bytes(KEY_BYTES))
        events.check_signature(head, Ed25519PrivateKey.from_private_bytes(signing_key))
    limits.check_name(found.manifest.name, "the Anima's name")
    return found


def _check_event(event: log.Event, scope: str, key: bytes, opening: core.Manifest | None) -> None:
    """Whoever made the Core can sign anything, and the log is for good: what would halt its readers must not enter.

    `opening` is given for a scope's first commit.
    """
    if (event.name == events.ANIMA_CREATED) != (opening is not None and scope != events.UNIVERSAL):
        raise Invalid("an Anima's log begins with its creation, and nothing else does")
    if event.name == events.ANIMA_DESTROYED:
        raise Invalid("an Anima that was destroyed has no Core")
    if bool(key) != bool(kind := events.PAYLOADS[event.name]):
        raise Invalid("it lacks its key, or has one for nothing")
    if not kind or (key == DESTROYED and kind is not pb.Anima):
        return
    payload = kind.FromString(events.open_event(event, scope, key))
    if isinstance(payload, pb.Anima):
        limits.check_name(payload.name, "the name")
        limits.check_zone(payload.policy.time_zone)
        if payload.id != scope or (opening and payload.name != opening.name):
            raise Invalid("it is of another Anima")
    elif isinstance(payload, Stirring) and payload.WhichOneof("what") in ("heard", "dreamed") and not payload.sources:
        raise Invalid("it is of no memory")
    elif isinstance(payload, pb.Memory):
        for name, (low, high) in _RANGES.items():
            limits.check_range(getattr(payload, name), low, high, name)
        limits.parse_time(payload.at, "at")
        if payload.entry.expires_at:
            limits.parse_time(payload.entry.expires_at, "expires_at")
        if payload.id != event.id or payload.universal != (scope == events.UNIVERSAL):
            raise Invalid("it is of another memory")
