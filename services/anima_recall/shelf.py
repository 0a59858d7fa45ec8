"""All that one Anima holds for one person, indexed. Adding or removing a memory touches only its own entries.

Row 0 is nobody: links to it stand for "none", and all its values are zero.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_recall import details, lineage, noticing
from anima_recall.layout import COLUMNS, NUMBERINGS, RELATED
from anima_recall.threads import Links, Thread, Turn
from anima_self.kinds import SHAPES, by_cortex, kind_of
from anima_spine.usage import Usage
from anima_text.columns import with_room
from anima_text.encoder import Codes
from anima_text.language import cues, words
from anima_text.postings import Postings
from anima_text.tallies import Tallies
from anima_text.vectors import VectorIndex

DURABLE_KINDS = (pb.KIND_FACT, pb.KIND_SELF_KNOWLEDGE, pb.KIND_PREFERENCE, pb.KIND_LESSON)
# A speaker who is only called by their role is not named by a query that uses that word.
_ROLE_TERMS = frozenset(words.terms(["user", "assistant", "human", "ai", "bot", "system"]))


@dataclass
class Speaker:
    number: int
    names: frozenset[str]
    memories: int = 0


class Shelf:
    def __init__(self, dimensions: int) -> None:
        self.size = 1
        self.columns: dict[str, NDArray[Any]] = {name: np.zeros(1, kind) for name, kind in COLUMNS.items()}
        self.postings, self.marks = Postings(), Postings()
        self.vectors = VectorIndex(dimensions)
        self.usage = Usage()
        self.rows: dict[str, int] = {}
        self.lineage = lineage.Lineage(self.rows, self.__getitem__)
        self.threads: dict[str, Thread] = {}
        self._numbered: dict[int, Thread] = {}
        self.speakers: dict[str, Speaker] = {}
        # For a term, those that name the same: "sister" and "orla".
        self.aliases = Tallies[str, str]()
        self.languages: Counter[str] = Counter()
        # For a row that states something, the marks that it shares with every other statement on those matters.
        self.matters: dict[int, list[str]] = {}
        # Rows that their importance admits even off topic.
        self.standing: set[int] = set()
        self.unembedded = 0
        self.total_terms = 0
        self._views: dict[str, NDArray[Any]] = {}
        self._stored: list[bytes] = [b""]
        self._lexicon = words.Lexicon()
        # Rows whose details have yet to be read, and those whose statements have.
        self.unread: set[int] = set()
        self._unnoticed: set[int] = set()
        # Rows that have yet to be compared with others, and for each pair that disagrees, why, and whether
        # they are Ghost's neighbours.
        self.uncompared: set[int] = set()
        self.disagreeing: dict[tuple[int, int], tuple[str, bool]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_views": {}, "_lexicon": words.Lexicon()}

    def __getitem__(self, column: str) -> NDArray[Any]:
        if self.unread and column in details.COLUMNS:
            deque(self.read_all_details(), 0)
        if column not in self._views:
            self._views[column] = self.columns[column][: self.size]
        return self._views[column]

    def detail(self, column: str, rows: Any) -> Any:
        """As `shelf[column][rows]`, but it never has to read the details of other rows."""
        if self.unread:
            self.read_details(np.ravel(rows).tolist())
        return self.columns[column].take(rows, 0)

    def read_details(self, rows: list[int]) -> None:
        if due := list(self.unread.intersection(rows)):
            memories, days = list(map(self.memory, due)), self.columns["day"][due].tolist()
            for name, values in details.read(memories, days, self._lexicon).items():
                self.columns[name][due] = values
            self.unread.difference_update(due)

    def notice_all(self) -> Iterator[None]:
        for row in sorted(self._unnoticed):
            self._notice_late(row)
            yield

    def read_all_details(self) -> Iterator[None]:
        """A little at each step, the latest first."""
        rows = sorted(self.unread, reverse=True)
        for start in range(0, len(rows), details.READ_TOGETHER):
            self.read_details(rows[start : start + details.READ_TOGETHER])
            yield

    def memory(self, row: int) -> pb.Memory:
        return pb.Memory.FromString(self._stored[row])

    def turn(self, row: int) -> Turn:
        return self.columns["at"].item(row), self.columns["sequence"].item(row), row

    def thread_of(self, row: int) -> Thread:
        return self._numbered[self.columns["string"].item(row)]

    def parent(self, row: int) -> int:
        return self.thread_of(row).parent(self.turn(row))

    def children(self, row: int) -> list[int]:
        return self.thread_of(row).children(self.turn(row), self.memory(row).source_id)

    def event_date(self, row: int) -> str:
        days = dict.fromkeys(int(self.detail(end, row)) for end in ("told_from", "told_to"))
        return "/".join(date.fromordinal(day).isoformat() for day in days if day)

    def add(self, memory: pb.Memory, sequence: int, *, hurried: bool = False) -> None:
        """If `hurried`, it is found by its words alone until it is embedded, or there is time to notice more."""
        at, said = datetime.fromisoformat(memory.at), words.split(noticing.indexed(memory))
        row = self.rows[memory.id] = self._new_row()
        self._stored.append(memory.SerializeToString())
        columns, turn = self.columns, (at.timestamp(), sequence, row)
        columns["at"][row], columns["sequence"][row], columns["day"][row] = turn[0], sequence, at.toordinal()
        self._note_standing(row, memory)
        self._note_words(row, memory, said)
        if hurried:
            self._unnoticed.add(row)
        else:
            self._notice(row, memory, said)
        self.lineage.add(memory, row)
        self.unembedded += 1
        self.unread.add(row)
        if string := memory.string:
            thread = self.threads.get(string) or self.threads.setdefault(string, Thread(row))
            thread.memories += 1
            columns["string"][row], self._numbered[thread.number] = thread.number, thread
            if memory.kind == pb.KIND_MESSAGE:
                self._link(thread.add(memory, turn))

    def embed(self, id: str, codes: Codes, related: Iterable[str] = ()) -> None:
        if not self.columns["embedded"][row := self.rows[id]]:
            self._notice_late(row)
            self.vectors.put(row, codes)
            self.uncompared.add(row)
            self.columns["embedded"][row] = True
            self.unembedded -= 1
            for place, other in zip(range(RELATED), related, strict=False):
                self.columns["related"][row, place] = self.rows.get(other, 0)

    def reinforce(self, spell: log.Reinforcement) -> None:
        self.usage.evolve(spell, self.rows.__contains__)
        self.columns["used"][[self.rows[id] for id in (*spell.used, *spell.ignored) if id in self.rows]] = True

    def remove(self, id: str) -> None:
        """Leaves the shelf as if the memory had never been on it."""
        memory = self.memory(row := self.rows.pop(id))
        terms = self._lexicon.distinct(said := words.split(noticing.indexed(memory)))
        self._lexicon.clear()
        self.unread.discard(row)
        self.total_terms -= len(terms)
        for heir in self.postings.remove(row, terms):
            self.columns["new_terms"][heir] += 1
        self.marks.remove(row, noticing.labels(memory))
        if row not in self._unnoticed:
            self._count(found := noticing.notice(memory, said), -1)
            self.marks.remove(row, found.marks)
        self._unnoticed.discard(row)
        self.lineage.remove(memory, row)
        for matter in self.matters.pop(row, ()):  # Those on either side of it now stand side by side.
            rows = self.marks.rows(matter)
            later = rows[self["at"][rows] >= self["at"][row]]
            self.uncompared.update(later[np.argsort(self["at"][later])[:2]].tolist())
        self.vectors.remove(row)
        self.standing.discard(row)
        self.unembedded -= not self.columns["embedded"][row]
        if memory.speaker:
            self.speakers[memory.speaker].memories -= 1
            if not self.speakers[memory.speaker].memories:
                del self.speakers[memory.speaker]
        if thread := self.threads.get(memory.string):
            thread.memories -= 1
            if memory.kind == pb.KIND_MESSAGE:
                self._link(thread.remove(memory, self.turn(row)))
            if not thread.memories:
                del self.threads[memory.string], self._numbered[thread.number]
        for column in self.columns.values():
            column[row] = 0
        self._stored[row] = b""

    def described(self) -> Iterator[bytes]:
        """All that is derived, but for details, in a form that does not depend on how rows are numbered."""
        deque(self.notice_all(), 0)
        rows = np.fromiter(self.rows.values(), np.intp)
        places = np.zeros(self.size, np.intp)
        places[rows] = range(1, len(rows) + 1)
        for name in COLUMNS:
            if name not in NUMBERINGS and name not in details.COLUMNS:
                yield self.columns[name][rows].tobytes()
        yield places[np.array([self.columns[side][rows] for side in ("before", "after")])].tobytes()
        yield from self.vectors.codes(rows)
        yield from map(self._stored.__getitem__, rows.tolist())
        yield repr(self.usage).encode()

    def _note_standing(self, row: int, memory: pb.Memory) -> None:
        columns, kind, derived = self.columns, kind_of(memory), by_cortex(memory)
        tier, sort, importance = memory.tier, memory.kind, memory.importance
        columns["alive"][row] = True
        columns["offered"][row] = tier < pb.TIER_ARCHIVED and not derived and (not kind or SHAPES[kind].ranked)
        if self.usage.records:
            columns["used"][row] = memory.id in self.usage.records
        columns["speaker"][row] = self._join_speaker(memory.speaker, row)
        columns["tier"][row], columns["role"][row], columns["kind"][row] = tier, memory.role, sort
        columns["importance"][row], columns["feeling"][row] = importance, memory.emotional_weight
        if kind:
            columns["entry"][row], columns["expires"][row] = True, noticing.expiry(memory)
        if derived or kind == "finding":
            columns["derived"][row], columns["noted"][row] = derived, memory.claim.form in lineage.NOTED
        if importance >= (4 if sort in DURABLE_KINDS else 5) and sort != pb.KIND_FLEETING:
            self.standing.add(row)

    def _note_words(self, row: int, memory: pb.Memory, said: list[str]) -> None:
        columns, terms = self.columns, self._lexicon.distinct(said)
        columns["terms"][row], columns["new_terms"][row] = len(terms), self.postings.add(row, terms)
        self.total_terms += len(terms)
        if memory.kind == pb.KIND_MESSAGE and (role := memory.role):
            columns["wording"][row] = noticing.wording(role, memory.text)
        if labels := noticing.labels(memory):
            self.marks.add(row, labels)

    def _notice_late(self, row: int) -> None:
        if row in self._unnoticed:
            self._unnoticed.remove(row)
            self._notice(row, memory := self.memory(row), words.split(noticing.indexed(memory)))

    def _notice(self, row: int, memory: pb.Memory, said: list[str]) -> None:
        columns, found, (mine, stance, rule) = self.columns, noticing.notice(memory, said), cues.commitment(said)
        columns["stance"][row], columns["worth"][row] = stance, mine + stance + rule
        if found.disclosed or found.reported:
            columns["disclosed"][row], columns["reported"][row] = found.disclosed, found.reported
            columns["by_pronoun"][row] = found.by_pronoun
        if found.matters:
            self.matters[row] = sorted(found.matters)
            self.uncompared.add(row)
        for mark in found.marks:
            self.marks.insert(row, mark)
        self._count(found, 1)

    def _new_row(self) -> int:
        self.size += 1
        self._views = {}
        if self.size > len(self.columns["alive"]):
            self.columns = {name: with_room(column, self.size) for name, column in self.columns.items()}
        return self.size - 1

    def _count(self, found: noticing.Noticed, step: int) -> None:
        self.languages[found.language] += step
        for term, alias in found.aliases:
            self.aliases.count(term, alias, step)

    def _join_speaker(self, name: str, row: int) -> int:
        if not name:
            return 0
        if name not in self.speakers:
            self.speakers[name] = Speaker(row, frozenset(words.terms(words.split(name))) - _ROLE_TERMS)
        self.speakers[name].memories += 1
        return self.speakers[name].number

    def _link(self, links: Links) -> None:
        befores, afters = self.columns["before"], self.columns["after"]
        for row, before, after in links:
            befores[row], afters[row] = before, after
