"""Tells what was said in a chat from what its front end has put around it. Every search here takes linear time."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from anima import limits, wire
from anima.v1 import memory_pb2 as pb
from anima.v1.turn_pb2 import Turn
from anima_spine import models

Messages = Sequence[Mapping[str, Any]]
# Stands for a message that is only a picture, a sound or a file.
ATTACHMENT = "[attachment]"
# Of a chat that is flattened into one message, only so much of the end is read.
FLATTENED_CHARS = 1_000_000
SPEECHES = 64
UNCLOSED_TAGS = 8

# How each front end's own prompts open. They are exact, since a person might write something like them.
_TAVERN_TASKS = (
    r"\[Write your next reply from the point of view of "
    r"|\[?(?:Pause your roleplay|Ignore previous instructions)(?:\.| and) "
    r"(?:[Ss]ummarize the most important|[Cc]lassify the emotion|choose a location ONLY|Your next response must be"
    r"|provide (?:a detailed description (?:of|for)|ONLY the last chat|an exhaustive comma))"
    r"|In the next response I want you to provide only a detailed comma"
)
_TASK = re.compile(
    rf"\s*+(?:{_TAVERN_TASKS}"
    # Open WebUI. A turn with retrieved documents has the same heading.
    r"|### Task:\n(?:You are an autocompletion system|Summarize the conversation history that will be compacted"
    r"|(?!Respond to the user query).*\n<chat_history>\n)"
    r"|Available Tools: .*\nYour task is to choose and return the correct tool"
    r"|Your task is to reflect the speaker's likely facial"
    r"|You have been provided with a set of responses from various models"
    r"|Review the completed conversation turn and decide"
    # LibreChat.
    r"|(?:Provide|Please generate) a concise,? 5-word-or-less title"
    r"|Analyze this conversation and provide:\n1\. The detected language)",
    re.DOTALL,
)
# SillyTavern's post-processing joins its own messages to the user's, with a blank line between.
_JOINED_TASK = re.compile(rf"\n\n(?:{_TAVERN_TASKS})")
_START = re.compile(r"\[Start a new (?:[Cc]hat|group chat\. Group members: ([^\[\]\n]{1,1000}+))\](?=\n\n|\Z)")
_FILLER = "[Start a new chat]"
_NUDGE = re.compile(r"\[(?:Write the next reply only as |Continue (?:your last message without|the following message))")
_NEXT_SPEAKER = re.compile(r"\[Write the next reply only as ([^\n]{1,60})\.\]\s*\Z")
_CAST = re.compile(r"fictional chat between ([^\n]{1,60}?) and ([^\n]{1,60}?)\.(?:\n|\Z)")
_SPEECH = re.compile(r"\n\n([^\n:]{1,60}+): ")
_BLOCK = re.compile(
    r"<(?:(memory(?:-\d{1,9})?)>\nQuoted memories follow\.|(memory_context|attached_files)>"
    r"|(details) type=\"(?:tool_calls|code_interpreter|reasoning)\")"
)
_NOT_THE_USERS = ("Here are the images from the tool results above.", "# AGENTS.md\n\n")


def text_of(message: Mapping[str, Any]) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        parts = [part for part in content if isinstance(part, dict)]
        content = "\n".join(part["text"] for part in parts if isinstance(part.get("text"), str))
        if not content.strip() and message["role"] == "user" and any(part.get("type") != "text" for part in parts):
            return ATTACHMENT
    return wire.whole(content) if isinstance(content, str) else ""


def speaker(name: object) -> str:
    printable = "".join(filter(str.isprintable, name[: limits.NAME_CHARS])) if isinstance(name, str) else ""
    return printable.strip()


def is_background(messages: Messages, texts: Sequence[str]) -> bool:
    """The instruction comes last, or before closing system messages, or as the system message over one text."""
    if len(messages) == 2 and messages[0]["role"] == "system" and _TASK.match(texts[0]):
        return True
    tavern = _start(messages, texts)
    for message, text in zip(reversed(messages), reversed(texts), strict=True):
        if message["role"] != "assistant" and (_TASK.match(text) or (tavern and _JOINED_TASK.search(text))):
            return True
        if message["role"] != "system":
            break
    return False


def turns(messages: Messages, texts: Sequence[str], user: str, *, continuing: bool = False) -> list[Turn]:
    """`user` is the name of whoever writes, if it is known."""
    found: list[Turn] = []
    for role, name, text in _speeches(messages, texts):
        if said := _written(text) if role == "user" else replied(text):
            who = speaker(name) or (user if role == "user" else "")
            found.append(Turn(role=pb.ROLE_USER if role == "user" else pb.ROLE_ASSISTANT, text=said, speaker=who))
    if continuing and len(found) > 1 and found[-1].role == pb.ROLE_USER:
        found.pop()  # The instruction to go on, in the user's role and in wording of the user's choice.
    return found


def replier(texts: Sequence[str]) -> str:
    """In a group, the member whom the request's last words ask to speak."""
    asked = _NEXT_SPEAKER.search(texts[-1][-100:])
    return speaker(asked[1]) if asked else ""


