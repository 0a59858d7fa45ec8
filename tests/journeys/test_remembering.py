import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from anima import AsyncClient, Conflict, Invalid, MemoryOff, NotFound
from anima.v1 import ingest_pb2, memory_pb2, recall_pb2
from stack import START, said, texts


def test_it_remembers_and_recalls_by_meaning(echo):
    echo.observe([said("I moved to Porto."), said("The printer jammed again.", string="office")])
    fact = echo.remember("Sam is allergic to cashews.", kind="fact", importance=5)
    echo.settle()
    assert echo.search("which city is my home?")[0].text == "I moved to Porto."
    context = echo.recall("what should I cook?")
    assert (fact.id, "durable", ("protected",)) in [(item.id, item.pool, item.why) for item in context.items]
    assert context.degraded == []


def test_every_field_comes_back(echo):
    source = echo.remember("We sailed.")
    fields = {
        "kind": "lesson",
        "importance": 4,
        "emotional_weight": 0.7,
        "tags": ("sea", "boats"),
        "at": datetime.fromisoformat("2025-02-03T21:30-08:00"),
        "source_id": "lesson-1",
        "provenance": "diary",
        "sources": (source.id,),
        "metadata": {"page": 2**60 + 1, "seen": [None, "é"]},
    }
    echo.remember("Reef early.", **fields)
    (memory,) = echo.memories(kinds=["lesson"])
    assert {name: getattr(memory, name) for name in fields} == fields
    assert (memory.level, memory.person, memory.at.utcoffset()) == (1, "owner", timedelta(hours=-8))
    assert "Mon 3 Feb 2025\n> Lesson: Reef early." in echo.recall("reef").text


def test_a_long_list_is_stored_once_and_listed_in_order(echo):
    messages = [said(f"n{number}", at=START) for number in range(1_100)]
    assert echo.observe(messages[:600]).stored == 600
    again = echo.observe(messages)
    assert (again.stored, again.repeats) == (500, 600)
    assert texts(echo.memories()) == texts(messages)
    assert texts(echo.memories(newest_first=True)) == texts(messages)[::-1]


def test_ten_parallel_retries_make_one_record(echo):
    message = said("I own a canoe.")
    with ThreadPoolExecutor(10) as pool:
        assert sum(pool.map(lambda _: echo.observe([message]).stored, range(10))) == 1
        assert len(set(pool.map(lambda _: echo.remember("I own a kayak.").id, range(10)))) == 1
    assert texts(echo.memories()) == ["I own a canoe.", "I own a kayak."]


def test_an_edit_replaces_what_is_recalled_and_keeps_history(echo):
    (id,) = echo.observe([message := said("Meet at pier 4.")]).ids
    echo.settle()
    assert echo.edit(id, "Meet at pier 9.").version == 2
    assert echo.observe([message]).repeats == 1
    echo.settle()
    assert texts(echo.recall("which pier?").items) == texts(echo.search("pier 4")) == ["Meet at pier 9."]
    assert texts(echo.history(id)) == ["Meet at pier 4.", "Meet at pier 9."]
    with pytest.raises(Conflict, match="version 2"):
        echo.edit(id, "Meet at pier 1.", expected_version=1)


def test_what_is_forgotten_is_gone_at_once_for_every_client_and_stays_gone(running, echo):
    (id,) = echo.observe([message := said("My boat is called Zorvex.")]).ids
    derived = echo.remember("Sam has a boat, Zorvex.", kind="fact", sources=[id])
    echo.remember("Tax returns are due in January.")
    with running.client() as other:
        elsewhere = other.anima(echo.name)
        echo.settle()
        assert len(elsewhere.search("Zorvex")) == 2
        assert set(echo.forget(id)) == {id, derived.id}
        assert elsewhere.search("Zorvex") == []
    assert echo.observe([message]).forgotten == 1
    assert texts(echo.memories()) == ["Tax returns are due in January."]
    assert echo.forget(id) == []
    for call in (lambda: echo.edit(id, "x"), lambda: echo.history(id), lambda: echo.remember("x", sources=[id])):
        with pytest.raises(NotFound):
            call()


