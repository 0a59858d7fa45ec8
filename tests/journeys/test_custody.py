import json
from collections import deque
from datetime import UTC, datetime, timedelta

import pytest

from anima import Client, Invalid, NotFound, Unauthenticated, signing
from front_end import FrontEnd
from stack import PASSPHRASE, SAMPLE, START, Stack, eventually, said, texts
from traces import everything_in_core, everything_in_home


@pytest.fixture
def elsewhere(tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    other = Stack(folder)
    yield other
    other.stop()


def test_a_planted_word_leaves_no_trace_for_someone_with_the_passphrase_and_every_file(stack, model):
    with stack.start().client() as client:
        echo, now = client.create("echo"), datetime.now(UTC)
        echo.set_model(model.url, "mock")
        echo.set_identity(personality="Dry wit.")
        stack.run("backups", stack.folder / "backups")
        front, secret = FrontEnd(stack, echo), "I am so happy, my boat is called Zorvex."
        model.script = ["Zorvex is a fine name.", "Your boat is called Zorvex."]
        front.send(secret)
        echo.observe([said("I keep bees.", at=now)])
        echo.settle()
        front.send("What is my boat called?")
        model.usual = lambda _, request: json.dumps(
            {"facts": ["Sam keeps bees.", "The user's boat is called Zorvex."], "relations": [], "sentences": []}
        )
        deque(echo.consolidate("meditation"))
        echo.reflect()
        stack.run("backups", stack.folder / "backups")
        (first,) = (each for each in echo.memories() if each.text == secret)
        assert (
            stack.run("why", next(each.id for each in echo.memories(form="fact") if "Zorvex" in each.text)).count(
                first.id
            )
            == 1
        )
        going = echo.preview([first.id]).memories
        assert {"Your boat is called Zorvex.", "The user's boat is called Zorvex."} <= set(texts(going))
        assert b"Zorvex" in everything_in_core(stack.folder / "backups")

        done = stack.json("forget", first.id, "--receipt", stack.folder / "receipt")
        assert set(done["forgotten"]) == {each.id for each in going}
        assert json.loads(echo.sign())["fingerprint"] in stack.run("verify-receipt", stack.folder / "receipt")
        model.usual = "Noted."
        front.send(secret, "Zorvex is a fine name.", "Good night.")
        eventually(lambda: b"zorvex" not in everything_in_core(stack.folder / "backups").lower())
        assert "zorvex" not in str([echo.snapshot(), echo.graph(limit=999), echo.psyche(), done]).lower()
    stack.stop()
    held = everything_in_home(stack)
    assert (b"I keep bees." in held, b"zorvex" in held.lower(), stack.files_holding("Zorvex")) == (True, False, [])


def test_forgetting_by_mention_stretch_and_episode(echo, running):
    echo.set_identity(personality="Fond of Ann.")
    lines = [
        "Ann's coming at six.",
        "We are planning a trip.",
        "I called ANN.",
        "Tea is at four.",
        "Bees swarm in May.",
    ]
    ids = echo.observe([said(text, at=START + timedelta(days=day)) for day, text in enumerate(lines)]).ids
    echo.observe([said("Hello.", speaker="Ann", string="porch"), said("Locks are oiled.", string="shed")])
    echo.edit(echo.remember("Ann has the key.").id, "Someone has the key.")
    echo.meet("Ann")
    echo.set_tier(ids[2:3], "archived")
    which = "--anima", echo.name
    assert "needs --yes" in running.refusal("forget", "--mentions", "ann", *which)
    found = running.json("forget", "--mentions", "ann", "--dry-run", *which)
    assert (len(found["memories"]), found["kept"], len(list(echo.memories()))) == (5, ["identity"], 8)
    running.run("forget", "--mentions", "ann", "--yes", *which)
    echo.forget_all(
        echo.preview(string="kitchen", since=START + timedelta(days=3), until=START + timedelta(days=4)).selected
    )
    deque(echo.consolidate("meditation"))
    echo.forget_all(echo.preview(episode=next(echo.memories(form="episode", string="shed")).id).selected)
    assert texts(echo.memories(kinds=["message", "general"])) == ["We are planning a trip.", "Bees swarm in May."]
    with pytest.raises(Invalid, match="say what"):
        echo.preview()


def test_a_core_wakes_the_same_anima_elsewhere(stack, elsewhere, model):
    core = stack.folder / "echo.anima"
    with stack.start().client() as client:
        echo, nova = client.create("echo"), client.create("nova")
        stack.run("import", SAMPLE / "history.jsonl", "--anima", "echo")
        echo.set_identity(personality="Dry wit.")
        echo.set_model(model.url, "mock", secret="sk-1")
        echo.share("porch", ["nova"])
        (shared,) = nova.observe([said("The porch light is out.", string="porch")]).ids
        client.anima("echo", person="kit").remember("Kit's locker is 52.")
        echo.remember("The house is blue.", universal=True)
        file = echo.attach("shed", "door.png", b"\0" * 700_000)
        echo.forget(echo.observe([gone := said("My boat is Zorvex.")]).ids[0])
        echo.settle()
        stack.run("export", core, "--anima", "echo")
        before, fingerprint = echo.snapshot(), json.loads(echo.sign())["fingerprint"]
        assert "exists already" in stack.refusal("export", core, "--anima", "echo")
    with elsewhere.start().client() as client:
        (cut := core.with_name("cut.anima")).write_bytes(core.read_bytes()[:-9])
        assert "cut off" in elsewhere.refusal("restore", cut)
        assert "not a whole receipt" in elsewhere.refusal("verify-receipt", cut)
        assert elsewhere.json("restore", core)["fingerprint"] == fingerprint
        echo = client.anima()
        echo.settle()
        assert (echo.snapshot(), echo.recall("bike").degraded, len(echo.file(file.id))) == (before, [], 700_000)
        assert texts(client.anima(person="kit").memories()) == ["Kit's locker is 52."]
        assert (echo.observe([gone]).forgotten, echo.edit(shared, "It is on.").version) == (1, 2)
        list(echo.chat("Hello again."))
        assert (model.headers[-1]["authorization"], client.verify().commits > 5) == ("Bearer sk-1", True)


def test_an_old_backup_follows_a_forget_and_keys_rotate_and_an_anima_ends(stack, running):
    folder = stack.folder / "backups"
    with stack.start().client() as client:
        echo, nova = client.create("kept"), client.create("nova")
        echo.share("kitchen", ["nova"])
        boat, _ = echo.observe([said("My boat is Zorvex."), said("I keep bees.")]).ids
        key, spare = echo.create_key().secret, client.create_spare("recovery key", PASSPHRASE)
        stack.run("backups", folder, "--every", 2)
        stack.run("backups", "--keep", 30)
        assert (client.backups().every_hours, client.backups().keep) == (2, 30)
        late = client.create("late")
        keys = (folder / echo.id / "keys.anima").read_bytes()
        stack.run("rotate-keys")
        echo.forget(boat)
        eventually(lambda: (folder / echo.id / "keys.anima").read_bytes() != keys)
        eventually(lambda: b"Zorvex" not in everything_in_core(folder / echo.id))
        eventually(lambda: any((folder / late.id).glob("log-*")))
        late.destroy()
        running.run("restore", folder / echo.id)
        assert [each["text"] for each in running.json("list", "--anima", "kept")["memories"]] == ["I keep bees."]
        with pytest.raises(Unauthenticated):
            client.unlock(spare)
        assert "needs --yes" in stack.refusal("destroy", "kept")
        assert signing.verify_statement(echo.destroy(), signing.RECEIPT)["destroyed"]
        eventually(lambda: not (folder / echo.id / "keys.anima").exists())
        with pytest.raises(NotFound):
            echo.recall("bees")
        with Client(client.line.address, key) as guest, pytest.raises(Unauthenticated):
            guest.anima()
    stack.stop()
    with stack.start().client() as client:
        client.settle()
        assert (list(client.animas()), texts(client.anima().memories())) == ([nova.name], ["I keep bees."])
        assert list(client.create("kept").memories()) == []
        assert client.verify().commits > 5


def test_the_past_is_shown_untouched_and_a_head_is_saved(running, echo, tmp_path):
    which, id = ("--anima", echo.name), echo.remember("Meet at pier 4.").id
    echo.edit(id, "Meet at pier 9.")
    stored, edited = running.json("events", "--id", id, *which)["events"]
    assert (stored["name"], edited["name"]) == ("memory.stored", "memory.edited")
    then = running.json("replay", "--until", stored["position"], *which)["memories"]
    assert [each["text"] for each in then if not each["universal"]] == ["Meet at pier 4."]
    assert "Replayed up to" in running.run("replay", "--service", "recall")
    running.run("verify", "--save-head", tmp_path / "head.json")
    running.run("verify", "--head", tmp_path / "head.json")


def test_a_preview_does_not_pass_over_another_persons_memory(client, echo):
    theirs = client.anima(echo.name, person="kit").remember("Kit's locker is 52.")
    with pytest.raises(NotFound, match="another person's"):
        echo.preview([theirs.id])


def test_no_receipt_head_or_graph_takes_another_files_place(running, echo, tmp_path):
    id, core, chosen = echo.remember("I keep bees.").id, tmp_path / "echo.anima", ("--anima", echo.name)
    core.write_text("precious")
    for command in (("forget", id, *chosen, "--receipt"), ("verify", "--save-head"), ("graph", *chosen, "--graphml")):
        assert "exists already" in running.refusal(*command, core)
    assert "no folder" in running.refusal("forget", id, *chosen, "--receipt", core / "receipt.json")
    (empty := tmp_path / "empty.anima").touch()
    assert "exists already" in running.refusal("export", empty, *chosen)
    assert (core.read_text(), texts(echo.memories())) == ("precious", ["I keep bees."])
    for _ in range(2):
        running.run("verify", "--save-head", tmp_path / "head.json")


def test_forgetting_a_mention_names_the_people_who_were_not_searched(running, client, echo):
    client.anima(echo.name, person="kit").remember("Ulmora is my friend.")
    assert "kit were not searched" in running.run("forget", "--mentions", "Ulmora", "--yes", "--anima", echo.name)
