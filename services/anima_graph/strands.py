"""What one memory contributes to the graph."""

from dataclasses import dataclass
from datetime import datetime

from anima.v1 import memory_pb2 as pb
from anima_self.kinds import kind_of, states_facts
from anima_text.language.names import Name, names
from anima_text.language.statements import Statement, statements


@dataclass(slots=True, eq=False)
class Strand:
    """A memory as the log gave it. The fields from `time` on are read from it when it is first woven."""

    id: str
    key: int
    sequence: int
    person: str
    payload: bytes
    # Where its neighbours lie in the web's Nearness.
    place: int = -1
    time: float = 0.0
    names: tuple[Name, ...] = ()
    statements: tuple[Statement, ...] = ()

    @property
    def memory(self) -> pb.Memory:
        return pb.Memory.FromString(self.payload)

    def order(self) -> tuple[float, int]:
        return self.time, self.sequence

    def read(self, memory: pb.Memory) -> None:
        self.time = datetime.fromisoformat(memory.at).timestamp()
        kind, claim = kind_of(memory), memory.claim
        known = (memory.entry.relationship.name, *memory.entry.episode.participants) if kind else ()
        self.names = tuple(Name(name, "person") for name in known if name) or tuple(names(memory.text))
        self.statements = () if kind or not states_facts(memory) else tuple(statements(memory.text))
        if claim.form == "relation" and len(claim.labels) == 4 and not claim.corrected:
            subject, sort, relation, target = claim.labels
            self.names = (Name(subject, sort, target if relation == "is also called" else ""),)
            self.statements = () if relation == "is also called" else (Statement(subject, relation, target),)
        elif claim.form:
            self.names = tuple(name._replace(alias="") for name in self.names)
