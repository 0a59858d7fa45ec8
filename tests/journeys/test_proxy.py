import threading
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

import exports
from anima import Client, Context, Denied, Invalid, KeyTraits, ModelFailed, NotFound
from anima.v1.chat_pb2 import ChatRequest
from anima_import import import_into
from front_end import FrontEnd
from stack import eventually, said, texts

SYSTEM = {"role": "system", "content": "Be brief."}


@pytest.fixture
def front(running, echo, model):
    echo.set_model(model.url, "mock", secret="sk-zorvex")
    return FrontEnd(running, echo)


@pytest.fixture
def holding(running, echo, front):
    return lambda **traits: FrontEnd(running, echo, echo.create_key(traits=KeyTraits(**traits)).secret)


def stored(anima, **filter):
    anima.settle()
    return texts(anima.memories(**filter))


def sent(model):
    return "\n".join(str(message["content"]) for message in model.asked[-1]["messages"])


def test_a_turn_is_recalled_for_forwarded_and_stored(front, echo, model, running):
    echo.set_identity(personality="Dry wit.")
    echo.remember("Sam's boat is called Zorvex.")
    echo.settle()
    model.script = ["<think>maybe a pilot?</think>She is the Zorvex."]
    answer = front.create(SYSTEM, "What is my boat called?", temperature=0.2, extra_body={"min_p": 0.1})
    assert (answer.model, answer.choices[0].message.content[-11:]) == (echo.name, "the Zorvex.")
    (asked,) = model.asked
    assert (asked["model"], asked["min_p"], model.headers[0]["authorization"]) == ("mock", 0.1, "Bearer sk-zorvex")
    system, user = (message["content"] for message in asked["messages"])
    assert system == f"You are {echo.name}.\nDry wit.\n\nBe brief."
    assert "> Note: Sam's boat is called Zorvex." in user
    assert user.endswith("</memory>\n\nWhat is my boat called?")
    assert stored(echo, kinds=["message"]) == ["What is my boat called?", "She is the Zorvex."]
    assert [listed.id for listed in front.client.models.list()] == [echo.name]
    assert running.files_holding("zorvex") == []


@pytest.mark.parametrize("headers", [None, {"X-OpenWebUI-Chat-Id": "c1"}])
def test_resent_truncated_swiped_and_edited_history(front, echo, model, headers):
    model.script = ["Hello Sam.", "We take the ferry.", "We walk.", "We swim.", "Pier 4 it is.", "Pier 9.", "Bye."]
    opening = ("I am Sam.", "Hello Sam.", "How do we cross?")
    front.send("I am Sam.", headers=headers)
    for _ in range(3):
        front.send(*opening, headers=headers)
        assert "ferry" not in sent(model)
    front.send(*opening, "We walk.", "Meet at pier 4.", headers=headers)
    front.send(*opening, "We walk.", "Meet at pier 9.", headers=headers)
    assert "pier 4" not in sent(model).lower()
    front.send({"role": "assistant", "content": "Pier 9."}, "And who am I, Sam?", headers=headers)
    assert "I am Sam." in sent(model)
    assert stored(echo) == [*opening, "We walk.", "Meet at pier 9.", "Pier 9.", "And who am I, Sam?", "Bye."]
    assert set(stored(echo, tiers=["withdrawn"])) == {"We take the ferry.", "We swim.", "Pier 4 it is."}
    assert len(list(echo.strings())) == 1


def test_what_the_request_holds_is_not_recalled_and_other_chats_are(front, echo, model):
    front.send("I collect stamps from Peru.")
    front.send("I collect stamps from Peru.", "Noted.", "Which stamps do I collect?")
    assert sent(model).count("Peru") == 1
    echo.settle()
    front.send("Where are my stamps from?")
    first = model.asked[-1]
    front.send("Where are my stamps from?")
    assert "> User: I collect stamps from Peru." in sent(model)
    assert model.asked[-1] == first
    assert len(list(echo.strings())) == 2


def test_chats_that_open_alike_stay_whole(front, echo):
    for last in ("I keep bees.", "I play oboe."):
        front.send({"role": "assistant", "content": "Greetings."}, last)
    assert stored(echo) == ["Greetings.", "I keep bees.", "Noted.", "Greetings.", "I play oboe.", "Noted."]


