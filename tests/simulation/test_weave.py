"""A graph that has lived through writes in any order, and removals, equals one woven from the survivors."""

from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from anima import wire
from anima.log.v1 import log_pb2 as log
from anima_graph.edges import PREFIX, Edges
from anima_graph.web import Web
from anima_spine import events
from stack import START

TEXTS = [
    *("My sister Orla lives in Cork.", "my sister is vegan", "I met Kit today.", "She lives in Porto."),
    *("My sister Ana called.", "I live in Cork.", "I live in Porto.", "orla hates olives", "Fine."),
]
message = st.tuples(st.sampled_from(TEXTS), st.integers(0, 6), st.sampled_from(["", "m0", "m4"]))


def store(web, number, text, minute, reply_to):
    fields = {"id": f"m{number}", "source_id": f"m{number}", "at": START + timedelta(minutes=minute), "kind": "message"}
    memory = wire.memory(**fields, text=text, reply_to=reply_to, string="porch", speaker="Sam", role="user")
    memory.person = "owner"
    web.evolve("echo", log.Event(name=events.MEMORY_STORED, id=memory.id, key=number + 1), memory.SerializeToString())
    list(web.weave("echo", "owner").steps())


def seen(web):
    edges = Edges(web, "echo", "owner", 0)
    nodes = [*(PREFIX + name for name in edges.weave.entities.most_spoken_of()), *edges.weave.strands]
    return {node: (edges.entity(node), set(edges.around(node, 100))) for node in nodes}


@given(st.lists(st.one_of(message, st.integers(0, 30)), max_size=25))
def test_live_equals_rebuilt_and_each_edge_is_seen_from_both_ends(steps):
    live, rebuilt, survivors = Web(), Web(), {}
    for number, step in enumerate(steps):
        if isinstance(step, tuple):
            survivors[number] = step
            store(live, number, *step)
        elif survivors:
            del survivors[gone := list(survivors)[step % len(survivors)]]
            live.evolve("echo", log.Event(name=events.MEMORY_FORGOTTEN, id=f"m{gone}"), None)
    for number, step in sorted(survivors.items(), key=lambda pair: pair[1][1]):
        store(rebuilt, number, *step)
    found = seen(live)
    assert found == seen(rebuilt)
    assert all(edge in found[end][1] for _, edges in found.values() for edge in edges for end in edge[:2])
