"""Histories of any length: halves of the project's own labelled chats, spliced at random, forty a day."""

import random
from collections.abc import Iterator
from datetime import timedelta

from anima import Message
from anima_cli.evaluating import OWN_CASES
from anima_cli.evaluation import histories
from stack import START

CHANCE = random.Random(0)
SUPPLY = [dict(turn) for history in histories.read(OWN_CASES) for turn in history.messages if len(turn.text) < 300]
QUERIES = [label.text for history in histories.read(OWN_CASES) for label in history.questions][:200]


def spliced(count: int, prefix: str) -> Iterator[tuple[Message, str, str]]:
    """Each message, and its two halves."""
    for number in range(count):
        first, second = CHANCE.choice(SUPPLY), CHANCE.choice(SUPPLY)
        head, tail = first["text"].split(), second["text"].split()
        halves = " ".join(head[: len(head) // 2 + 1]), " ".join(tail[len(tail) // 2 :])
        fields = {
            "source_id": f"{prefix}{number}",
            "string": f"{prefix}-{number // 400}",
            "text": " ".join(halves),
            "at": START + timedelta(days=(number - count) // 40, minutes=number % 40),
        }
        yield Message(**first | fields), *halves


def messages(count: int, prefix: str) -> list[Message]:
    return [message for message, _, _ in spliced(count, prefix)]
