"""Decisions that destroy records. Derivatives come first, so a long run that is cut short leaves no orphan."""

from collections.abc import Container, Iterable, Mapping, Sequence

from anima.v1 import memory_pb2 as pb
from anima_ingest import decide
from anima_ingest.changes import tombstone
from anima_ingest.decide import Draft, Writing
from anima_ingest.ledger import Book, Held
from anima_spine import naming
from anima_text import turns

Marks = Mapping[str, Sequence[bytes]]


def forget(book: Book, *ids: str, releases: bool = False, marks: Marks | None = None) -> list[Draft]:
    """`marks` has, for some, further hashes by which they stay forgotten. Cortex may make its own again."""
    marks, named = marks or {}, set(ids)
    return [
        tombstone(
            held,
            releases=releases or (held.regenerable and held.id not in named),
            marks=marks.get(held.id, ()),
        )
        for held in _derivatives_first(book, book.with_derivatives(*ids, sparing_replies=releases))
    ]


def bury(book: Book, ids: Sequence[str]) -> list[Draft]:
    """For records whose keys are gone. What went with them has lost its key too, so nothing more is taken."""
    derived = {child for id in ids for child in book.derivatives.get(id, ())}
    doomed = _derivatives_first(book, [book.memories[id] for id in ids])
    return [tombstone(held, releases=held.regenerable and held.id in derived) for held in doomed]


def _derivatives_first(book: Book, doomed: list[Held]) -> Iterable[Held]:
    """Depth first, without recursion, since a chain of replies may be as long as its String."""
    waiting, placed = {held.id: held for held in doomed}, []
    for root in doomed:
        if not waiting.pop(root.id, None):
            continue
        path = [(root, iter(book.derivatives.get(root.id, ())))]
        while path:
            held, children = path[-1]
            if child := next((waiting.pop(id) for id in children if id in waiting), None):
                path.append((child, iter(book.derivatives.get(child.id, ()))))
            else:
                placed.append(held)
                path.pop()
    return placed


def marks(hashing_key: bytes, memory: pb.Memory) -> list[bytes]:
    """For a turn that may come again under another source id: its wording, and the id that the proxy would give it."""
    if not (memory.role and (memory.batch_id or memory.provenance == decide.CHAT)):
        return []
    proxied = turns.source_id(memory.string, memory.reply_to, memory.role, memory.text)
    return [decide.wording(hashing_key, memory.person, memory), naming.sources(hashing_key, memory.person)(proxied)]


def undo(writing: Writing, id: str, kept: Container[str]) -> list[Draft]:
    """The batch's own record goes last."""
    book = writing.book
    ids = [decide.changeable(writing, held.id).id for held in book.made.get(id, ()) if held.id not in kept]
    return forget(book, *ids, releases=True) + forget(book, id, releases=True)
