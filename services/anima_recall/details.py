"""What is read from a memory's text that matters only once it is a candidate. So it can wait."""

from datetime import date
from typing import Any

import numpy as np

from anima.v1 import memory_pb2 as pb
from anima_recall import noticing, phrases, quoting
from anima_text import tokens
from anima_text.language import cues, words

COLUMNS: dict[str, Any] = {
    # The first and last of the days that the text tells of.
    "told_from": np.int32,
    "told_to": np.int32,
    "tokens": np.int32,
    "phrases": (np.uint8, phrases.BYTES),
    "saying": np.int64,
    "traits": (np.float32, len(cues.TRAITS)),
}
READ_TOGETHER = 16


def read(memories: list[pb.Memory], days: list[int], lexicon: words.Lexicon) -> dict[str, Any]:
    """For each of COLUMNS, a value for each memory."""
    texts = [memory.text for memory in memories]
    said = [words.split(noticing.indexed(memory)) for memory in memories]
    told_from, told_to = zip(*map(noticing.told_of, texts, said, map(date.fromordinal, days)), strict=True)
    return {
        "told_from": told_from,
        "told_to": told_to,
        "tokens": list(map(tokens.count, map(quoting.line, memories, texts))),
        "phrases": phrases.packed(list(map(lexicon.terms, said))),
        "saying": list(map(noticing.saying, memories)),
        "traits": list(map(cues.traits, texts, said)),
    }
