"""Counts that can be taken back without a trace."""

from collections.abc import Hashable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Hashable)


class Tallies(dict[K, dict[V, int]]):
    """For each key, how often each item was counted. What comes to zero is dropped, since it may be forgotten text."""

    def __missing__(self, key: K) -> dict[V, int]:
        return {}

    def count(self, key: K, item: V, step: int) -> None:
        counts = self.setdefault(key, {})
        if total := counts.get(item, 0) + step:
            counts[item] = total
        else:
            del counts[item]
            if not counts:
                del self[key]
