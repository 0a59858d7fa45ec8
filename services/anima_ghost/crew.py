"""Who embeds for Ghost: its own threads, and any workers on other machines that answer a roll call.

A worker is sent events as the log has them, and returns sealed vectors, so no text crosses the bus.
"""

import asyncio
import logging
import os
import sys
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg

from anima.log.v1 import log_pb2 as log
from anima_spine.settings import Settings
from anima_text import encoder
from anima_text.encoder import Codes, Encoder

logger = logging.getLogger("anima.ghost")

MOST_THREADS = 4
ROLL_CALL_SECONDS = 2.0
JOB_SECONDS = 15.0


def roll_call(model: str) -> str:
    return f"anima.workers.{model}"


def _yield_to_recall() -> None:
    if sys.platform == "linux":  # Elsewhere a priority belongs to the whole process.
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


class Threads:
    def __init__(self, settings: Settings) -> None:
        self.encoder: Encoder = encoder.load(*settings.encoder)
        count = settings.ghost_threads or min(os.cpu_count() or 1, MOST_THREADS)
        self._pool = ThreadPoolExecutor(count, "ghost", _yield_to_recall)

    async def embed(self, texts: dict[int, str]) -> dict[int, Codes | None]:
        """By key. None is for a text that the model failed on."""
        loop = asyncio.get_running_loop()
        made = await asyncio.gather(*(loop.run_in_executor(self._pool, self._try, text) for text in texts.values()))
        return dict(zip(texts, made, strict=True))

    def _try(self, text: str) -> Codes | None:
        try:
            return self.encoder.memory(text)
        except Exception:
            logger.exception("a memory could not be embedded")
            return None


class Workers:
    """Only those with the same model hear the roll call, and it is made only while there is a backlog."""

    def __init__(self, connection: Client, model: str) -> None:
        self._connection, self._model, self._inbox = connection, model, connection.new_inbox()
        self._called_at = -ROLL_CALL_SECONDS
        self.present: set[str] = set()

    async def run(self) -> None:
        async def answered(message: Msg) -> None:
            if message.data:  # Else it is the server, saying that there are none.
                self.present.add(message.data.decode())

        subscription = await self._connection.subscribe(self._inbox, cb=answered)
        try:
            await asyncio.Future()
        finally:
            if not self._connection.is_closed:
                await subscription.unsubscribe()

    async def call(self) -> list[str]:
        if time.monotonic() - self._called_at > ROLL_CALL_SECONDS and self._connection.is_connected:
            self._called_at = time.monotonic()
            await self._connection.publish(roll_call(self._model), b"", self._inbox)
        return list(self.present)

    async def embed(self, worker: str, scope: str, events: Iterable[log.Event]) -> log.VectorBatch:
        """Empty if the worker has gone. What it leaves out stays in the backlog."""
        job = log.CommitBody(scope=scope, events=events).SerializeToString()
        try:
            batch = log.VectorBatch.FromString((await self._connection.request(worker, job, JOB_SECONDS)).data)
        except (nats.errors.Error, TimeoutError):
            batch = log.VectorBatch()
        if not batch.items:
            self.present.discard(worker)
        return batch
