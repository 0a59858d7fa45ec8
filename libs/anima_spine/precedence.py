"""Who works on an import first, since services may share one event loop: ingest, then recall, then the rest."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass

from anima.errors import Unavailable
from anima_spine.bus import Stream, reaching_nats
from anima_spine.control import Control
from anima_spine.events import Entry
from anima_spine.progress import Progress


@dataclass(frozen=True)
class PrecedencePolicy:
    # An import is arriving if the log has grown by so much between two looks, and until it has then been quiet.
    bulk_bytes: int = 64 * 1024
    quiet_seconds: float = 0.4
    look_seconds: float = 0.1
    # A commit is in bulk if it has so many events, or, as in a restore, was written so long ago.
    bulk_events: int = 64
    stale_seconds: float = 5.0
    # Past so many events in bulk, with less than `stale_seconds` between their commits, an import is large.
    large_events: int = 5_000


POLICY = PrecedencePolicy()


def batched(entry: Entry) -> bool:
    return len(events := entry.body.events) >= POLICY.bulk_events or any(event.batch_id for event in events[:1])


class Precedence:
    """Without `control`, it gives way to ingest alone."""

    def __init__(self, log: Stream, control: Control | None) -> None:
        self._log, self._control = log, control
        self._bytes = math.inf
        self._grew_at = self._free_at = -math.inf
        # Where the import ended, until recall has read so far.
        self._end = 0
        self._run = self._run_at_ms = 0

    async def give_way(self, entry: Entry, progress: Progress) -> None:
        """Before a reader takes an entry. It does not wait while someone waits for it."""
        can_wait = batched(entry) or time.time() - entry.body.at_ms / 1000 > POLICY.stale_seconds
        while can_wait and not progress.awaited and await self.must_wait():
            await progress.rest(POLICY.look_seconds)

    def deep_in_bulk(self, entry: Entry) -> bool:
        """Call it once for each entry."""
        if (size := len(entry.body.events)) < POLICY.bulk_events:
            return False
        goes_on = abs(entry.body.at_ms - self._run_at_ms) < 1000 * POLICY.stale_seconds
        self._run, self._run_at_ms = self._run * goes_on + size, entry.body.at_ms
        return self._run > POLICY.large_events

    async def must_wait(self) -> bool:
        if time.monotonic() - self._free_at >= POLICY.look_seconds:
            with suppress(Unavailable):
                if await self._arriving() or await self._recall_behind():
                    return True
            self._free_at = time.monotonic()
        return False

    async def _arriving(self) -> bool:
        with reaching_nats():
            state = (await self._log.js.stream_info(self._log.name)).state
        before, self._bytes = self._bytes, state.bytes
        if state.bytes - before >= POLICY.bulk_bytes:
            self._grew_at, self._end = time.monotonic(), state.last_seq
        return before == math.inf or time.monotonic() - self._grew_at < POLICY.quiet_seconds

    async def _recall_behind(self) -> bool:
        if self._control and self._end:
            recall = await self._control.ask("recall")
            if recall.state == "serving" and recall.position < self._end:
                return True
            self._end = 0
        return False