def replied(text: str) -> str:
    return _without_blocks(models.spoken(text)).strip()[: limits.TEXT_CHARS]


def _start(messages: Messages, texts: Sequence[str]) -> tuple[int, re.Match[str]] | None:
    """SillyTavern's mark between its prompt, with the example dialogue, and the chat."""
    for place, (message, text) in enumerate(zip(messages, texts, strict=True)):
        mark = _START.search(text) if message["role"] != "assistant" and text != _FILLER else None
        if mark and _opens_paragraph(text, mark.start()):
            return place, mark
    return None


def _opens_paragraph(text: str, at: int) -> bool:
    return not at or text.endswith("\n\n", 0, at)


def _speeches(messages: Messages, texts: Sequence[str]) -> Iterator[tuple[str, object, str]]:
    """Each one's role, name and text."""
    first, mark = _start(messages, texts) or (0, None)
    members = mark[1].split(", ") if mark and mark[1] else []
    if mark and len(messages) == 1:
        yield from _unflattened(texts[0], mark, members)
        return
    for place in range(first, len(messages)):
        message = messages[place]
        role, name = message["role"], message.get("name")
        text = texts[place][mark.end() :] if mark and place == first else texts[place]
        if message.get("tool_calls") or speaker(name).startswith("example_"):
            continue
        if role == "assistant":
            yield from ((role, who or name, said) for who, said in _split(text, members))
        elif role == "user" and text != _FILLER:
            yield role, name, _without_nudge(text, last=place == len(messages) - 1)


def _without_nudge(text: str, *, last: bool) -> str:
    nudge = _NUDGE.search(text) if last else None
    return text[: nudge.start()] if nudge and _opens_paragraph(text, nudge.start()) else text


def _split(text: str, names: Sequence[str]) -> list[tuple[str, str]]:
    """At each paragraph that opens with one of the names and a colon. What comes before the first has no name."""
    if not names:
        return [("", text)]
    text, known = f"\n\n{text[-FLATTENED_CHARS:]}", set(names)
    opens = [speech for speech in _SPEECH.finditer(text) if speech[1] in known]
    ends = [*(speech.start() for speech in opens), len(text)]
    named = [(speech[1], text[speech.end() : end]) for speech, end in zip(opens, ends[1:], strict=True)]
    return [("", text[: ends[0]]), *named]


def _unflattened(text: str, mark: re.Match[str], members: list[str]) -> list[tuple[str, object, str]]:
    """The prompt names who speaks. If it has been reworded, they are those who speak most, and the user is last."""
    whole = text[mark.end() :][-FLATTENED_CHARS:]
    chat = _without_nudge(whole, last=True)
    heard = [name for name in _SPEECH.findall(chat) if name not in members]
    if cast := _CAST.search(text[: mark.start()][:FLATTENED_CHARS]):
        user, names = cast[2], [cast[1], cast[2]]
    else:
        names = [name for name, _ in Counter(heard).most_common(1 if members else 2)]
        last = [name for name in heard if name in names][-1:]
        others = [name for name in names if name not in last]
        user = "".join(others if chat != whole and others else last)
    speeches = _split(chat, [*names, *members])[1:][-SPEECHES:]
    return [
        ("user", "", said) if who == user else ("assistant", who if members else "", said) for who, said in speeches
    ]


def _written(text: str) -> str:
    """Open WebUI and LibreChat put documents before the user's words, and instructions after them."""
    if text.startswith(_NOT_THE_USERS):
        return ""
    if text.startswith("### Task:") and "</context>" in text and "<source" in text:
        text = text.rpartition("</context>")[2]
        query, closed, _ = text.partition("<user_query>")[2].rpartition("</user_query>")
        text = query if closed else text
    elif text.startswith("Attached document(s):\n```md"):
        text = text.rpartition("\n\n```\n" if "\n\n```\n" in text else "\n```")[2].strip() or ATTACHMENT
    text = text.partition("\n#### Code Interpreter\n\nYou have access to")[0]
    return _without_blocks(text).strip()[: limits.TEXT_CHARS]


def _without_blocks(text: str) -> str:
    """Of injected memory, lists of files and records of tool calls. A tag that is never closed is only text."""
    kept: list[str] = []
    at = position = unclosed = 0
    while unclosed < UNCLOSED_TAGS and len(kept) < limits.TEXT_CHARS and (block := _BLOCK.search(text, position)):
        closing = f"</{block[1] or block[2] or block[3]}>"
        if (end := text.find(closing, position := block.end())) < 0:
            unclosed += 1
        else:
            kept.append(text[at : block.start()])
            position = at = end + len(closing)
    return "".join([*kept, text[at:]])
