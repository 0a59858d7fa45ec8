"""A String's turns in order of time, and the links between neighbours."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator

from anima.v1 import memory_pb2 as pb
from anima_text.turns import SITTING_GAP_SECONDS

# Time, sequence and row.
Turn = tuple[float, int, int]
# A row, the one before it or that it replies to, and the one after it. 0 is none.
Links = Iterator[tuple[int, int, int]]


class Thread:
    def __init__(self, number: int) -> None:
        self.number = number
        self.memories = 0
        self.turns: list[Turn] = []
        self.humans: Counter[str] = Counter()
        # By source id.
        self._rows: dict[str, int] = {}
        self._replies: dict[str, list[Turn]] = {}
        self._reply_to: dict[int, str] = {}

    def add(self, message: pb.Memory, turn: Turn) -> Links:
        last = not self.turns or self.turns[-1] < turn
        self.turns.insert(place := len(self.turns) if last else bisect_left(self.turns, turn), turn)
        self._rows[source_id := message.source_id] = turn[-1]
        self.humans[message.speaker] += message.role == pb.ROLE_USER
        if reply_to := message.reply_to:
            self._reply_to[turn[-1]] = reply_to
            self._replies.setdefault(reply_to, []).append(turn)
        return self._links_around(place, source_id)

    def remove(self, message: pb.Memory, turn: Turn) -> Links:
        del self.turns[place := bisect_left(self.turns, turn)]
        self._rows.pop(message.source_id, None)
        self.humans -= Counter({message.speaker: int(message.role == pb.ROLE_USER)})
        if self._reply_to.pop(turn[-1], None):
            self._replies[message.reply_to].remove(turn)
            if not self._replies[message.reply_to]:
                del self._replies[message.reply_to]
        return self._links_around(place, message.source_id)

    def parent(self, turn: Turn) -> int:
        """The row that it answers, or else follows."""
        place = bisect_left(self.turns, turn)
        if (source_id := self._reply_to.get(turn[-1])) is None:
            return self.turns[place - 1][-1] if place else 0
        return self._rows.get(source_id, 0)

    def children(self, turn: Turn, source_id: str) -> list[int]:
        place = bisect_left(self.turns, turn)
        following = [each for each in self.turns[place + 1 : place + 2] if each[-1] not in self._reply_to]
        return [row for _, _, row in sorted([*self._replies.get(source_id, ()), *following])]

    def _links_around(self, place: int, source_id: str) -> Links:
        turns = self.turns
        places: Iterable[int] = range(max(place - 1, 0), min(place + 2, len(turns)))
        if source_id in self._replies:
            places = [*places, *(bisect_left(turns, reply) for reply in self._replies[source_id])]
        for index in places:
            at, _, row = turns[index]
            follows = index > 0 and at - turns[index - 1][0] <= SITTING_GAP_SECONDS
            leads = index + 1 < len(turns) and turns[index + 1][0] - at <= SITTING_GAP_SECONDS
            parent = self._rows.get(self._reply_to[row]) if row in self._reply_to else None
            yield row, parent or (turns[index - 1][-1] if follows else 0), turns[index + 1][-1] if leads else 0
