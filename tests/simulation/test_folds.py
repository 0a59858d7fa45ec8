"""Seeded writes, edits, forgets, undone batches, crashes and clock jumps, on the real ingest and vault in memory.

Each fold that has lived through all that must equal one made afresh from the log, and hold what was acknowledged.
"""

import random
from collections import Counter
from dataclasses import asdict
from math import inf
from types import SimpleNamespace

import pytest

from anima import NotFound
from anima.log.v1.core_pb2 import NoticeBody
from anima.v1 import derive_pb2, ingest_pb2
from anima.v1 import memory_pb2 as pb
from anima_ingest import journal
from anima_mind.minds import Moment
from anima_recall.library import Library
from anima_spine.minding import Minding
from anima_succession import watch
from anima_succession.decide import DAY
from keep import Crash, awaited
from stack import START

STEPS = 250
TOPICS = ["kettle", "garden", "boat", "oboe", "bees", "chess"]


class Reader:
    """Recall's two folds."""

    def __init__(self, keep):
        self.bus, self.keyring, self.position = keep.bus, keep.keyring(), 0
        self.library, self.minding = Library(4), Minding()

    async def read(self):
        async for entry in self.bus.entries(self.position):
            await self.keyring.load_for([entry])
            for event in entry.body.events:
                read = entry.body.scope, event, self.keyring.open(event, entry.body.scope)
                self.keyring.drop([self.minding.evolve(*read) or self.library.evolve(*read)])
            self.position = entry.position
        await self.minding.catch_up()
        return self

    def state(self):
        minds = self.minding.minds.by_place
        digests = {scope: self.library.digest(scope) for scope in self.library.animas}
        return digests, {place: mind.now for place, mind in minds.items() if mind.now != Moment()}

    def memories(self, anima):
        shelf = self.library.shelf(anima.id, "owner")
        return {id: shelf.memory(row) for id, row in shelf.rows.items()}


def books(ledger):
    def plain(book):
        memories = {id: asdict(held) for id, held in book.memories.items()}
        sources = {source: held.id for source, held in book.sources.items()}
        return book.position, book.hash, memories, sources, book.derivatives, book.made, book.changed, book.shares

    return ledger.animas, {scope: plain(book) for scope, book in ledger.books.items() if book.hash}


