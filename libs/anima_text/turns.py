"""Names a chat's turn by its place and its words, so that every retry of it has the same source id."""

import hashlib

# Turns further apart are of different sittings.
SITTING_GAP_SECONDS = 4 * 3600


def source_id(string: str, reply_to: str, role: int, text: str) -> str:
    return hashlib.sha256(repr((string, reply_to, role, text.split())).encode()).hexdigest()[:24]
