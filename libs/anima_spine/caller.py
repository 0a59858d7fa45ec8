"""Who is calling, and so which Anima and which person a request is about."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from anima import limits
from anima.errors import Denied, Invalid, MemoryOff, NotFound
from anima.v1 import memory_pb2 as pb
from anima.v1.vault_pb2 import KeyInfo, KeyTraits

# The id of the credential that the services share. It may do what an owner may, and read secrets.
SERVICE = "service"
# All that a key for one String may call. Each of these keeps to that String.
STRING_METHODS = frozenset(
    {"GetAnima", "ListAnimas", "Chat", "PrepareTurn", "Recall", "ReportReply", "Search", "ListMemories"}
    | {"Store", "Edit", "SetTier", "Forget", "Attach", "GetFile"}
)


@dataclass(frozen=True, slots=True)
class Caller:
    id: str
    owner: bool
    anima_id: str = ""
    person: str = limits.OWNER
    # What it presented, for a service that calls another on its behalf.
    key: str = field(default="", repr=False)
    traits: KeyTraits = field(default_factory=KeyTraits)

    @classmethod
    def holding(cls, info: KeyInfo, key: str = "") -> "Caller":
        return cls(info.id, info.owner, info.anima_id, info.person, key, info.traits)

    def require_owner(self, deed: str) -> None:
        if not self.owner:
            raise Denied(f"only an owner key may {deed}")

    def require_method(self, method: str) -> None:
        if self.traits.string and method not in STRING_METHODS:
            raise Denied(f"this key is for one String, and may not call {method}")

    def within(self, string: str) -> str:
        """The String that a request is about, which is the key's own if it has one."""
        if self.traits.string and string not in ("", self.traits.string):
            raise Denied("this key is for another String")
        return string or self.traits.string

    def require_memory(self, anima: pb.Anima, *, writing: bool) -> None:
        """With memory off nothing is written, and only the owner may still look."""
        if not anima.policy.memory and (writing or not self.owner):
            raise MemoryOff("this Anima's memory is off; the owner turns it on with `anima policy --memory on`")

    def reachable(self, animas: Mapping[str, pb.Anima]) -> list[pb.Anima]:
        if self.owner:
            return list(animas.values())
        return [animas[self.anima_id]] if self.anima_id in animas else []

    def anima(self, name: str, animas: Mapping[str, pb.Anima]) -> pb.Anima:
        """A client key gets the same refusal whether or not the other name exists."""
        folded = name.casefold()
        found = [anima for anima in self.reachable(animas) if not name or anima.name.casefold() == folded]
        if len(found) == 1:
            return found[0]
        if not self.owner:
            raise Denied("this key is for another Anima")
        if found:
            raise Invalid(f"say which Anima: {', '.join(anima.name for anima in found)}")
        raise NotFound(
            f"there is no Anima named {name!r:.80}" if name else "there is no Anima yet; run `anima create NAME`"
        )

    def is_owner_speaking(self, person: str) -> bool:
        """Anyone may speak in an outside channel, or under a housemate's key, unless the owner has said otherwise."""
        return (person == limits.OWNER and not self.traits.string) or (self.traits.mine and person == self.person)

    def acting_for(self, person: str) -> str:
        if not person or person == self.person:
            return self.person
        if not (self.owner or (self.traits.front_end and person.startswith(f"{self.person}/"))):
            raise Denied("this key is for another person")
        limits.check_name(person, "person")
        return person