class Life:
    def __init__(self, keep, seed, monkeypatch):
        self.keep, self.chance, self.now, self.tally = keep, random.Random(seed), START.timestamp(), Counter()
        self.texts, self.known, self.batches, self.number = {}, {}, {}, 0
        clock = SimpleNamespace(time=lambda: self.now, time_ns=lambda: int(self.now * 1e9), monotonic=float)
        monkeypatch.setattr(watch, "time", clock)
        monkeypatch.setattr(journal, "time", clock)

    async def begin(self):
        self.echo, self.nova = await self.keep.create(), await self.keep.create("nova")
        await self.keep.call_async(ingest_pb2.ShareStringRequest(anima="echo", others=["nova"], string="shared"))
        self.reader, self.watch = await Reader(self.keep).read(), await self.new_watch()
        arranged = NoticeBody(name="arranged", time=self.now, absence_seconds=90 * DAY, grace_seconds=30 * DAY)
        self.watch.keep(self.echo.id, bytes(32), [])
        await self.watch.append(self.echo.id, arranged)

    async def new_watch(self):
        fresh = watch.Watch(self.keep.vault.folder / "succession", self.keep.bus)
        await fresh._catch_up()
        return fresh

    async def send(self, request):
        """As a client does: again after a crash."""
        request.anima = "echo"
        self.keep.writes_left = self.chance.randrange(3) if self.chance.random() < 0.15 else inf
        try:
            return await self.keep.call_async(request)
        except Crash:
            self.tally["crashes"] += 1
            await self.keep.start()
            self.watch = await self.new_watch()
            return await self.keep.call_async(request)
        finally:
            self.keep.writes_left = inf

    def memory(self, **fields):
        self.number += 1
        text = f"Note {self.number} on the {self.chance.choice(TOPICS)}."
        return pb.Memory(text=text, source_id=f"m{self.number}", **fields)

    def message(self, **fields):
        string, role = self.chance.choice(["shared", "private"]), self.chance.choice([pb.ROLE_USER, pb.ROLE_ASSISTANT])
        return self.memory(string=string, speaker="Sam", role=role, **fields)

    def some(self):
        return self.chance.sample(list(self.texts), min(len(self.texts), self.chance.randint(1, 2)))

    async def store(self, *memories, batch_id=""):
        receipts = (await self.send(ingest_pb2.StoreRequest(memories=memories, batch_id=batch_id))).receipts
        self.texts |= {receipt.id: memory.text for receipt, memory in zip(receipts, memories, strict=True)}
        return [receipt.id for receipt in receipts]

    async def say(self):
        await self.store(self.message(drew_on=self.some() if self.chance.random() < 0.3 else []))

    async def derive(self):
        await self.store(self.memory(sources=self.some(), claim={"form": "fact"}))

    async def stir(self):
        felt = {"stimulus": {"valence": self.chance.uniform(-1, 1), "arousal": 0.5, "confidence": 1}}
        stirring = {"person": "owner", "time": self.now, "sources": self.some()[:1], "heard": felt}
        await self.send(derive_pb2.StirRequest(stirrings=[stirring]))

    async def edit(self):
        id, text = self.some()[0], self.memory().text
        await self.send(ingest_pb2.EditRequest(id=id, fields=["text"], memory={"text": text}))
        self.texts[id] = text
        self.went(self.resting_on({id}, lambda it: it.HasField("claim") and not it.claim.corrected) - {id})

    async def forget(self):
        await self.send(ingest_pb2.ForgetRequest(id=(id := self.some()[0])))
        self.went(self.resting_on({id}, lambda _: True))

    async def bring_in(self):
        intake = {"intake": {"name": "old chats", "digest": self.memory().text}}
        batch = (await self.send(ingest_pb2.PutRequest(entry=intake))).memory.id
        self.batches[batch] = await self.store(*(self.message() for _ in range(4)), batch_id=batch)

    async def undo(self):
        if self.batches:
            batch, ids = self.batches.popitem()
            try:
                await self.send(ingest_pb2.UndoRequest(id=batch))
            except NotFound:
                assert self.keep.journal.ledger.books[self.echo.id].memories[batch].forgotten
            self.went(self.resting_on(set(ids), lambda it: not it.role))

    async def jump(self):
        self.now += self.chance.choice([-200, -1, 1, 40, 100]) * DAY
        await self.watch.let_pass(0)
        await self.watch.let_pass(self.chance.choice([1, 31]) * DAY)
        self.tally[self.watch.switches[self.echo.id].state] += 1

    def resting_on(self, ids, follows):
        """By the lineage of every memory that the reader has ever shown, which is in the order of writing."""
        for id, memory in self.known.items():
            if ids & {*memory.sources, *memory.drew_on} and follows(memory):
                ids.add(id)
        return ids

    def went(self, ids):
        self.texts = {id: text for id, text in self.texts.items() if id not in ids}

    async def live(self):
        weights = {"say": 8, "derive": 3, "stir": 3, "edit": 2, "forget": 2, "bring_in": 1, "undo": 1, "jump": 3}
        for step in self.chance.choices(list(weights), list(weights.values()), k=STEPS):
            await getattr(self, step if self.texts else "say")()
            held = (await self.reader.read()).memories(self.echo)
            self.known |= held
            assert {id: it.text for id, it in held.items() if not it.HasField("entry")} == self.texts, step
            shared = {id: it.text for id, it in held.items() if it.string == "shared"}
            assert {id: it.text for id, it in self.reader.memories(self.nova).items()} == shared, step


@pytest.mark.parametrize("seed", range(4))
@awaited
async def test_live_state_equals_replayed_state(new_keep, monkeypatch, seed):
    life = Life(keep := await new_keep(), seed, monkeypatch)
    await life.begin()
    await life.live()
    ledger = keep.journal.ledger
    assert life.reader.state() == (await Reader(keep).read()).state()
    assert life.watch.switches == (await life.new_watch()).switches
    assert books(ledger) == books((await keep.start()).journal.ledger)
    keyring, forgotten = keep.keyring(), 0
    async for entry in keep.bus.entries(0):
        await keyring.load_for([entry])
        for event in entry.body.events:
            if event.key and (held := ledger.books[entry.body.scope].memories.get(event.id)):
                assert (keyring.key(event.key) is None) == held.forgotten
                forgotten += held.forgotten
    assert min(forgotten, life.tally["crashes"], life.tally["active"], life.tally["claimable"]) > 0
