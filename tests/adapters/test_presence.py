import pytest

from anima.v1 import ingest_pb2
from anima.v1.vault_pb2 import KeyInfo
from anima_spine.caller import Caller
from keep import awaited


@pytest.mark.parametrize(
    ("person", "traits", "present"),
    [
        ("owner", {}, True),
        ("kit", {}, False),
        ("owner", {"string": "porch"}, False),
        ("fiction/voyage", {"fiction": True}, False),
        ("fiction/voyage", {"fiction": True, "mine": True}, True),
    ],
)
@awaited
async def test_only_the_owners_own_chats_show_that_they_are_here(new_keep, person, traits, present):
    keep = await new_keep()
    key = KeyInfo(id="key", anima_id=(await keep.create()).id, person=person, traits=traits)
    turn = {"text": "Hello.", "role": "ROLE_USER", "string": "porch", "speaker": "Sam"}
    await keep.call_async(ingest_pb2.StoreRequest(memories=[turn]), Caller.holding(key))
    assert (await keep.bus.entry(await keep.bus.log.head())).body.events[0].presence == present