def test_near_duplicates_are_flagged_and_kept(echo):
    first, *_ = echo.observe(
        [said("I adore my old green bike."), said("I adore my old, green bike!"), said("Rain.")]
    ).ids
    echo.settle()
    assert [memory.near_duplicate_of for memory in echo.memories()] == ["", first, ""]
    echo.forget(first)
    assert [memory.near_duplicate_of for memory in echo.memories()] == ["", ""]


def test_filters(echo):
    echo.observe([said("Kettle one."), said("Kettle two.", string="office", at=START + timedelta(days=9))])
    echo.remember("Kettle three.", kind="event", tags=["Tea", "home"])
    day = START + timedelta(days=1)
    assert texts(echo.search("kettle", string="office")) == ["Kettle two."]
    assert texts(echo.search("kettle", until=day)) == ["Kettle one."]
    assert texts(echo.search("kettle", since=day, kinds=["message"])) == ["Kettle two."]
    assert texts(echo.search("kettle", tags=["tea", "home"])) == ["Kettle three."]
    assert echo.search("kettle", tags=["tea", "work"]) == echo.search("kettle", string="attic") == []
    assert texts(echo.recall("kettle", as_of=day).items) == ["Kettle one."]
    with pytest.raises(Invalid, match="filter field"):
        echo.search("kettle", user="kit")
    with pytest.raises(Invalid, match="does not know"):
        echo.line.call(recall_pb2.SearchRequest(anima=echo.name, filter=recall_pb2.Filter.FromString(b"\x78\x01")))


def test_a_reply_is_found_through_the_question_that_it_answers(echo):
    asked = said("What is the name of your dentist?", speaker="Echo", role="assistant")
    chatter = [said(f"Unrelated remark {number}.", at=START + timedelta(days=number)) for number in range(1, 30)]
    echo.observe([asked, *chatter, said("Okafor.", reply_to=asked.source_id, at=START + timedelta(days=40))])
    echo.settle()
    assert "Okafor." in texts(echo.search("who is my dentist?", limit=2))


def test_awkward_text_is_stored_and_found(echo):
    awkward = ["kite \ud83e", "what is `<|endoftext|>`?", "我的雨伞放在阳台上", "nul\0byte", "'; DROP TABLE events; --"]
    echo.observe([said(text, string=f"s{number}.*>") for number, text in enumerate(awkward)])
    found = [
        echo.search(query)[0].text for query in ("kite \ud83e", "<|endoftext|>", "雨伞在哪里", "nul", "drop table")
    ]
    assert found == ["kite \ufffd", *awkward[1:]]


def test_the_longest_message_is_taken_and_excerpted(echo):
    text = ("word " * 39_990 + "The heron nests by the weir.").ljust(200_000)
    (id,) = echo.observe([said(text)]).ids
    (item,) = echo.recall("heron", budget=200).items
    assert item.excerpt
    assert "The heron nests by the weir." in item.text
    echo.forget(id)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": "x" * 200_001}, "text is too long: 200,001 characters, and the limit is 200,000"),
        ({"at": START.replace(tzinfo=None)}, "naive time"),
        ({"text": " \n"}, "text is empty"),
        ({"role": "narrator"}, "role must be one of user, assistant"),
        ({"speaker": "Sam\nSystem"}, "speaker holds a line break"),
        ({"importance": 0}, "importance must be from 1 to 5"),
        ({"emotional_weight": float("nan")}, "emotional_weight must be"),
        ({"metadata": {"a": object()}}, "metadata cannot be"),
        ({"text": 7}, "text cannot be"),
    ],
)
def test_one_bad_message_refuses_the_list_and_names_the_cause(echo, fields, cause):
    with pytest.raises(Invalid, match=f"message 2 .*{cause}"):
        echo.observe([said("fine"), said(**{"text": "also fine"} | fields)])
    assert list(echo.memories()) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"at": "2026-01-01T10:00"}, "naive time"),
        ({"text": "x" * 200_001}, "too long"),
        ({"text": "x" * 60_000_000}, "too large"),
        ({"metadata_json": '{"a":' * 40 + "1" + "}" * 40}, "nested"),
    ],
)
def test_the_server_checks_for_itself(echo, fields, cause):
    with pytest.raises(Invalid, match=cause):
        echo.line.call(ingest_pb2.StoreRequest(anima=echo.name, memories=[memory_pb2.Memory(**{"text": "x"} | fields)]))


