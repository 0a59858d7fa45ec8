"""Embeds queries off the event loop, so that one recall is composed while the next is embedded."""

import asyncio
import math
import os
import time
from concurrent.futures import ThreadPoolExecutor

from anima_text.encoder import Codes, Encoder

MOST_THREADS = 4
CALM_SECONDS = 1.0


class Querying:
    """While queries come one at a time, each has two cores. Once they overlap, the cores are better spent apart."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._threads = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), MOST_THREADS), "query")
        self._under_way, self._overlapped_at = 0, -math.inf
        encoder.widen()

    async def embed(self, text: str) -> Codes:
        if self._under_way:
            self._overlapped_at = time.monotonic()
        wide = time.monotonic() - self._overlapped_at > CALM_SECONDS
        self._under_way += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, self.encoder.query, text, wide)
        finally:
            self._under_way -= 1
