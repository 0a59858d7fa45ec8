"""The fold of the log's stirrings, for each Anima and person. Without a forgotten one, the rest are folded again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast
from zoneinfo import ZoneInfo

from anima.v1 import memory_pb2
from anima.v1 import stirring_pb2 as pb
from anima.v1.setup_pb2 import PsychePolicy
from anima_mind import echoes, expression, happenings
from anima_mind.course import Course, attend
from anima_mind.layers.narrative import Snapshot
from anima_mind.state import State, at, evolve
from anima_mind.stimulus import Feeling, Reading, Stimulus

CHECKPOINT = 256
TRACES = 2_000


class Waiting(NamedTuple):
    """An initiative that no reply has followed."""

    id: str = ""
    time: float = 0.0
    kind: str = ""
    text: str = ""
    # The user has spoken since, and the reply to that is its last chance.
    heard: bool = False


class Moment(NamedTuple):
    state: State = State()
    course: Course = Course()
    waiting: Waiting = Waiting()
    delivered: str = ""
    backdated: bool = False


def stimulus(message: pb.Stimulus) -> Stimulus:
    return Stimulus(*(getattr(message, name) for name in Stimulus._fields))


def happening(it: pb.Stirring) -> happenings.Happening | None:
    memory = it.sources[0] if it.sources else ""
    match it.WhichOneof("what"):
        case "heard":
            heard = it.heard
            facts = heard.novelty, memory * heard.topical, heard.disputes, heard.conviction, heard.touches
            return happenings.Heard(it.time, stimulus(heard.stimulus), memory, *facts)
        case "replied":
            return happenings.Replied(it.time, stimulus(it.replied))
        case "mused":
            return happenings.Mused(it.time, it.mused)
        case "dreamed":
            return happenings.Dreamed(it.time, it.dreamed.seed, memory, it.dreamed.signature, it.dreamed.weight)
        case "reached":
            return happenings.Reached(it.time, it.reached.kind, it.reached.subject, it.reached.due)
    return None


def after(moment: Moment, id: str, it: pb.Stirring) -> Moment:
    if (happened := happening(it)) is None:
        return moment._replace(delivered=it.delivered)
    state, course, waiting, delivered, backdated = moment
    if isinstance(happened, happenings.Heard):
        heard = it.heard
        readings = tuple(Reading(each.name, each.value, each.confidence) for each in heard.readings)
        course, backdated = (
            attend(course, Feeling(readings, heard.fine, heard.urgent, heard.unread), it.time),
            heard.backdated,
        )
        waiting = Waiting() if waiting.heard or not waiting.id else waiting._replace(heard=True)
    elif isinstance(happened, happenings.Replied):
        waiting = Waiting()
    elif it.reached.text:
        waiting = Waiting(id, it.time, it.reached.kind, it.reached.text)
    return Moment(evolve(state, happened), course, waiting, delivered, backdated)


class Mind:
    """`advance` folds a little at a time, so that a long history does not hold up its service."""

    def __init__(self) -> None:
        self.now = Moment()
        self.traces: dict[str, echoes.Trace] = {}
        # By the place of the stirring that brought each.
        self.narrative: dict[int, Snapshot] = {}
        self._stirrings: list[tuple[str, bytes]] = []
        self._checkpoints = [Moment()]
        self._folded = 0

    @property
    def behind(self) -> bool:
        return self._folded < len(self._stirrings)

    @property
    def empty(self) -> bool:
        return not any(id for id, _ in self._stirrings)

    def add(self, id: str, payload: bytes) -> int:
        self._stirrings.append((id, payload))
        return len(self._stirrings) - 1

    def remove(self, place: int) -> None:
        it, self._stirrings[place] = pb.Stirring.FromString(self._stirrings[place][1]), ("", b"")
        if it.HasField("heard"):
            self.traces.pop(it.sources[0], None)
        if place < self._folded:
            del self._checkpoints[place // CHECKPOINT + 1 :]
            self._folded, self.now = place // CHECKPOINT * CHECKPOINT, self._checkpoints[-1]
            self.narrative = {where: told for where, told in self.narrative.items() if where < self._folded}

    def advance(self, steps: int) -> None:
        for id, payload in self._stirrings[self._folded : self._folded + steps]:
            if id:
                self._fold(id, pb.Stirring.FromString(payload))
            self._folded += 1
            if not self._folded % CHECKPOINT:
                self._checkpoints.append(self.now)

    def since(self, time: float) -> Iterator[tuple[pb.Stirring, Moment]]:
        """Each stirring from the last checkpoint before `time` on, with the moment before it."""
        start = max((n for n, each in enumerate(self._checkpoints) if each.state.time <= time), default=0)
        moment = self._checkpoints[start]
        for id, payload in self._stirrings[start * CHECKPOINT : self._folded]:
            if id:
                yield (it := pb.Stirring.FromString(payload)), moment
                moment = after(moment, id, it)

    def echoing(self, now: float) -> list[str]:
        return echoes.echoes(at(self.now.state, now), list(self.traces.values())[:-8])

    def _fold(self, id: str, it: pb.Stirring) -> None:
        before, self.now = self.now.state, after(self.now, id, it)
        if self.now.state.narrative.snapshot != before.narrative.snapshot:
            self.narrative[self._folded] = self.now.state.narrative.snapshot
        if it.HasField("heard"):
            self.traces[it.sources[0]] = echoes.Trace(it.sources[0], echoes.signature(self.now.state))
            if len(self.traces) > TRACES:
                del self.traces[next(iter(self.traces))]
        elif it.HasField("dreamed") and (trace := self.traces.get(it.sources[0])):
            self.traces[trace.memory] = trace._replace(weight=it.dreamed.weight)


class Minds:
    def __init__(self) -> None:
        self.by_place: defaultdict[tuple[str, str], Mind] = defaultdict(Mind)
        self.policies: defaultdict[str, PsychePolicy] = defaultdict(PsychePolicy)
        self._held: dict[str, tuple[Mind, int, int]] = {}

    def add(self, scope: str, id: str, key: int, payload: bytes) -> None:
        mind = self.by_place[scope, pb.Stirring.FromString(payload).person]
        self._held[id] = mind, mind.add(id, payload), key

    def remove(self, id: str) -> int:
        """Returns its key, or 0 if it is no stirring."""
        mind, place, key = self._held.pop(id, (None, 0, 0))
        if mind:
            mind.remove(place)
        return key

    def drop_empty(self) -> None:
        """A mind that has nothing left would still keep its person's name."""
        for place in [place for place, mind in self.by_place.items() if mind.empty]:
            del self.by_place[place]

    def behind(self) -> Mind | None:
        return next((mind for mind in self.by_place.values() if mind.behind), None)

    def voice(self, anima: memory_pb2.Anima) -> expression.Voice:
        policy = self.policies[anima.id]
        setting = cast(expression.Setting, policy.expression or "subtle")
        return expression.Voice(setting, tuple(policy.hollow_phrases), ZoneInfo(anima.policy.time_zone))


def told(moment: Moment, now: float, voice: expression.Voice, names: Mapping[str, str], alike: list[str]) -> list[str]:
    """The lines for a context."""
    lines = expression.express(moment.state, moment.course, now, voice, names, alike)
    if moment.waiting.text:
        lines.append(
            f"You wrote to them first, and they may not have seen it: {expression.quoted(moment.waiting.text)}"
        )
    return lines
