"""How long a read waits for the position that it names."""

import asyncio
from types import SimpleNamespace

import pytest

from anima import Unavailable
from anima_spine import service


def read_at(monkeypatch, position, *, head, step):
    """The reader moves on by `step` in each second."""
    world = SimpleNamespace(now=0, position=0)
    monkeypatch.setattr(service, "time", SimpleNamespace(monotonic=lambda: world.now))

    async def reach(_):
        world.now, world.position = world.now + 1, world.position + step

    async def log_head():
        return head

    world.reach, bus = reach, SimpleNamespace(log=SimpleNamespace(head=log_head))
    runner = service.Runner("recall", SimpleNamespace(vault=object, bus=bus), None)
    runner._session = world
    return asyncio.run(runner.session_at(position)).now


def test_it_waits_behind_an_import_for_as_long_as_the_reader_moves(monkeypatch):
    assert read_at(monkeypatch, 100, head=100, step=1) == 100


@pytest.mark.parametrize(("head", "step"), [(100, 0), (50, 1)])
def test_it_gives_up_on_a_stalled_reader_or_a_position_that_the_log_lacks(monkeypatch, head, step):
    with pytest.raises(Unavailable, match="position 100"):
        read_at(monkeypatch, 100, head=head, step=step)
