import asyncio
import io
from contextlib import suppress
from itertools import count

import pytest

from anima import AnimaError, Conflict, Damaged, Invalid, MemoryOff, Unauthenticated
from anima.v1 import custody_pb2, file_pb2, ingest_pb2
from anima_core.sections import MAGIC
from keep import Crash, awaited


def halves(core):
    middle = core.rindex(MAGIC)
    return core[:middle], core[middle:]


async def share(keep, *names):
    await keep.call_async(ingest_pb2.ShareStringRequest(anima=names[0], others=names[1:], string="porch"))


@awaited
async def test_a_restore_cut_short_at_any_write_is_finished_by_running_it_again(new_keep):
    keep = await new_keep()
    echo, boat = await keep.create(), await keep.remember("My boat is Zorvex.")
    await keep.remember("The house is blue.", universal=True)
    file = (await keep.call_async(file_pb2.AttachRequest(string="shed", name="door.png", content=b"\0door"))).memory
    log, _ = halves(await keep.export())
    await keep.forget(boat)
    core = log + halves(await keep.export())[1]
    for writes in count():
        other = await new_keep()
        other.writes_left = writes
        with suppress(Crash):
            await other.restore(core)
            break
        await other.start()
        if other.journal.restoring and other.journal.ledger.animas:
            with pytest.raises(MemoryOff, match="cut short"):
                await other.remember("This would fork its chain.")
            with pytest.raises(Conflict, match="half restored"):
                await other.export()
        with suppress(Conflict):  # Only the destruction of keys was left, and the start has seen to that.
            await other.restore(core)
        assert (await other.texts(echo.id), await other.texts("universal")) == (["door.png"], ["The house is blue."])
        assert (await other.call_async(file_pb2.GetFileRequest(id=file.id))).content == b"\0door"
        await other.remember("It takes writes again.")
    assert writes == 10


@awaited
async def test_a_half_restored_anima_can_be_destroyed(new_keep):
    keep, other = await new_keep(), await new_keep()
    await keep.create()
    await keep.remember("I keep bees.")
    other.writes_left = 3
    with pytest.raises(Crash):
        await other.restore(await keep.export())
    await (await other.start()).call_async(custody_pb2.DestroyRequest(anima="echo"))
    assert (other.journal.ledger.animas, await other.bus.files.subjects()) == ({}, [])


@awaited
async def test_a_restore_goes_on_when_its_caller_hangs_up(new_keep):
    keep, other = await new_keep(), await new_keep()
    echo = await keep.create()
    await keep.remember("I keep bees.")
    restoring = asyncio.create_task(other.restore(await keep.export()))
    while not other.vault.store.has_scope(echo.id):  # noqa: ASYNC110
        await asyncio.sleep(0)
    restoring.cancel()
    await other.create("nova")
    assert (await other.texts(echo.id), other.journal.restoring) == (["I keep bees."], {})


@awaited
async def test_a_later_core_is_not_laid_over_an_earlier_one(new_keep):
    keep, other = await new_keep(), await new_keep()
    await keep.create(), await keep.create("nova")
    await keep.remember("The house is blue.", "echo", universal=True)
    await other.restore(await keep.export("echo"))
    await keep.remember("The door is red.", "echo", universal=True)
    await keep.remember("I keep bees.", "echo")
    with pytest.raises(Conflict, match="already here"):
        await other.restore(await keep.export("echo"))
    assert (await other.restore(await keep.export("nova"))).universal_left
    assert await other.texts("universal") == ["The house is blue."]


@awaited
async def test_keys_newer_than_the_log_take_only_what_went(new_keep):
    keep, other = await new_keep(), await new_keep()
    echo, said = await keep.create(), await keep.remember("Meet at pier 4.")
    fact = await keep.remember("They meet at pier 4.", sources=[said], claim={"form": "fact"})
    await keep.remember("See you there.", drew_on=[fact], string="kitchen", speaker="echo", role="ROLE_ASSISTANT")
    log, _ = halves(await keep.export())
    await keep.call_async(ingest_pb2.EditRequest(id=said, fields=["text"], memory={"text": "Meet at pier 9."}))
    await other.restore(log + halves(await keep.export())[1])
    assert await other.texts(echo.id) == ["Meet at pier 4.", "See you there."]


@awaited
async def test_a_forgotten_shared_message_does_not_return_with_another_animas_older_core(new_keep):
    keep, other = await new_keep(), await new_keep()
    _, nova = await keep.create(), await keep.create("nova")
    await share(keep, "echo", "nova")
    said = await keep.remember("My boat is Zorvex.", "echo", string="porch", speaker="Sam", role="ROLE_USER")
    older = await keep.export("nova")
    await keep.forget(said, "echo")
    await other.restore(await keep.export("echo"))
    await other.restore(older)
    assert await other.texts(nova.id) == []


@awaited
async def test_a_damaged_core_is_refused_and_changes_nothing(new_keep):
    keep, other = await new_keep(), await new_keep()
    await keep.create()
    await keep.remember("I keep bees.")
    _, old_keys = halves(await keep.export())
    await keep.remember("I play oboe.")
    log, keys = halves(whole := await keep.export())
    faults = {
        "cut off": whole[:-9],
        "damaged at byte": whole[:200] + bytes([whole[200] ^ 1]) + whole[201:],
        "not an Anima Core": b"hello",
        "half of a backup": keys,
        "newer release": whole[:15] + b"\x02" + whole[16:],
        "number of passes": whole.replace(b"\x10\x40\x18\x01", b"\x10\x40\x18\x7f"),
        "older than the log": log + old_keys,
    }
    for cause, data in faults.items():
        with pytest.raises((Damaged, Invalid), match=cause):
            await other.restore(data)
    with pytest.raises(Unauthenticated):
        await other.restore(whole, "another passphrase")
    for place in [*range(60), *range(len(log) - 8, len(log) + 70), *range(60, len(whole), 997)]:
        altered = io.BytesIO(whole)
        altered.getbuffer()[place] ^= 0x41
        for data in (altered.getvalue(), whole[:place]):
            with pytest.raises(AnimaError):
                await other.restore(data)
    assert (other.bus.log.held, other.bus.files.held, other.vault.store.scope_keys("universal")) == ({}, {}, [])