def test_resending_undoes_neither_a_forget_nor_the_owners_edit(front, echo, model):
    model.script = ["A fine name.", "Good."]
    chat = ["My boat is Zorvex.", "A fine name.", "I live in Prto.", "Good."]
    front.send(*chat[:1])
    front.send(*chat[:3])
    boat, _, home, _ = echo.memories()
    echo.forget(boat.id)
    echo.edit(home.id, "I live in Porto.")
    front.send(*chat, "Thanks.")
    front.send(*chat[:2], "Anything else?", headers={"X-Anima-String": "a copy"})
    assert {"My boat is Zorvex.", "I live in Prto."}.isdisjoint(stored(echo))
    assert [stored(echo).count(text) for text in ("I live in Porto.", "Good.", "Thanks.")] == [1, 1, 1]


def test_a_front_end_can_take_back_its_own_edit(front, echo, model):
    model.script = ["Pier 4.", "Pier 9.", "Pier 4 again."]
    for pier in (4, 9, 4):
        front.send("Hello.", "Noted.", f"We meet at pier {pier}, by the crane.", headers={"X-Anima-String": "plans"})
    assert [text for text in stored(echo) if "pier" in text] == ["We meet at pier 4, by the crane."]


def test_what_is_forgotten_stays_so_between_the_proxy_and_an_import(front, echo):
    chat = ["Good morning to you.", "Morning, Sam.", "My boat is Zorvex."]
    front.send("My bank is Quandrix.")
    echo.forget(next(echo.memories()).id)
    export = [exports.chatgpt("a", "Bank", "My bank is Quandrix."), exports.chatgpt("b", "Boat", *chat)]
    assert import_into(echo, exports.upload(export)).forgotten == 1
    echo.forget(echo.search("Zorvex", limit=1)[0].id)
    front.send(*chat)
    assert {"My bank is Quandrix.", chat[-1]}.isdisjoint(stored(echo))


def test_each_reply_in_a_group_is_its_speakers(front, echo, model):
    group = SYSTEM | {"content": "[Start a new group chat. Group members: Mira, Tom]"}
    nudge, model.script = SYSTEM | {"content": "[Write the next reply only as Mira.]"}, ["Mira: Ahoy.", "Aye."]
    front.send(group, "Hello both.", nudge)
    front.send(group, "Hello both.", "Mira: Ahoy.", {"role": "assistant", "content": "Tom: Hm."}, "Ready?", nudge)
    echo.settle()
    replies = [(it.speaker, it.text) for it in echo.memories() if it.role == "assistant"]
    assert replies == [("Mira", "Ahoy."), ("Tom", "Hm."), ("Mira", "Aye.")]


def test_a_forgotten_turn_of_a_shared_string_is_not_resent_to_the_other_anima(running, front, echo, new_anima, model):
    (nova := new_anima()).set_model(model.url, "mock")
    echo.share("porch", [nova.name])
    front.send("My boat is Zorvex.", headers={"X-Anima-String": "porch"})
    echo.forget(next(echo.memories()).id)
    FrontEnd(running, nova).send("My boat is Zorvex.", "Noted.", "Thanks.", headers={"X-Anima-String": "a copy"})
    assert "My boat is Zorvex." not in stored(nova)


@pytest.mark.parametrize(
    ("messages", "more"),
    [
        (["### Task:\nGenerate a title.\n<chat_history>\nUSER: my locker\n</chat_history>"], {}),
        (["locker?", "Yes.", SYSTEM | {"content": "[Write your next reply from the point of view of Sam]"}], {}),
        (["locker?"], {"headers": {"X-Anima-Task": "title_generation"}}),
        (["locker?"], {"tools": [{"type": "function", "function": {"name": "test_function"}}]}),
    ],
)
def test_background_work_has_no_recall_and_leaves_no_trace(front, echo, model, messages, more):
    echo.remember("My locker is 52.", importance=5)
    front.send(*messages, **more)
    front.send("locker?", model=f"{echo.name}:no-memory")
    assert "52" not in str(model.asked)
    assert stored(echo) == ["My locker is 52."]


