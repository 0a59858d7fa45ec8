"""What is read from one memory's text as it goes on a shelf."""

import hashlib
import math
import re
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import product

from anima.v1 import memory_pb2 as pb
from anima_recall import lineage
from anima_self import being
from anima_self.kinds import kind_of, states_facts
from anima_text.language import cues, dates, languages, names, words
from anima_text.language.statements import OTHER, SELF, matter, statements

# How much it matters to keep each kind of statement in mind. What is VITAL is recalled whatever the topic.
VITAL = 1.0
LASTING = {
    "is allergic to": VITAL,
    "is named": 0.9,
    "follows the diet": 0.9,
    "has the condition": 0.9,
    "avoids": 0.7,
    "dislikes": 0.7,
    "prefers": 0.7,
    "lives in": 0.6,
    "works as": 0.6,
    "works at": 0.6,
    "is": 0.5,
    "comes from": 0.5,
    "studies": 0.5,
    "has": 0.4,
    "likes": 0.4,
    "does": 0.3,
    "works on": 0.2,
}
MORTAL = "mortal"
# A companion writes at length, and only so much of it is searched for other names.
COMPANION_CHARS = 600
LONG_CHARS = 600
_YEAR = re.compile(r"19\d\d|20\d\d")
_BLANKS = bytes.maketrans(b"\t\n\r", b"   ")
_FILLER = frozenset(("", "the", "just", "really", "so", "oh", "well"))


@dataclass(slots=True)
class Noticed:
    """What a memory states. `marks` are keys for look-ups other than by word: see the functions below."""

    language: str
    marks: set[str] = field(default_factory=set)
    # The marks that it shares with every other statement on the same matters.
    matters: set[str] = field(default_factory=set)
    aliases: set[tuple[str, str]] = field(default_factory=set)
    # How lasting is what it says of the speaker, and of someone else; and whether that one is only "he" or "she".
    disclosed: float = 0
    reported: float = 0
    by_pronoun: bool = False


def tagged(tag: str) -> str:
    return f"tag {tag.casefold()}"


def greeting(term: str) -> str:
    return f"greets {term}"


def entry(kind: str) -> str:
    return f"entry {kind}"


def subject(term: str) -> str:
    return f"about {term}"


def form(name: str) -> str:
    return f"form {name}"


def batch(id: str) -> str:
    return f"batch {id}"


def derived_from(id: str) -> str:
    return f"from {id}"


def indexed(memory: pb.Memory) -> str:
    """The text by which it is found. Cortex's bookkeeping has none."""
    return (
        "" if memory.HasField("claim") and memory.claim.form and memory.claim.form not in lineage.NOTED else memory.text
    )


def notice(memory: pb.Memory, said: list[str]) -> Noticed:
    """What a companion says of itself or of others is no disclosure by the user."""
    text, companions, found = indexed(memory), memory.role == pb.ROLE_ASSISTANT, Noticed(languages.guess(said))
    for name in names.greeted(text, said):
        found.marks.update(map(greeting, _terms(name)))
    opening = text[:COMPANION_CHARS] if companions else text
    for alias in names.aliased(opening, said):
        pairs = set(product(_terms(alias.text), _terms(alias.alias)))
        found.aliases |= pairs | {(b, a) for a, b in pairs}
    for statement in statements(text) if not (companions or kind_of(memory)) and states_facts(memory) else ():
        if statement.subject == SELF:
            found.disclosed = max(found.disclosed, LASTING[statement.relation])
        else:
            found.reported = max(found.reported, LASTING[statement.relation])
            found.marks.update(map(subject, _terms(statement.subject)))
        if statement.subject == OTHER:
            found.by_pronoun = True
        else:
            found.matters.add(f"matter {memory.speaker} {matter(statement)}")
    found.marks |= found.matters
    return found


def labels(memory: pb.Memory) -> set[str]:
    """The marks that come from its fields, and not from its text."""
    kind = kind_of(memory)
    marks = {batch(memory.batch_id)} if memory.batch_id else set()
    if memory.tags:
        marks.update(map(tagged, memory.tags))
    if memory.HasField("claim") and memory.claim.form:
        marks.add(form(memory.claim.form))
    elif memory.sources:
        marks.update(map(derived_from, memory.sources))
    if kind:
        marks.add(entry(kind))
    if memory.kind == pb.KIND_FLEETING or (kind and expiry(memory) < math.inf):
        marks.add(MORTAL)
    return marks


def expiry(record: pb.Memory) -> float:
    if record.entry.expires_at:
        return datetime.fromisoformat(record.entry.expires_at).timestamp()
    if kind_of(record) == "episode" and record.entry.episode.significance < being.PRESERVED_SIGNIFICANCE:
        return datetime.fromisoformat(record.at).timestamp() + 86_400 * max(being.EPISODE_STAGES.values())
    return math.inf


def _terms(name: str) -> list[str]:
    return words.terms(words.split(name))


def saying(memory: pb.Memory) -> int:
    """Equal for repeats: the same speaker and words, but for filler and punctuation. Signs, as in "A+", count."""
    if len(memory.text) > LONG_CHARS:  # Nobody says so much twice, except by pasting it.
        return _hashed(f"{memory.speaker}\n{memory.text.strip()}".encode())
    said = [word.rstrip(".,!;:…") for word in memory.text.casefold().split()]
    return _hashed("\n".join([memory.speaker, *([word for word in said if word not in _FILLER] or said)]).encode())


def wording(role: int, text: str) -> int:
    """Equal for a turn and the same turn as a front end sends it again."""
    spaced = f"{role} {text} ".encode().translate(_BLANKS)
    while b"  " in spaced:
        spaced = spaced.replace(b"  ", b" ")
    return _hashed(spaced)


def _hashed(text: bytes) -> int:
    """The same in every process, unlike `hash`."""
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def told_of(text: str, said: list[str], today: date) -> dates.Days:
    """The most exact of the dates that it mentions, or zeros."""
    opening = text[: cues.OPENING_CHARS]
    if dates.TRIGGERS.isdisjoint(said[: cues.OPENING_CHARS // 2]) and not _YEAR.search(opening):
        return 0, 0
    return min(dates.mentioned(opening, today), key=lambda days: days[1] - days[0], default=(0, 0))
