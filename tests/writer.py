"""A client that writes, edits and forgets at random, and knows what must then be there."""

import random
from contextlib import suppress

from anima import Sealed, Unavailable
from stack import said

TOPICS = ["kettle", "garden", "boat", "oboe", "bees", "chess"]


class Writer:
    """Knows what must be there. The one command that a crash interrupted is sent again afterwards."""

    def __init__(self, seed):
        self.chance, self.expected, self.unanswered, self.commands = random.Random(seed), {}, None, 0
        self.forgotten = {}

    def next_command(self):
        self.commands += 1
        roll, text = self.chance.random(), f"Note {self.commands} on the {self.chance.choice(TOPICS)}."
        if roll < 0.7 or not self.expected:
            string = self.chance.choice(["shared", "private"])
            return "observe", [said(f"{text} {n}", string=string) for n in range(self.chance.choice([1, 1, 12]))]
        return "edit" if roll < 0.85 else "forget", self.chance.choice(list(self.expected)), text

    def send(self, echo):
        self.unanswered = self.unanswered or self.next_command()
        match self.unanswered:
            case "observe", messages:
                ids = echo.observe(messages).ids
                self.expected |= {id: (m.text, m.string) for id, m in zip(ids, messages, strict=True)}
            case "edit", id, text:
                self.expected[id] = text, echo.edit(id, text).string
            case "forget", id, _:
                echo.forget(id)
                self.forgotten[id] = self.expected.pop(id)[0]
        self.unanswered = None

    def until_the_crash(self, echo):
        with suppress(Unavailable, Sealed):
            while True:
                self.send(echo)


def held(anima):
    return sorted((memory.id, memory.text) for memory in anima.memories())
