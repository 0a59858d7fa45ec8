"""Who works on an import first, and in which order Ghost embeds."""

import asyncio
from types import SimpleNamespace

import numpy as np

from anima.log.v1 import log_pb2 as log
from anima_ghost.backlog import Backlog
from anima_spine import events, precedence
from anima_spine.control import Report
from anima_spine.progress import Progress


def stored(position, keys, batch_id=""):
    made = [log.Event(name=events.MEMORY_STORED, id=str(key), key=key, batch_id=batch_id) for key in keys]
    return events.Entry(position, log.CommitBody(scope="echo", events=made))


def test_ghost_takes_live_writes_first_and_an_import_by_its_own_times():
    backlog, times, order = Backlog(4), {2: 10, 3: 50, 4: 30, 5: 40, 6: 20}, []
    for entry in (stored(1, [1]), stored(2, [2, 3, 4], "import"), stored(3, [5, 6], "import"), stored(4, [7])):
        backlog.evolve(entry)
    while backlog.waiting:
        if backlog.undated(position := backlog.upcoming()):
            backlog.date(position, times)
        else:
            order.append(backlog.in_turn(position)[0])
            backlog.embedded(order[-1], np.ones((1, 4), np.int8))
    assert (order, backlog.imports) == ([7, 1, 3, 5, 4, 6, 2], {})


def test_the_rest_wait_for_an_import_to_end_and_for_recall_to_read_it(monkeypatch):
    world = SimpleNamespace(now=100.0, bytes=0, last_seq=0, recall=0)
    monkeypatch.setattr(precedence, "time", SimpleNamespace(monotonic=lambda: world.now))

    async def stream_info(_):
        return SimpleNamespace(state=world)

    async def ask(_):
        return Report(state="serving", position=world.recall)

    stream = SimpleNamespace(name="log", js=SimpleNamespace(stream_info=stream_info))
    readers = precedence.Precedence(stream, None), precedence.Precedence(stream, SimpleNamespace(ask=ask))

    def waiting(**changes):
        vars(world).update(changes)
        return [asyncio.run(reader.must_wait()) for reader in readers]

    assert waiting() == [True, True]  # One look cannot tell.
    assert waiting(bytes=900, last_seq=1) == [False, False]
    assert waiting(bytes=400_000, last_seq=2, now=100.5) == [True, True]
    assert waiting(bytes=400_900, last_seq=3, now=101) == [False, True]
    assert waiting(recall=2, now=102) == [False, False]


def test_a_resting_reader_is_woken_only_by_one_who_waits_for_it():
    async def main():
        progress = Progress()
        resting, trailing = asyncio.create_task(progress.rest(3_600)), asyncio.create_task(progress.trail(1))
        await asyncio.sleep(0)
        assert not progress.awaited
        reaching = asyncio.create_task(progress.reach(1))
        await resting
        progress.advance(1)
        await asyncio.gather(trailing, reaching)
        assert not progress.awaited

    asyncio.run(main())
