"""A context as it fills. It counts the cost of headings as they become needed, and notes why it refuses."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from anima.v1 import memory_pb2 as pb
from anima_recall import quoting
from anima_recall.composing import sections
from anima_recall.composing.excerpt import excerpt
from anima_recall.ranking.question import Question
from anima_recall.shelf import Shelf
from anima_text import passages
from anima_text.encoder import Codes
from anima_text.tokens import count as count_tokens


@dataclass(frozen=True)
class PagePolicy:
    # A memory is cut only if it needs more than this share of the budget and does not fit.
    long_share: float = 0.5
    excerpt_share: float = 0.25
    least_excerpt_tokens: int = 16


POLICY = PagePolicy()
_PLACES = {pool: list(quoting.HEADINGS.values()).index(heading) for pool, heading in quoting.HEADINGS.items()}
NO_ROOM = "no room was left for it"


@dataclass(slots=True)
class Admitted:
    row: int
    memory: pb.Memory
    text: str
    line: str
    day: int
    pool: str
    tokens: int
    reason: str


class Page:
    def __init__(
        self, shelf: Shelf, question: Question, vector: Codes, budget: int, pools: frozenset[str], present: str = ""
    ) -> None:
        self._present = present
        self._shelf, self._question, self._vector, self._pools = shelf, question, vector, pools
        self._most = self.budget = budget
        self.room = budget - count_tokens(quoting.block(()))
        self.preamble: list[tuple[str, pb.Memory, str]] = []
        self.admitted: dict[int, Admitted] = {}
        self.refused: dict[int, str] = {}
        self._headings: set[tuple[str, int]] = set()
        self._said: set[int] = set()

    def open_with(self, parts: list[tuple[str, pb.Memory, str]]) -> None:
        """What does not fit is cut at a sentence's end. The other pools share out what is then left."""
        room = self.budget * (sections.POLICY.preamble if self._pools - set(sections.PREAMBLE) else 1)
        for pool, memory, whole in parts:
            if pool not in self._pools:
                continue
            ends = [end for _, end in passages.sentences(whole)]
            if (cost := count_tokens(f"{whole}\n\n")) > room:
                del ends[bisect_right(ends, room, key=lambda end: count_tokens(f"{whole[:end]}\n\n")) :]
                cost = count_tokens(f"{whole[: ends[-1]]}\n\n") if ends else 0
            if ends:
                self.preamble.append((pool, memory, whole[: ends[-1]].rstrip()))
                room, self.room, self.budget = room - cost, self.room - cost, self.budget - cost

    def admit(self, row: int, pool: str, reason: str = "", *, limit: float = math.inf, may_cut: bool = False) -> bool:
        """False if it did not fit within `limit` tokens. A repeat counts as being there."""
        if pool not in self._pools:
            self.refused.setdefault(row, "its section was not asked for")
            return True
        if there := self.admitted.get(row):
            if pool == "thread" and there.reason != "protected":
                there.pool = there.reason = pool
            return True
        if self._shelf.unread:
            self._shelf.read_details([row])
        columns, heading = self._shelf.columns, quoting.HEADINGS[pool]
        saying, tokens, day = columns["saying"].item(row), columns["tokens"].item(row), columns["day"].item(row)
        if saying in self._said and pool != "thread":  # In a thread, a second "yes" is an answer of its own.
            self.refused[row] = "it repeats one that is there"
            return True
        room = min(self.room, limit)
        may_cut = may_cut and (tokens > POLICY.long_share * self.budget or pool == "lifeboat")
        headings = 0
        if (heading, day) not in self._headings and (tokens <= room or may_cut):
            text = quoting.day_heading(day) + ("" if (heading, 0) in self._headings else f"{heading}\n")
            room -= (headings := count_tokens(text))
        if tokens > room and not may_cut:
            return False
        memory = self._shelf.memory(row)
        if pool != "thread" and memory.text in self._present:
            self.refused[row] = "the request holds it already"
            return True
        text = sections.told(memory, self._question.now.timestamp()) if tokens <= room else self._cut(row, memory, room)
        line = quoting.line(memory, text)
        if text != memory.text and (not text or (tokens := count_tokens(line)) > room):
            return False
        self._said.add(saying)
        self._headings.update(((heading, 0), (heading, day)))
        self.admitted[row] = Admitted(row, memory, text, line, day, pool, tokens, reason)
        self.room -= tokens + headings
        return True

    def finish(self) -> tuple[str, int]:
        """Tokens can merge across lines and days can alternate across zones, so the whole is counted once more."""
        while self.admitted or self.preamble:
            opening = "\n".join(text for _, _, text in self.preamble)
            text = "\n\n".join(filter(None, (opening, (self.admitted and quoting.block(self._lines())) or "")))
            if (tokens := count_tokens(text)) <= self._most:
                return text, tokens
            if self.admitted:
                self.admitted.popitem()
            else:
                self.preamble.pop()
        return "", 0

    def in_order(self) -> list[Admitted]:
        return sorted(
            self.admitted.values(),
            key=lambda item: (_PLACES[item.pool], self._shelf.turn(item.row)),
        )

    def _cut(self, row: int, memory: pb.Memory, room: float) -> str:
        usual = max(POLICY.excerpt_share * self.budget, 3 * POLICY.least_excerpt_tokens)
        tokens = int(min(room, usual)) - count_tokens(quoting.line(memory, "\n"))
        if tokens < POLICY.least_excerpt_tokens:
            return ""
        return excerpt(self._shelf, row, self._question.terms, self._vector, tokens)

    def _lines(self) -> Iterator[str]:
        heading, day = "", 0
        for item in self.in_order():
            if quoting.HEADINGS[item.pool] != heading:
                heading, day = quoting.HEADINGS[item.pool], 0
                yield f"{heading}\n"
            if item.day != day:
                day = item.day
                yield quoting.day_heading(day)
            yield item.line
