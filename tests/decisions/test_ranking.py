from datetime import timedelta

import pytest

from anima import wire
from anima.log.v1 import log_pb2 as log
from anima_graph import spells
from anima_recall.ranking import question, ranker
from shelves import NOW, new_shelf, put, recall, vector

DAY = 24 * 60


def ranked(shelf, query):
    ranking = ranker.rank(shelf, question.read(query, shelf, NOW), vector(query), shelf["alive"], ranker.fitted())
    return [shelf.memory(row).id for row in ranking.rows[: ranking.found]]


def pools(context):
    return {item.id: item.pool for item in context.items}


def shelf_of(*said, **fields):
    """Each text a month after the last, with its number as its id."""
    shelf = new_shelf()
    for number, text in enumerate(said):
        put(shelf, str(number), text, number * 30 * DAY, **fields)
    return shelf


def spell(days_ago, **use):
    at_ns = int((NOW - timedelta(days=days_ago)).timestamp() * 1e9)
    return spells.gather("echo", [log.Use(at_ns=at_ns, **use)])


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        ("The shed is locked.", "The shed is not locked.", "is the shed locked?"),
        ("I enjoy jogging.", "I can't stand jogging now.", "do I enjoy jogging?"),
        ("I live in Leeds.", "I moved to Porto.", "where do I live?"),
    ],
)
def test_the_newer_statement_comes_first_and_both_are_shown(old, new, query):
    shelf = shelf_of(old, new)
    assert ranked(shelf, query) == ["1", "0"]
    assert set(pools(recall(shelf, query))) == {"0", "1"}


def test_a_not_alone_displaces_nothing():
    shelf = shelf_of("I water the fern on Sundays.", "Do not let me skip watering the fern.")
    assert ranked(shelf, "do I water the fern on Sundays?")[0] == "0"


def test_importance_and_recency_break_a_tie():
    shelf = new_shelf()
    put(shelf, "recent", "The ferry leaves early.", 399 * DAY, kind="event")
    put(shelf, "old", "The ferry leaves late.", kind="event")
    assert ranked(shelf, "ferry") == ["recent", "old"]
    put(shelf, "important", "The ferry leaves daily.", kind="event", importance=5)
    assert ranked(shelf, "ferry")[0] == "important"


def test_a_year_old_allergy_comes_whatever_the_topic():
    shelf = shelf_of("btw im allergic to peanuts", "the printer jammed")
    assert pools(recall(shelf, "what is the offside rule?")) == {"0": "durable"}


def test_what_is_said_of_others_or_by_the_companion_is_no_disclosure():
    shelf = shelf_of("My cousin is allergic to thunderstorms.", "Am I allergic to cats?", "If I am allergic to it, no.")
    put(shelf, "echo", "I am allergic to Mondays.", speaker="Echo", role="assistant")
    assert recall(shelf, "what is the offside rule?").text == ""


def test_what_lasts_about_someone_comes_by_association():
    chatter = [f"Japan has good food, and I should eat dish {number} there with Alice." for number in range(9)]
    shelf = shelf_of("alice is vegan btw", *chatter, "Alice has a nut allergy.")
    found = pools(recall(shelf, "what should Alice eat in Japan?", 250))
    assert (found["0"], found["10"]) == ("associative", "associative")


def test_the_last_turns_say_what_a_short_message_is_about():
    shelf = shelf_of("The kayak cost 400 euros.", "The piano cost 900 euros.", string="old")
    for thing, expected in (("kayak", "0"), ("piano", "1")):
        put(shelf, thing, f"I may sell the {thing}.", 400 * DAY, string=thing)
        context = recall(shelf, "what did it cost?", string=thing)
        assert max((item for item in context.items if item.pool != "thread"), key=lambda i: i.score).id == expected
        assert context.mode == "follow-up"


def test_a_date_in_the_query_finds_that_day():
    shelf = new_shelf()
    for days_ago in (90, 30, 1):
        put(shelf, str(days_ago), f"We cooked dish {days_ago}.", (400 - days_ago) * DAY)
    assert [ranked(shelf, f"what did we cook {when}?")[0] for when in ("yesterday", "3 months ago")] == ["1", "90"]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Ich habe die Zeitungen und das Brot vergessen.", "wo ist meine Zeitung?"),
        ("Я купил новую машину.", "машина"),
        ("Tengo dos canciones que son nuevas.", "donde esta mi canción?"),
        ("我的雨伞放在阳台上", "雨伞在哪里"),
    ],
)
def test_other_languages_are_found_by_the_forms_of_their_words(text, query):
    assert ranked(shelf_of(text, "The printer jammed."), query) == ["0"]


def test_use_lifts_and_being_shown_in_vain_sinks():
    shelf = shelf_of("The ferry leaves early.", "The ferry leaves late.", kind="fact")
    first, second = ranked(shelf, "ferry")
    for _ in range(4):
        shelf.reinforce(spell(1, reported=True, shown=[second], used=[second]))
    assert ranked(shelf, "ferry") == [second, first]
    for _ in range(12):
        shelf.reinforce(spell(0, reported=True, shown=[second]))
    assert ranked(shelf, "ferry") == [first, second]


def test_what_is_needed_again_and_again_is_always_loaded_until_it_is_not():
    for days, expected in ((range(5), {"0": "durable"}), ([0] * 9, {}), (range(300, 305), {})):
        shelf = shelf_of("The gate code is 4471.")
        for days_ago in sorted(days, reverse=True):
            shelf.reinforce(spell(days_ago, reported=True, used=["0"]))
        assert pools(recall(shelf, "what is the offside rule?")) == expected


def test_links_saturate_with_use_and_are_pruned_without_it():
    shelf, now = shelf_of("a", "b", "c"), NOW.timestamp()
    for _ in range(1_000):
        shelf.reinforce(spell(0, shown=["0", "1"]))
        shelf.reinforce(spell(0, reported=True, used=["0", "2"]))
    assert shelf.usage.links("0", now) == pytest.approx({"1": 0.2, "2": 1.0})
    assert list(shelf.usage.links("0", now + 200 * 86_400)) == ["2"]
    assert "1" not in shelf.usage.records  # Being shown is not being used.


def test_every_candidate_has_a_verdict_and_shares_that_sum_to_its_score():
    shelf = shelf_of("The kettle is broken.", "the kettle is broken!", "The kettle " + "hums and " * 40)
    candidates = recall(shelf, "broken kettle", 70, explain=True).candidates
    assert sorted(c.verdict for c in candidates) == [
        "it repeats one that is there",
        "no room was left for it",
        "relevant pool",
    ]
    for candidate in candidates:
        assert sum(signal.share for signal in candidate.signals) == pytest.approx(candidate.score, abs=1e-3)


def test_signs_tell_two_sayings_apart():
    assert len(recall(shelf_of("My blood type is A+", "My blood type is A-"), "blood type").items) == 2


def test_a_memory_that_waits_for_its_vector_is_found_by_its_words_among_those_that_have_theirs():
    shelf = new_shelf()
    put(shelf, "near", "door.png", kind="general")
    shelf.add(wire.memory(id="waiting", text="The landlord is Zorvex Ltd.", kind="general", importance=3, at=NOW), 2)
    asked, somewhat = question.read("who is the landlord?", shelf, NOW), vector("door one two three four five six")
    ranking = ranker.rank(shelf, asked, somewhat, shelf["alive"], ranker.fitted())
    assert [shelf.memory(row).id for row in ranking.rows] == ["waiting", "near"]
