"""What use has done to memories and to the links between them: the fold of "memories.used" events.

Nothing ticks. A value is kept with the time at which it held, and decays from there when it is read.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from anima.log.v1 import log_pb2 as log


@dataclass(frozen=True)
class UsagePolicy:
    half_life_days: float = 60.0
    # Each spell of use closes this share of a link's distance to 1. Merely being shown together stops at a low cap.
    used_gain: float = 0.3
    shown_gain: float = 0.05
    shown_cap: float = 0.2
    pruned_below: float = 0.03
    # Used on so many different days, and lately enough for this much to be left of it, a memory is always loaded.
    promoted_days: int = 5
    promoted_uses: float = 2.5


POLICY = UsagePolicy()
DAY_SECONDS = 86_400


def _left(since: float, now: float) -> float:
    return float(2 ** (-max(now - since, 0) / DAY_SECONDS / POLICY.half_life_days))


@dataclass(frozen=True, slots=True)
class Record:
    """`ignored` counts the spells in which it was shown in vain since it was last used."""

    at: float
    uses: float = 0.0
    ignored: float = 0.0
    days: int = 0
    last_day: int = 0

    def by(self, now: float) -> tuple[float, float]:
        left = _left(self.at, now)
        return self.uses * left, self.ignored * left

    def promoted(self, now: float) -> bool:
        return self.days >= POLICY.promoted_days and self.by(now)[0] >= POLICY.promoted_uses


class Usage:
    """By memory id. Forgetting a memory leaves it as if it had never been used."""

    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self.often_used: set[str] = set()
        self._links: defaultdict[str, dict[str, tuple[float, float]]] = defaultdict(dict)

    def __repr__(self) -> str:
        links = sorted((id, sorted(others.items())) for id, others in self._links.items() if others)
        return repr((sorted(self.records.items()), links))

    def evolve(self, spell: log.Reinforcement, held: Callable[[str], bool]) -> None:
        now = spell.through_ns / 1e9
        day = int(now // DAY_SECONDS)
        for id in (*spell.used, *spell.ignored):
            if held(id):
                old = self.records.get(id, Record(now))
                uses, ignored = old.by(now)
                if id in spell.used:
                    self.records[id] = Record(now, uses + 1, 0, old.days + (day != old.last_day), day)
                else:
                    self.records[id] = Record(now, uses, ignored + 1, old.days, old.last_day)
                if self.records[id].days >= POLICY.promoted_days:
                    self.often_used.add(id)
        for pair in spell.pairs:
            if held(pair.first) and held(pair.second):
                weight = self.links(pair.first, now).get(pair.second, 0.0)
                if pair.used:
                    weight += POLICY.used_gain * (1 - weight)
                else:
                    weight = max(weight, min(weight + POLICY.shown_gain, POLICY.shown_cap))
                self._links[pair.first][pair.second] = self._links[pair.second][pair.first] = weight, now
                self._prune(pair.first, now)
        for id in list(self._links) if spell.prunes else ():
            self._prune(id, now)

    def faded(self, now: float) -> int:
        return sum(len(links) - len(self.links(id, now)) for id, links in self._links.items()) // 2

    def links(self, id: str, now: float) -> dict[str, float]:
        weights = {other: weight * _left(at, now) for other, (weight, at) in dict(self._links.get(id, {})).items()}
        return {other: weight for other, weight in weights.items() if weight >= POLICY.pruned_below}

    def forget(self, id: str) -> None:
        self.records.pop(id, None)
        self.often_used.discard(id)
        for other in self._links.pop(id, {}):
            self._links[other].pop(id, None)

    def _prune(self, id: str, now: float) -> None:
        for other in self._links[id].keys() - self.links(id, now).keys():
            del self._links[id][other], self._links[other][id]
