"""The entities that memories speak of, their aliases, and the relations between them.

All is counted under the name as it was said, in plain form. Aliases are resolved on reading, since any memory can
change what one means.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from anima_text.language import words
from anima_text.language.names import Name
from anima_text.language.statements import KIN, PETS, Statement
from anima_text.tallies import Tallies

THING, SPEAKER = "thing", "speaker"
_RELATIVES = KIN | PETS
_VALUE_SORTS = {
    "lives in": "place",
    "comes from": "place",
    "works at": "organisation",
    "works on": "project",
}


def plain(name: str) -> str:
    return " ".join(words.split(name)) or name


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    label: str
    sort: str
    aliases: list[str]

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


class Entities:
    """A `step` of 1 counts something in, and -1 takes it back."""

    def __init__(self) -> None:
        # By name: its spellings, each with the sort that it was taken for.
        self._noted = Tallies[str, tuple[str, str]]()
        self._meanings, self._called = Tallies[str, str](), Tallies[str, str]()
        self._by_first_word = Tallies[str, str]()
        # Under either end.
        self._relations = Tallies[str, Statement]()

    def note(self, spelling: str, sort: str, step: int) -> str:
        self._noted.count(name := plain(spelling), (spelling, sort), step)
        if sort != THING:
            self._by_first_word.count(name.partition(" ")[0], name, step)
        return name

    def introduce(self, said: Name, speaker: str, step: int) -> None:
        name = self.note(said.text, said.sort, step)
        for alias in _other_names(name, said):
            self._meanings.count(alias, name, step)
            self._called.count(name, alias, step)
            self._by_first_word.count(alias.partition(" ")[0], alias, step)
        if said.alias in _RELATIVES and speaker:
            self._relate(Statement(name, f"{said.alias} of", speaker), step)

    def state(self, fact: Statement, step: int) -> None:
        self._relate(fact._replace(value=self.note(fact.value, _VALUE_SORTS.get(fact.relation, THING), step)), step)

    def meant(self, name: str) -> str:
        """An alias that could mean two entities means neither."""
        first = self._only_meaning(name)
        return self._only_meaning(first) if first != name else name

    def get(self, name: str) -> Entity | None:
        """`name` is as `meant` gives it."""
        if name not in self._noted:
            return None
        others = {alias for each in (name, *self._called[name]) for alias in self._called[each]} - {name}
        aliases = sorted(alias for alias in others if self.meant(alias) == name)
        spellings, sorts = Counter[str](), Counter[str]()
        for each in (name, *aliases):
            for (spelling, sort), count in self._noted[each].items():
                spellings[spelling if each == name else name] += count
                sorts["person" if sort == SPEAKER else sort] += count
        del sorts[""]
        label = max(spellings, key=lambda spelling: (not spelling.islower(), spellings[spelling], spelling))
        # A name that is also the object of a statement, as in "I love Porto", is a name still.
        unsorted = THING if all(sort == THING for _, sort in self._noted[name]) else "name"
        sort = max(sorts.keys() - {THING}, key=lambda sort: (sorts[sort], sort), default=unsorted)
        return Entity(name, label, sort, aliases)

    def most_spoken_of(self) -> list[str]:
        counts = Counter[str]()
        for name, noted in self._noted.items():
            spoken_of = sum(count for (_, sort), count in noted.items() if sort != SPEAKER)
            counts[self.meant(name) if name in self._meanings else name] += spoken_of
        return sorted(sorted(counts), key=counts.__getitem__, reverse=True)

    def named_in(self, said: list[str]) -> set[str]:
        """In any letter case, once the name is known from somewhere."""
        spaced = f" {' '.join(said)} "
        found = [name for word in set(said) for name in self._by_first_word[word] if f" {name} " in spaced]
        return {meant for name in found if (meant := self.meant(name)) != name or name in self._noted}

    def relations(self, entity: Entity) -> Counter[Statement]:
        found = Counter[Statement]()
        for fact, count in {fact: n for name in entity.names for fact, n in self._relations[name].items()}.items():
            subject, target = self.meant(fact.subject), self.meant(fact.value)
            if subject != target and self.tells(fact):
                found[Statement(subject, fact.relation, target)] += count
        return found

    def tells(self, fact: Statement) -> bool:
        """That one has a sister says nothing, once she is known by name."""
        return fact.relation != "has" or self.meant(fact.value) == fact.value

    def _relate(self, fact: Statement, step: int) -> None:
        for end in {fact.subject, fact.value}:
            self._relations.count(end, fact, step)

    def _only_meaning(self, alias: str) -> str:
        return next(iter(meanings)) if len(meanings := self._meanings[alias]) == 1 else alias


def _other_names(name: str, said: Name) -> Iterator[str]:
    parts = name.split()
    if said.alias:
        yield plain(said.alias)
    if said.sort == "person" and len(parts) == 2:
        yield parts[0]
    initials = plain("".join(part[0] for part in said.text.split() if part[0].isupper()))
    if len(initials) > 2 and initials not in words.STOP_WORDS:  # Without its small words, or Bay of Biscay is Bob.
        yield initials
