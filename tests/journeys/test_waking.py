"""Recall between sessions, and between uses."""

import pickle

from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_recall.library import Library
from anima_spine import events
from apart import ask_nats
from stack import START, eventually, said, texts

WOKEN = "recall has woken"
QUERIES = ("where does my sister live?", "what should I cook?", "kettle 7")


def history():
    told = ["My sister Orla lives in Cork.", "I am allergic to cashews.", "My boat is Zorvex."]
    return [said(text) for text in [*told, *(f"Kettle {number}." for number in range(200))]]


def answers(anima):
    return [list(anima.memories()), *(anima.recall(query, now=START).text for query in QUERIES)]


def test_recall_wakes_as_it_was_unless_a_key_has_gone_since(stack):
    with stack.start().client() as client:
        echo = client.create("echo")
        boat = echo.observe(history()).ids[2]
        echo.settle()
        before = answers(echo)
    stack.stop()
    assert stack.files_holding("Zorvex") == []
    with stack.start().client() as client:
        echo = client.anima("echo")
        assert (answers(echo), stack.log.read_text().count(WOKEN)) == (before, 1)
        echo.observe([said("My sister has moved to Porto.")])
        echo.settle()
        client.lock()
        stack.run("unlock")
        assert ("Porto" in echo.recall(QUERIES[0]).text, stack.log.read_text().count(WOKEN)) == (True, 2)
        echo.forget(boat)
    stack.process.kill()  # PostgreSQL keeps the state that has the boat in it.
    stack.process.wait()
    with stack.start().client() as client:
        assert ("Zorvex" in str(answers(client.anima("echo"))), stack.log.read_text().count(WOKEN)) == (False, 2)
        client.anima("echo").settle()
        client.lock()
        stack.run("unlock")
        replayed = client.replay()
        assert (replayed.digest_before, stack.log.read_text().count(WOKEN)) == (replayed.digest_after, 3)


def test_what_is_kept_between_sessions_has_no_trace_of_the_forgotten():
    library, usual = Library(4), {"kind": pb.KIND_MESSAGE, "role": pb.ROLE_USER, "at": START.isoformat()}
    kept = pb.Memory(id="kept", text="Hello.", person="owner", string="porch", speaker="Sam", source_id="k", **usual)
    marked = dict.fromkeys(("speaker", "source_id", "reply_to"), "Zorvex")
    marked |= {"text": "Hi Zorvex! My sister Zorvex lives in Zorvex. I hate Zorvex.", "tags": ["Zorvex"], **usual}
    doomed = [
        pb.Memory(id=f"doomed {number}", person=person, string=string, **marked)
        for number, (person, string) in enumerate([("owner", "porch"), ("owner", "Zorvex"), ("Zorvex", "porch")])
    ]
    for key, memory in enumerate([kept, *doomed], 1):
        library.evolve("echo", log.Event(name=events.MEMORY_STORED, id=memory.id, key=key), memory.SerializeToString())
    list(library.chores())
    assert b"zorvex" in pickle.dumps(library).lower()
    for memory in doomed:
        library.evolve("echo", log.Event(name=events.MEMORY_FORGOTTEN, id=memory.id), None)
    assert b"zorvex" not in pickle.dumps(library).lower()


def test_an_idle_anima_is_let_go_and_read_in_again_with_all_that_was_written_meanwhile(stack):
    with stack.start(ANIMA_IDLE_SECONDS="0.4").client() as client:
        echo, nova = client.create("echo"), client.create("nova")
        bees, boat = echo.observe([said("I keep bees."), said("My boat is Zorvex.")]).ids
        assert len(list(echo.memories())) == 2
        eventually(lambda: "has let go" in stack.log.read_text())
        house = nova.remember("The house is blue.", universal=True)
        echo.edit(bees, "I keep wasps.")
        echo.forget(boat)
        echo.settle()
        assert sorted(texts(echo.memories())) == ["I keep wasps.", "The house is blue."]
        assert (texts(echo.search("stinging insects", limit=1)), echo.recall("bees").degraded) == (
            ["I keep wasps."],
            [],
        )
        nova.forget(house.id)
        assert texts(echo.memories()) == ["I keep wasps."]
        replayed = client.replay()
        assert replayed.digest_before == replayed.digest_after != ""


def test_vectors_are_made_again_when_their_stream_is_dropped(stack):
    with stack.start().client() as client:
        echo = client.create("echo")
        for text in ("I keep bees.", "I play oboe.", "I hate olives."):
            echo.observe([said(text)])
            echo.settle()
        port = stack.program("nats-server").cmdline()[-1]
        ask_nats(f"127.0.0.1:{port}", stack.home / "secrets", lambda js: js.delete_stream("ANIMA_VECTORS"))
        echo.observe([said("I moved to Porto.")])
        echo.settle()
        assert echo.recall("which city is my home?").degraded == []