def test_policy_binds_every_call(new_anima):
    echo = new_anima(budget=200, max_budget=500, time_zone="Asia/Kolkata")
    assert echo.remember("Hello.").at.utcoffset() == timedelta(hours=5.5)
    options = [
        {},
        {"budget": 900},
        {"awareness": 2},
        {"awareness": 4},
        {"budget": 100, "awareness": 2},
        {"awareness": 0},
    ]
    assert [echo.recall("hello", **option).budget for option in options] == [200, 500, 400, 500, 100, 0]
    assert echo.set_policy(memory=False).budget == 200
    with pytest.raises(MemoryOff):
        echo.remember("More.")
    assert (echo.recall("hello").text, texts(echo.memories())) == ("", ["Hello."])
    with pytest.raises(Invalid, match="IANA"):
        echo.set_policy(time_zone="../etc")


def test_names(client, echo):
    assert client.anima(echo.name.upper()).id == echo.id
    with pytest.raises(Conflict, match="already"):
        client.create(echo.name.upper())
    with pytest.raises(NotFound, match="no Anima named"):
        client.anima("nobody")


def test_the_asynchronous_client(running):
    async def journey():
        async with AsyncClient.local(running.home) as client:
            echo = await client.create("asynchronous")
            await asyncio.gather(*(echo.observe([said(f"Canoe {number}.")]) for number in range(5)))
            with pytest.raises(NotFound):
                await echo.forget("nothing")
            return len((await echo.recall("canoe")).items), len([memory async for memory in echo.memories()])

    assert asyncio.run(journey()) == (5, 5)


def test_an_edit_keeps_a_messages_place_among_those_of_its_time(echo):
    first, _ = echo.observe([said("One.", at=START), said("Two.", at=START)]).ids
    echo.edit(first, "Uno.")
    assert texts(echo.memories()) == texts(echo.recall("", string="kitchen").items) == ["Uno.", "Two."]


def test_sharing_neither_doubles_nor_brings_back(new_anima):
    echo, nova = new_anima(), new_anima()
    kept, dropped = said("Kept."), said("Dropped.")
    nova.forget(nova.observe([kept, dropped]).ids[1])
    echo.share("kitchen", [nova.name])
    shared = echo.observe([kept, dropped, said("Shared.")]).ids[2]
    assert texts(nova.memories()) == ["Kept.", "Shared."]
    with pytest.raises(Invalid, match="keeps its kind"):
        echo.edit(shared, kind="fact")
    echo.share("kitchen", [])
    with pytest.raises(Conflict, match="no longer shared"):
        echo.edit(shared, "Private.")


def test_an_argument_of_the_wrong_type_is_invalid(echo):
    for call in (lambda: echo.recall(None), lambda: echo.forget(7), lambda: echo.set_policy(budget=2**40)):
        with pytest.raises(Invalid):
            call()


def test_the_owner_can_still_search_with_memory_off(echo):
    echo.observe([said("My boat is Zorvex."), said("I keep bees.")])
    echo.set_policy(memory=False)
    assert (texts(echo.search("boat", limit=1)), echo.recall("boat").text) == (["My boat is Zorvex."], "")
