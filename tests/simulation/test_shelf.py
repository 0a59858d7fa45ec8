"""A shelf that has lived through writes and removals equals one built from the survivors."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anima import wire
from anima_recall import details
from anima_recall.ranking import question, ranker
from anima_recall.selfhood import conflicts
from shelves import NOW, new_shelf, put, vector

WORDS = ["kettle", "garden", "yesterday", "Kit", "broken", "I", "hate", "why?", "boat"]
memory = st.fixed_dictionaries(
    {
        "text": st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join),
        "minute": st.sampled_from([0, 1, 2, 200, 400, 3000]),
        "string": st.sampled_from(["kitchen", "garden"]),
        "speaker": st.sampled_from(["Sam", "Kit"]),
        "reply_to": st.sampled_from(["", "m0", "m3", "m9"]),
    }
)


def observed(shelf, query):
    ranking = ranker.rank(shelf, question.read(query, shelf, NOW), vector(query), shelf["alive"], ranker.fitted())
    return {shelf.memory(row).id: score for row, score in zip(ranking.rows, ranking.scores.tolist(), strict=True)}


@given(st.lists(st.one_of(memory, st.integers(0, 30)), max_size=30), st.sampled_from(["kettle", "Kit's broken boat"]))
def test_live_equals_rebuilt(steps, query):
    live, rebuilt, survivors = new_shelf(), new_shelf(), {}
    for number, step in enumerate(steps):
        if isinstance(step, dict):
            put(live, f"m{number}", hurried=bool(number % 3), **step)
            live.read_details([live.size - 1] * (number % 2))
            survivors[f"m{number}"] = step
        elif survivors:
            live.remove(id := list(survivors)[step % len(survivors)])
            del survivors[id]
    for id, fields in survivors.items():
        put(rebuilt, id, **fields)
    assert observed(live, query) == pytest.approx(observed(rebuilt, query), abs=1e-3)
    assert list(live.described()) == list(rebuilt.described())
    for name in details.COLUMNS:
        assert live[name][list(live.rows.values())].tolist() == rebuilt[name][1:].tolist()


def test_what_an_import_leaves_unnoticed_is_noticed_in_any_order():
    texts = ["I live in Cork.", "My sister Orla is vegan.", "I hate olives.", "I live in Porto."]
    hurried, calm = new_shelf(), new_shelf()
    for number, text in enumerate(texts):
        memory = wire.memory(id=f"m{number}", text=text, speaker="Sam", role="user", string="kitchen", at=NOW)
        hurried.add(memory, number, hurried=True)
        calm.add(memory, number)
    assert (len(hurried.postings.rows("porto")), hurried.matters) == (1, {})
    for shelf in (hurried, calm):
        shelf.remove("m2")
        shelf.embed("m3", vector(texts[3])[None])
    assert list(hurried.described()) == list(calm.described())
    assert (hurried.aliases, hurried.marks.rows("matter Sam i lives in ").tolist()) == (calm.aliases, [1, 4])


@given(st.permutations(range(4)), st.integers(0, 3))
def test_conflicts_are_between_successive_statements_in_whatever_order_they_came(order, forgotten):
    shelf, places = new_shelf(), ["Lisbon", "Porto", "Berlin", "Cork"]
    for minute in order:
        put(shelf, places[minute], f"I live in {places[minute]}.", minute)
        list(conflicts.compare(shelf))
    shelf.remove(places.pop(forgotten))
    list(conflicts.compare(shelf))
    assert {(shelf.memory(a).id, shelf.memory(b).id) for a, b in conflicts.found(shelf)} == set(pairwise(places))
