"""What a valid input is. The client checks before it sends, so a bad list stores nothing; services check again."""

import json
import unicodedata
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from anima.errors import Invalid
from anima.v1 import memory_pb2 as pb

OWNER = "owner"
# The tag of a journal entry, and the String that chat keeps them in.
JOURNAL = "journal"
# A role-play's storyline is a person whose name starts so.
FICTION = "fiction/"
TEXT_CHARS = 200_000
NAME_CHARS = 256
SOURCE_ID_CHARS = 1_024
TAGS = 64
SOURCES = 1_000
METADATA_BYTES = 65_536
METADATA_DEPTH = 32
BATCH_MEMORIES = 1_000
BATCH_BYTES = 4 * 1024 * 1024
FILE_BYTES = 50 * 1024 * 1024
CORE_BYTES = 64 * 1024**3
CHAT_BYTES = 50 * 1024 * 1024
REQUEST_BYTES = 51 * 1024 * 1024
RESPONSE_BYTES = 256 * 1024 * 1024
BUDGET_TOKENS = 100_000
AWARENESS = 4
SEARCH_HITS = 200
MODEL_CALLS = 16
PAGE = 1_000
EVIDENCE_CHARS = 1_000
REPORTED_IDS = 10_000
GRAPH_DEPTH = 4
GRAPH_NODES = 200_000
PASSPHRASE_CHARS = (8, 1_024)


def parse_time(text: str, field: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise Invalid(f"{field} is not a time such as 2026-05-04T18:30:00+01:00") from None
    if time.tzinfo is None:
        raise Invalid(f"{field} is a naive time: {text} has no UTC offset, so its time zone is unknown")
    check_range(time.year, 1000, 9000, f"the year of {field}")
    return time


def check_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Invalid(f"time_zone {name!r:.80} is not an IANA name such as Europe/Lisbon") from None


def check_range(value: float, low: float, high: float, field: str) -> None:
    if not low <= value <= high:
        raise Invalid(f"{field} must be from {low} to {high}, not {value}")


def check_length(size: int, limit: int, field: str, unit: str = "characters") -> None:
    if size > limit:
        raise Invalid(f"{field} is too long: {size:,} {unit}, and the limit is {limit:,}")


def check_name(name: str, field: str) -> None:
    """A name is one line, so that it cannot open a line of its own in a prompt."""
    if not name.strip():
        raise Invalid(f"{field} is empty")
    check_length(len(name), NAME_CHARS, field)
    if not name.isprintable() and any(unicodedata.category(char) in ("Cc", "Zl", "Zp") for char in name):
        raise Invalid(f"{field} holds a line break or a control character")


def check_memory(memory: pb.Memory) -> None:
    """Most fields are unset, and an import checks ten thousand memories a second, so it visits only those set."""
    for field, value in memory.ListFields():
        if check := _CHECKS.get(field.name):
            check(value)
    if not (text := memory.text) or text.isspace():
        raise Invalid("text is empty")
    if memory.role and not (memory.string and memory.speaker):
        raise Invalid(f"{'speaker' if memory.string else 'string'} is empty")


def _check_tags(tags: Sequence[str]) -> None:
    check_length(len(tags), TAGS, "the list of tags", "tags")
    for tag in tags:
        check_name(tag, "a tag")


_CHECKS: dict[str, Callable[[Any], object]] = {
    "text": lambda text: check_length(len(text), TEXT_CHARS, "text"),
    "source_id": lambda text: check_length(len(text), SOURCE_ID_CHARS, "source_id"),
    "reply_to": lambda text: check_length(len(text), SOURCE_ID_CHARS, "reply_to"),
    "provenance": lambda text: check_length(len(text), SOURCE_ID_CHARS, "provenance"),
    "kind": lambda kind: check_range(kind, 0, pb.KIND_FLEETING, "kind"),
    "tier": lambda tier: check_range(tier, 0, pb.TIER_WITHDRAWN, "tier"),
    "role": lambda role: check_range(role, 0, pb.ROLE_ASSISTANT, "role"),
    "importance": lambda importance: check_range(importance, 1, 5, "importance"),
    "emotional_weight": lambda weight: check_range(weight, 0, 1, "emotional_weight"),
    "tags": _check_tags,
    "sources": lambda ids: check_length(len(ids), SOURCES, "the list of sources", "ids"),
    "string": lambda name: check_name(name, "string"),
    "speaker": lambda name: check_name(name, "speaker"),
    "at": lambda text: parse_time(text, "at"),
    "metadata_json": lambda text: check_metadata(text, "metadata"),
}


def check_metadata(text: str, field: str) -> None:
    check_length(len(text.encode()), METADATA_BYTES, field, "bytes")
    too_deep = Invalid(f"{field} is nested more than {METADATA_DEPTH} deep")
    try:
        level = [json.loads(text)]
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Invalid(f"{field} is not JSON") from None
    if not isinstance(level[0], dict):
        raise Invalid(f"{field} must be a JSON object")
    for _ in range(METADATA_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise too_deep
