"""Reads what a chat front end sends: who speaks, in which chat, and whether it is a turn of that chat at all."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from anima import limits, wire
from anima.errors import Denied, Invalid
from anima.v1 import memory_pb2 as pb
from anima.v1.turn_pb2 import Turn
from anima_chat import transcript
from anima_spine.caller import Caller

WITHOUT_MEMORY = ":no-memory"
_TEMPORARY = ("temporary:", "local:")
# The kinds of generation that are a turn of the chat. Any other is background work.
_CHATTING = ("", "normal", "swipe", "regenerate", "continue", "chat")
_MESSAGES = 50_000
_TEST = re.compile(r"(?:[^\n:]{1,60}: )?Hi")
# Open WebUI asks for another reply by sending one of these after the old one, and keeps neither in the chat.
_RETRIES = ("More Concise", "Add Details")


@dataclass
class Exchange:
    """One request. With no `turns` it is background work; without `keeps`, nothing of it is stored."""

    anima: str
    body: dict[str, Any]
    person: str = ""
    string: str = ""
    turns: list[Turn] = field(default_factory=list)
    present: str = ""
    # Who is to reply, if not the Anima under its own name.
    replier: str = ""
    keeps: bool = True
    # The reply goes on from another, or follows it, and is stored when it comes back as history.
    continues: bool = False
    append: bool = False


def read(data: bytes, headers: Mapping[str, str], caller: Caller) -> Exchange:
    body = _parsed(data)
    name, messages = body["model"], body["messages"]
    exchange = Exchange(wire.whole(name.removesuffix(WITHOUT_MEMORY)), body)
    texts = [transcript.text_of(message) for message in messages]
    task = _header(headers, "x-anima-task").casefold()
    probe = any(_named(tool) == "test_function" for tool in body.get("tools") or ())
    if name.endswith(WITHOUT_MEMORY) or task not in _CHATTING or probe or transcript.is_background(messages, texts):
        return exchange
    exchange.person, speaker = _person(headers, body, caller)
    web_chat = _header(headers, "x-openwebui-chat-id")
    exchange.string = _header(headers, "x-anima-string") or web_chat or _conversation(body)
    # SillyTavern's connection test. If someone really said it, it comes back as history.
    testing = len(texts) == 1 and _TEST.fullmatch(texts[0]) and not (body.get("stream") or exchange.string)
    exchange.keeps = not (testing or any(chat.startswith(_TEMPORARY) for chat in (exchange.string, web_chat)))
    exchange.turns = turns = transcript.turns(messages, texts, speaker, continuing=task == "continue")
    if web_chat and len(turns) > 2 and texts[-1] in _RETRIES and turns[-2].role == pb.ROLE_ASSISTANT:
        del turns[-2:]
    exchange.continues, exchange.replier = task == "continue", transcript.replier(texts)
    while turns and turns[-1].role != pb.ROLE_USER:
        turns.pop()
        exchange.continues = True
    exchange.present = "\n".join(text for each, text in zip(messages, texts, strict=True) if each["role"] != "user")
    return exchange


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        raise Invalid("the request's body is not JSON") from None
    if not isinstance(body, dict) or not isinstance(body.get("model"), str):
        raise Invalid("the request needs `model`, which is the Anima's name")
    messages = body.get("messages")
    if not (isinstance(messages, list) and messages):
        raise Invalid("the request needs a list of `messages`")
    limits.check_length(len(messages), _MESSAGES, "the chat", "messages")
    for number, message in enumerate(messages, 1):
        if not isinstance(message, dict) or not isinstance(message.get("role"), str):
            raise Invalid(f"message {number} needs a `role`")
        if not isinstance(message.get("content"), str | list | None):
            raise Invalid(f"the `content` of message {number} must be text or a list of parts")
    if not isinstance(body.get("tools"), list | None):
        raise Invalid("`tools` must be a list")
    return body


def _named(tool: object) -> object:
    function = tool.get("function") if isinstance(tool, dict) else None
    return function.get("name") if isinstance(function, dict) else None


def _header(headers: Mapping[str, str], *names: str) -> str:
    """A placeholder that the front end did not fill is no value."""
    for value in (headers.get(name, "").strip() for name in names):
        if value.startswith("b64:"):
            try:
                value = base64.b64decode(value[4:], validate=True).decode()
            except ValueError:
                raise Invalid("a header that starts b64: is not base64 of UTF-8 text") from None
        if value and "{{" not in value and value not in ("new", "undefined", "null"):
            return value
    return ""


def _conversation(body: Mapping[str, Any]) -> str:
    """Home Assistant names the conversation, by a ULID, where others name the user."""
    user = body.get("user")
    return user if isinstance(user, str) and re.fullmatch("[0-7][0-9A-HJKMNP-TV-Z]{25}", user) else ""


def _person(headers: Mapping[str, str], body: Mapping[str, Any], caller: Caller) -> tuple[str, str]:
    """And the speaker's name. The key vouches for what a trusted front end says, so a token's signature is moot."""
    if not caller.traits.front_end:
        return "", ""
    claims = _claims(_header(headers, "x-openwebui-user-jwt"))
    in_body = "" if _conversation(body) else body.get("user")
    user = _header(headers, "x-anima-user", "x-openwebui-user-id") or claims.get("sub") or in_body
    if not user or not isinstance(user, str):
        raise Denied("this key is a trusted front end's, and the request does not say who the user is")
    email = _header(headers, "x-anima-email", "x-openwebui-user-email") or str(claims.get("email", ""))
    name = unquote(_header(headers, "x-anima-name", "x-openwebui-user-name")) or claims.get("name")
    own = caller.traits.own_user and (caller.traits.own_user == user or caller.traits.own_user.lower() == email.lower())
    return "" if own else wire.whole(f"{caller.person}/{user}"), transcript.speaker(name)


def _claims(token: str) -> dict[str, Any]:
    if not token:
        return {}
    import jwt

    try:
        return jwt.decode(token, options={"verify_signature": False})
    except jwt.InvalidTokenError:
        raise Invalid("X-OpenWebUI-User-Jwt is not a token") from None
