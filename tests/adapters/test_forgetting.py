from contextlib import suppress
from itertools import count

from anima.v1 import memory_pb2 as pb
from keep import Crash, awaited


@awaited
async def test_every_animas_replies_go_with_the_universal_memory_that_they_used(new_keep):
    for writes in count():
        keep = await new_keep()
        animas = [await keep.create(name) for name in ("echo", "nova")]
        house = await keep.remember("The house is blue.", "echo", universal=True)
        spoken = {"role": pb.ROLE_ASSISTANT, "string": "porch", "speaker": "It"}
        for anima in animas:
            await keep.remember("Blue, like your house.", anima.name, drew_on=[house], **spoken)
            await keep.remember("Good night.", anima.name, **spoken)
        keep.writes_left, gone = writes, None
        with suppress(Crash):
            gone = await keep.forget(house, "echo")
        await (await keep.start()).forget(house, "echo")
        left = [await keep.texts(scope) for scope in (*(anima.id for anima in animas), "universal")]
        assert left == [["Good night."], ["Good night."], []]
        if gone:
            break
    assert (gone[0], len(gone), writes) == (house, 2, 4)


@awaited
async def test_a_reply_does_not_return_with_a_core_once_its_universal_memory_is_forgotten(new_keep):
    keep, other = await new_keep(), await new_keep()
    echo, _ = await keep.create(), await keep.create("nova")
    house = await keep.remember("The house is blue.", "echo", universal=True)
    await keep.remember("Blue it is.", "echo", drew_on=[house], role=pb.ROLE_ASSISTANT, string="porch", speaker="It")
    await other.restore(await keep.export("nova"))
    await other.forget(house, "nova")
    await other.restore(await keep.export("echo"))
    assert await other.texts(echo.id) == []
