import json
from datetime import datetime, timedelta

import networkx as nx
import pytest

from anima import NotFound
from stack import SAMPLE, START, said, texts


def edges(graph):
    labels = {node.id: node.label for node in graph.nodes}
    return {(labels[edge.source], edge.type, labels[edge.target]) for edge in graph.edges}


def months_apart(*lines):
    return [said(text, at=START + timedelta(days=30 * number)) for number, text in enumerate(lines)]


def test_entities_have_aliases_and_relations_in_any_letter_case(echo):
    echo.observe(months_apart("my sister orla lives in cork", "I work at Nordic Marine Labs.", "my sister is vegan"))
    graph = echo.graph("my sister", depth=2)
    assert (graph.nodes[0].label, graph.nodes[0].type, graph.nodes[0].aliases) == ("orla", "person", ("sister",))
    expected = {("orla", "lives in", "cork"), ("orla", "sister of", "Sam"), ("orla", "follows the diet", "vegan")}
    assert expected <= edges(graph)
    assert echo.graph("NML").nodes[0].type == "organisation"


def test_edges_come_from_structure_neighbours_and_use(echo):
    asked = said("Where is the key?")
    first, second = echo.observe([asked, said("Under the gnome.", reply_to=asked.source_id)]).ids
    echo.observe(months_apart("The shed is locked.", "The shed is not locked."))
    summary = echo.remember("Talk of keys.", sources=[first])
    echo.remember("The year.", sources=[summary.id])
    echo.remember("A gnome hides it.", kind="fact", sources=[second])
    echo.report(echo.recall("key"), "", used=[first, second])
    echo.settle()
    found = edges(echo.graph(limit=100))
    assert {
        ("Where is the key?", "temporally adjacent", "Under the gnome."),
        ("Under the gnome.", "reply", "Where is the key?"),
        ("The shed is not locked.", "related", "The shed is locked."),
        ("The shed is not locked.", "contradicts", "The shed is locked."),
        ("Where is the key?", "compressed into", "Talk of keys."),
        ("The year.", "overview of", "Talk of keys."),
        ("Under the gnome.", "supports", "A gnome hides it."),
    } <= found
    assert {"Where is the key?", "Under the gnome."} in [{a, b} for a, type, b in found if type == "co-accessed"]


def test_the_graph_keeps_people_apart_and_forgets(client, echo):
    (id,) = echo.observe([said("My dog is called Zorvex.")]).ids
    assert echo.graph("zorvex").nodes[0].type == "pet"
    assert client.anima(echo.name, person="kit").graph().nodes == []
    echo.forget(id)
    assert echo.graph().nodes == []
    with pytest.raises(NotFound, match="no entity"):
        echo.graph("zorvex")


def test_the_command_shows_a_neighbourhood_and_writes_graphml(running, echo, tmp_path):
    echo.observe([said("My friend Alice lives in Porto. <b>&\x01")])
    assert "→ lives in 0.90  Porto (place)" in running.run("graph", "alice", "--anima", echo.name)
    running.run("graph", "--graphml", tmp_path / "all.graphml", "--anima", echo.name)
    written = nx.read_graphml(tmp_path / "all.graphml")
    assert written.edges["entity:alice", "entity:porto"]["type"] == "lives in"
    assert "My friend Alice lives in Porto. <b>&\ufffd" in dict(written.nodes(data="label")).values()


def test_time_is_the_speakers_and_can_be_turned_back(echo):
    at = datetime.fromisoformat
    echo.observe(
        [
            said("My bike is green.", at=at("2021-03-01T10:00Z")),
            said("I fixed the gate yesterday.", at=at("2021-03-10T21:30-08:00")),
            said("I repainted my bike orange.", at=at("2021-06-01T10:00Z")),
        ]
    )
    echo.settle()
    assert echo.search("gate")[0].event_date == "2021-03-09"
    assert texts(echo.search("what colour is my bike?", limit=2)) == [
        "I repainted my bike orange.",
        "My bike is green.",
    ]
    assert "orange" not in echo.recall("what colour is my bike?", as_of=at("2021-04-01T00:00Z")).text
    then = {"as_of": at("2021-03-10T00:00Z")}
    assert ["gate" in echo.recall("my gate", **then, hindsight=seen).text for seen in (False, True)] == [False, True]


def test_a_reply_is_reported_and_a_thousand_recalls_change_nothing(echo):
    echo.observe(months_apart("The octopus place is Taberna do Corvo.", "I cooked octopus badly.", "Octopus is dear."))
    echo.settle()
    before = [(hit.id, hit.score) for hit in echo.search("octopus", now=START)]
    for _ in range(1_000):
        context = echo.recall("octopus", now=START)
    echo.settle()
    assert [(hit.id, hit.score) for hit in echo.search("octopus", now=START)] == before
    assert [event.name for event in echo.events()].count("memories.used") == 1
    (used,) = echo.report(context, "The octopus was at Taberna do Corvo!")
    echo.settle()
    assert {hit.id for hit in echo.search("octopus", now=START) if hit.score > dict(before)[hit.id]} == {used}


def test_eval_measures_a_users_own_history(stack):
    turns = [
        {"source_id": f"m{n}", "speaker": "Sam", "role": "user", "text": text, "at": f"2026-0{n + 1}-01T10:00Z"}
        for n, text in enumerate(["I keep bees.", "The printer jammed."])
    ]
    questions = [{"text": "how are my bees?", "evidence": ["m0"]}, {"text": "my bees?", "evidence": ["m1"]}]
    (stack.folder / "mine.jsonl").write_text(json.dumps({"messages": turns, "questions": questions}))
    found = stack.json("eval", "mine.jsonl", "-k", 1)["sets"]["mine"]
    assert [found[name] for name in ("recall@1", "nDCG@1", "isolation", "says when degraded")] == [0.5, 0.5, 1, 1]
    (stack.folder / "bad.jsonl").write_text(json.dumps({"messages": turns[:1], "questions": questions}))
    assert "'m1' is not the source_id of any message" in stack.refusal("eval", "bad.jsonl")


def test_an_unrelated_message_gets_an_empty_context_and_explain_says_why(running, echo):
    running.run("import", SAMPLE, "--anima", echo.name)
    echo.settle()
    for query in ("How does a knight move in chess?", "Explain compound interest.", "What's 15% of 260?"):
        assert echo.recall(query).tokens < 100
    explained = running.run("recall", "Explain compound interest.", "--explain", "--anima", echo.name)
    assert "even the best match is too weak" in explained


def test_the_most_spoken_of_come_first_and_small_words_make_no_initials(echo):
    echo.observe(months_apart("I sailed the Bay of Biscay.", "I met Bob today.", "I went out with Bob."))
    assert [node.label for node in echo.graph(limit=3).nodes] == ["Bob", "Bay of Biscay", "Sam"]
