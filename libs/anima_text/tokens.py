"""Counts tokens as GPT-2 does. Newer tokenizers mostly need fewer for the same text."""

from functools import cache
from typing import Any

from tokenizers import Tokenizer

from anima_text import hub


@cache
def load() -> Any:
    folder, (file,) = hub.fetch("openai-community/gpt2", lambda _: ["tokenizer.json"])
    return Tokenizer.from_file(folder / file).compile()


def count(text: str) -> int:
    return len(load().encode(text, encode_special_tokens=True))