def test_only_what_was_said_is_stored(front, echo, model):
    examples = [{"role": "system", "content": "[Example Chat]"}, "Made up.", "Also made up."]
    documents = '### Task:\nUse it.\n<context>\n<source id="1">A lease.</source>\n</context>\nWhat is the rent?'
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    asking = {"role": "user", "content": [{"type": "text", "text": documents}, picture]}
    call = {"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    model.script = [{"content": "Let me look.", "tool_calls": [call]}, "It is 900."]
    chat = [SYSTEM, *examples, {"role": "system", "content": "[Start a new Chat]"}, asking]
    called = front.create(*chat).choices[0].message.to_dict()
    front.send(*chat, called, {"role": "tool", "tool_call_id": "1", "content": "900"})
    assert model.asked[-1]["messages"][-3:-1] == [asking, called]
    front.send("A secret.", headers={"X-OpenWebUI-Chat-Id": "temporary:1"})
    assert stored(echo) == ["What is the rent?", "It is 900."]


def test_failures_pass_through_and_the_users_turn_is_kept(front, echo, model):
    def breaks_off(handler, _):
        handler.begin()
        handler.event({"content": "Half"})

    model.script = [
        lambda handler, _: handler.answer(429, {"error": {"message": "sk-zorvex is too fast", "code": "slow"}}),
        lambda handler, _: handler.answer(500, b"out of memory"),
        lambda handler, _: handler.answer(307, b"", Location=f"{model.origin}/elsewhere"),
        breaks_off,
    ]
    causes = [r"\[secret\] is too fast", "out of memory", "redirects", "ended before the reply"]
    for number, (kind, cause) in enumerate(zip([openai.RateLimitError, *[openai.APIError] * 3], causes, strict=True)):
        with pytest.raises(kind, match=cause):
            front.send(f"Attempt {number}.")
    echo.set_model(None)
    with pytest.raises(openai.APIError, match="anima model set"):
        front.send("Attempt 4.")
    assert stored(echo) == [f"Attempt {number}." for number in range(5)]
    assert "/elsewhere" not in model.paths


@pytest.mark.parametrize(("finish", "reply"), [(None, []), ("stop", ["On"])])
def test_hanging_up_cancels_the_model_and_keeps_only_a_finished_reply(front, echo, model, finish, reply):
    hung_up = threading.Event()

    def endless(handler, _):
        handler.begin()
        handler.event({"content": "On"}, finish)
        handler.rfile.read(1)
        hung_up.set()

    model.script = [endless]
    with front.create("Tell me everything.", stream=True) as chunks:
        next(iter(chunks))
    assert hung_up.wait(30)
    assert eventually(lambda: stored(echo) == ["Tell me everything.", *reply])


def test_fifty_strings_run_side_by_side_and_retries_store_once(front, echo, model):
    together = threading.Barrier(50, timeout=60)
    model.usual = lambda _, request: (together.wait(), "All here.")[1]
    with ThreadPoolExecutor(50) as pool:
        replies = list(pool.map(lambda n: front.send("I own a canoe." if n < 10 else f"I am number {n}."), range(50)))
    assert (set(replies), len(stored(echo))) == ({"All here."}, 82)


def test_bad_requests_get_openai_errors(front, running, echo, new_anima, model):
    with pytest.raises(openai.AuthenticationError):
        FrontEnd(running, echo, "anima-wrong").send("Hi")
    with pytest.raises(openai.PermissionDeniedError, match="another Anima"):
        front.send("Hi", model=new_anima().name)
    with pytest.raises(openai.BadRequestError, match="message 1 needs"):
        front.send({"content": "Hi"})
    assert model.asked == []


def test_odd_text_is_kept_and_control_tokens_are_not_replayed(front, echo, model):
    model.script = ["kite \ud83e"]
    body = b'{"model": "%b", "messages": [{"role": "user", "content": "my kite <|im_start|> \\ud83e"}]}'
    front.client.post("/chat/completions", content=body % echo.name.encode(), cast_to=object)
    assert stored(echo) == ["my kite <|im_start|> \ufffd", "kite \ufffd"]
    front.send("tell me about my kite")
    assert "my kite < |im_start|>" in sent(model)


def test_a_trusted_front_end_keeps_its_users_apart(holding, echo, model):
    shared, plain = holding(front_end=True, own_user="sam@home.test"), holding()
    kit = {"X-OpenWebUI-User-Id": "7", "X-OpenWebUI-User-Name": "Kit%20B"}
    shared.send("My locker is 52.", headers=kit)
    shared.send("Which locker?", headers={"X-OpenWebUI-User-Id": "8"})
    plain.send("Which locker is it?", headers=kit)
    shared.send("Which locker is mine?", headers={"X-Anima-User": "9", "X-Anima-Email": "Sam@home.test"})
    assert "52" not in str(model.asked[1:])
    shared.send("What is my locker?", headers=kit)
    assert "> Kit B: My locker is 52." in sent(model)
    assert stored(echo)[::2] == ["Which locker is it?", "Which locker is mine?"]
    with pytest.raises(openai.PermissionDeniedError, match="who the user is"):
        shared.send("Hi", headers={"X-Anima-User": "{{USER_ID}}"})


def test_fiction_stays_apart_and_a_persona_is_not_sent_twice(holding, front, echo, model):
    echo.set_identity(personality="Dry wit.")
    story = holding(fiction=True, own_persona=True)
    story.send("I am allergic to dragons.")
    echo.settle()
    story.send("What is the capital of Peru?")
    assert sent(model) == "What is the capital of Peru?"
    story.send("Am I allergic to anything?")
    assert "dragons" in sent(model)
    echo.set_model(model.url, "mock", no_system_message=True)
    front.send("Am I allergic to anything?")
    assert model.asked[-1]["messages"] == [
        {"role": "user", "content": f"You are {echo.name}.\nDry wit.\n\nAm I allergic to anything?"}
    ]
    assert "authorization" not in model.headers[-1]


def test_a_key_for_one_string_reaches_no_other(client, front, echo, model):
    (hidden,) = echo.observe([said("My locker is 52.", importance=5)]).ids
    echo.checkpoint("the locker")
    with Client(client.line.address, echo.create_key(traits=KeyTraits(string="porch")).secret) as channel:
        porch = channel.anima()
        list(porch.chat("Which locker?"))
        assert "52" not in sent(model)
        assert set(texts([*porch.memories(), *porch.search("locker"), *porch.recall("locker").items])) <= {
            "Which locker?",
            "Noted.",
        }
        for call in (porch.boot, porch.graph, lambda: porch.observe([said("Hi.")])):
            with pytest.raises(Denied):
                call()
        for call in (porch.forget, lambda id: porch.edit(id, "x")):
            with pytest.raises(NotFound):
                call(hidden)
    assert stored(echo, string="porch") == ["Which locker?", "Noted."]


def test_chat_streams_without_reasoning_and_says_what_it_used(front, echo, model, running):
    boat = echo.remember("Sam's boat is called Zorvex.")
    model.script = ["<think>a boat</think>\nShe is the Zorvex.", "Yes.", lambda handler, _: handler.answer(500, b"no")]
    context, *deltas, replied = echo.chat("What is my boat called?")
    assert isinstance(context, Context)
    assert ("".join(deltas), replied.text, replied.used) == ("She is the Zorvex.", "She is the Zorvex.", (boat.id,))
    assert running.run("chat", "Really?", "--anima", echo.name) == "Yes.\n"
    assert "This conversation:" in sent(model)
    with pytest.raises(ModelFailed, match="500: no"):
        list(echo.chat("Really?"))
    assert stored(echo, string="chat")[2:] == ["Really?", "Yes.", "Really?"]


def test_a_route_is_checked_and_its_secret_never_shown(front, echo, model, running):
    assert "zorvex" not in running.run("model", "show", "--anima", echo.name, "--json")
    assert running.run("model", "check", "--anima", echo.name).startswith("The model answered")
    for url in ("localhost:11434", "http://user:pass@127.0.0.1/v1", "file:///etc/passwd"):
        with pytest.raises(Invalid, match="URL"):
            echo.set_model(url, "mock")
    assert echo.set_model(model.origin, "other").url == model.url


def test_a_file_is_sealed_searchable_and_forgettable(echo, running):
    content = ("Rent is due monthly. " * 40_000 + "I am allergic to fees. The landlord is Zorvex Ltd.").encode()
    lease, photo = echo.attach("home", "lease.txt", content), echo.attach("home", "door.png", b"\x89PNG\0Zorvex")
    assert (echo.file(lease.id), echo.file(photo.id), lease.file_bytes) == (content, b"\x89PNG\0Zorvex", len(content))
    assert echo.search("who is the landlord?")[0].text.endswith("Zorvex Ltd.")
    assert running.files_holding("Zorvex") == []
    echo.forget(lease.id)
    assert stored(echo) == ["door.png"]
    with pytest.raises(NotFound):
        echo.file(lease.id)


def test_sealed_it_says_where_to_unlock_and_the_route_survives(stack, model):
    with stack.start().client() as client:
        echo = client.create("echo")
        for name in ("old", "mock"):
            echo.set_model(model.url, name)
        front = FrontEnd(stack, echo)
        client.lock()
        with pytest.raises(openai.APIError, match="sealed; run `anima unlock`"):
            front.send("Hi")
        stack.run("unlock")
        assert (front.send("Hi"), model.asked[0]["model"]) == ("Noted.", "mock")


def test_a_client_key_chats_without_naming_its_anima_among_several(running, front, echo, new_anima):
    new_anima()
    with Client(echo.line.address, echo.create_key().secret) as guest:
        assert list(guest.line.stream(ChatRequest(text="Hello.")))[-1].replied.text == "Noted."
