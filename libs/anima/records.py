"""What the client takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Kind = Literal[
    "message",
    "fact",
    "self-knowledge",
    "preference",
    "event",
    "decision",
    "insight",
    "lesson",
    "emotional",
    "general",
    "fleeting",
]
Role = Literal["user", "assistant"]
Tier = Literal["active", "promoted", "archived", "withdrawn"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """One turn of a conversation. `at` needs a UTC offset; `reply_to` is another message's `source_id`."""

    source_id: str
    string: str
    speaker: str
    role: Role
    text: str
    at: datetime | None = None
    reply_to: str = ""
    importance: int = 3
    emotional_weight: float = 0.0
    tags: Sequence[str] = ()
    provenance: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    id: str
    speaker: str
    role: Role | None
    at: datetime
    quote: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Derivation:
    """What Cortex made a record from. proto/anima/v1/memory.proto describes it, as Claim."""

    form: str
    citations: tuple[Citation, ...]
    inputs: tuple[str, ...]
    rivals: tuple[str, ...]
    labels: tuple[str, ...]
    corrected: bool
    imported: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    id: str
    version: int
    source_id: str
    text: str
    kind: Kind
    importance: int
    emotional_weight: float
    tags: tuple[str, ...]
    at: datetime
    string: str
    speaker: str
    role: Role | None
    reply_to: str
    provenance: str
    sources: tuple[str, ...]
    level: int
    metadata: dict[str, Any]
    person: str
    universal: bool
    near_duplicate_of: str
    event_date: str
    tier: Tier
    batch_id: str
    # For a file, its size. It is 0 otherwise.
    file_bytes: int
    derivation: Derivation | None
    valid_until: datetime | None
    drew_on: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit(Memory):
    score: float
    why: tuple[str, ...]


class Hits(list[Hit]):
    """Best first. `degraded` says what the search could not use."""

    degraded: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class ContextItem:
    id: str
    source_id: str
    text: str
    pool: str
    speaker: str
    at: datetime
    tokens: int
    excerpt: bool
    score: float
    why: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Signal:
    name: str
    value: float
    share: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    id: str
    text: str
    score: float
    admitted: bool
    verdict: str
    signals: list[Signal]


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """`text` goes into the prompt. `degraded` is empty when all is well."""

    text: str
    items: list[ContextItem]
    tokens: int
    budget: int
    degraded: list[str]
    mode: str
    query: str
    candidates: list[Candidate]


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    id: str
    type: str
    label: str
    aliases: tuple[str, ...]
    at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Edge:
    source: str
    target: str
    type: str
    weight: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Graph:
    """A neighbourhood's centre is its first node."""

    nodes: list[Node]
    edges: list[Edge]
    truncated: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Observed:
    """`ids` has one for each message, in order. The rest are counts."""

    ids: list[str]
    stored: int
    repeats: int
    forgotten: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    memory: bool
    budget: int
    max_budget: int
    time_zone: str
    fleeting_days: float


@dataclass(frozen=True, slots=True, kw_only=True)
class StringSummary:
    name: str
    animas: tuple[str, ...]
    humans: tuple[str, ...]
    memories: int
    last_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    position: int
    at: datetime
    name: str
    id: str
    version: int
    actor: str


@dataclass(frozen=True, slots=True, kw_only=True)
class KeyTraits:
    """What a client key is for. proto/anima/v1/vault.proto describes each."""

    fiction: bool = False
    own_persona: bool = False
    front_end: bool = False
    own_user: str = ""
    string: str = ""
    mine: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Key:
    """`secret` is filled only when the key has just been made."""

    id: str
    label: str
    owner: bool
    anima_id: str
    person: str
    created_at: datetime
    traits: KeyTraits
    secret: str = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class ServiceStatus:
    name: str
    state: str
    detail: str
    position: int
    backlog: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    state: str
    services: list[ServiceStatus]
    position: int
    installation_id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Replayed:
    digest_before: str
    digest_after: str
    written_meanwhile: bool
    position: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Verified:
    commits: int
    events: int
    heads: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    processor: str
    kept: int
    refused: int
    calls: int
    left: int
    trouble: str
    skipped: bool
