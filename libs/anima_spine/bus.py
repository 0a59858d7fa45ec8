"""The JetStream streams: appending to them, and reading them in order from any position."""

import asyncio
import logging
import os
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from functools import partial

import nats.errors
from nats.aio.client import Client
from nats.js import JetStreamContext, api
from nats.js.errors import APIError, NotFoundError

from anima.errors import Invalid, Unavailable
from anima_spine import events, telemetry
from anima_spine.events import Entry
from anima_spine.pulling import Delivery, pull

logger = logging.getLogger("anima.bus")

WRONG_LAST_SEQUENCE = (10071, 10164)
EXPIRING_BYTES = 16 * 1024 * 1024
RETRY_SECONDS = 0.25
READ_ATTEMPTS = 3
TOGETHER = 500


class Overtaken(Exception):
    """The subject has a message that the writer has not seen."""


@contextmanager
def reaching_nats() -> Iterator[None]:
    try:
        yield
    except nats.errors.MaxPayloadError:
        raise Invalid("the write is larger than the NATS server's max_payload; send a smaller batch") from None
    except (nats.errors.Error, TimeoutError) as error:
        raise Unavailable(f"the log (NATS) cannot be used: {str(error) or 'it did not answer'}") from None


@dataclass
class Stream:
    connection: Client
    name: str
    prefix: str
    permanent: bool = False
    # If set, messages are held in memory, and only for so long.
    expiry_seconds: float | None = None
    copies: int = 1

    def __post_init__(self) -> None:
        self.js: JetStreamContext = self.connection.jetstream()

    async def declare(self) -> None:
        """A stream that is there already only ever gains copies."""
        with reaching_nats():
            try:
                config = (await self.js.stream_info(self.name)).config
            except NotFoundError:
                await self.js.add_stream(
                    name=self.name,
                    subjects=[f"{self.prefix}.>"],
                    storage=api.StorageType.MEMORY if self.expiry_seconds else api.StorageType.FILE,
                    max_age=self.expiry_seconds,
                    max_bytes=EXPIRING_BYTES if self.expiry_seconds else None,
                    deny_delete=self.permanent,
                    deny_purge=self.permanent,
                    num_replicas=self.copies,
                    allow_atomic=True,
                    # If one that can be dropped is made anew, its readers' positions still lie before all of it.
                    first_seq=None if self.permanent else time.time_ns() // 1_000,
                )
            else:
                copies = max(config.num_replicas or 1, self.copies)
                if copies != config.num_replicas or not config.allow_atomic:
                    await self.js.update_stream(config, num_replicas=copies, allow_atomic=True)

    async def append(self, subject: str, *messages: bytes, after: int | None = None, head: int | None = None) -> int:
        """Returns the last position, once on disk. `after` must be the subject's last position, `head` the stream's.

        Up to TOGETHER messages land side by side, all or none, at the cost of one sync.
        """
        wanted = {
            api.Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: after,
            api.Header.EXPECTED_LAST_SEQUENCE.value: head,
            "traceparent": telemetry.traceparent() or None,
        }
        headers = {name: str(value) for name, value in wanted.items() if value is not None}
        subject, batch = f"{self.prefix}.{subject}", os.urandom(8).hex()
        with reaching_nats():
            if not self.connection.is_connected:  # Else the client would hold it, and send it who knows when.
                raise nats.errors.ConnectionReconnectingError
            for number, data in enumerate(messages[:-1], 1):
                headers |= {"Nats-Batch-Id": batch, "Nats-Batch-Sequence": str(number)}
                await self.connection.publish(subject, data, headers=headers)
                headers = {"Nats-Batch-Id": batch, "Nats-Batch-Sequence": str(number + 1)}
            headers |= {"Nats-Batch-Commit": "1"} if len(messages) > 1 else {}
            try:
                return (await self.js.publish(subject, messages[-1], headers=headers or None)).seq
            except APIError as error:
                if error.err_code in WRONG_LAST_SEQUENCE:
                    raise Overtaken from None
                raise

    async def offer(self, subject: str, data: bytes) -> None:
        """Sends a message that may be lost, without waiting."""
        if self.connection.is_connected:
            await self.connection.publish(f"{self.prefix}.{subject}", data)

    async def head(self, subject: str = ">") -> int:
        with reaching_nats():
            try:
                return (await self.js.get_last_msg(self.name, f"{self.prefix}.{subject}")).seq or 0
            except NotFoundError:
                return 0

    async def get(self, position: int) -> Delivery | None:
        with reaching_nats():
            try:
                message = await self.js.get_msg(self.name, position)
            except NotFoundError:
                return None
        return Delivery(position, message.data or b"", (message.headers or {}).get("traceparent", ""))

    async def subjects(self) -> list[str]:
        with reaching_nats():
            info = await self.js.stream_info(self.name, subjects_filter=f"{self.prefix}.>")
        return [subject.removeprefix(f"{self.prefix}.") for subject in info.state.subjects or ()]

    async def purge(self, subject: str = ">") -> None:
        with reaching_nats():
            await self.js.purge_stream(self.name, subject=f"{self.prefix}.{subject}")

    async def read(self, after: int, subject: str = ">") -> AsyncIterator[list[Delivery]]:
        """Batches of what is there now."""
        head, losses = await self.head(subject), 0
        while after < head:
            try:
                async for batch in self._consume(after, subject, head):
                    yield batch
                    after, losses = batch[-1].position, 0
                return
            except Unavailable:  # A consumer can be lost on a busy machine, or while its reader pauses.
                if (losses := losses + 1) == READ_ATTEMPTS:
                    raise

    async def follow(self, after: int, subject: str = ">") -> AsyncGenerator[list[Delivery], None]:
        """Batches, for ever, each message once and in order, through any outage of NATS."""
        while True:
            try:
                with reaching_nats():
                    if not self.permanent and after > (await self.js.stream_info(self.name)).state.last_seq:
                        after = 0  # It was made anew after the clock had gone back.
                async for batch in self._consume(after, subject, None):
                    yield batch
                    after = batch[-1].position
            except Unavailable as error:
                logger.debug("%s", error)
                await asyncio.sleep(RETRY_SECONDS)

    async def _consume(self, after: int, subject: str, until: int | None) -> AsyncIterator[list[Delivery]]:
        """The reader keeps its own position, so the server's consumer is a throwaway and needs no acks."""
        config = api.ConsumerConfig(
            filter_subject=f"{self.prefix}.{subject}",
            deliver_policy=api.DeliverPolicy.BY_START_SEQUENCE,
            opt_start_seq=after + 1,
            ack_policy=api.AckPolicy.NONE,
            mem_storage=True,
            num_replicas=1,
            inactive_threshold=30,
        )
        with reaching_nats():
            consumer = await self.js.add_consumer(self.name, config)
            async with aclosing(pull(self.connection, self.name, consumer.name)) as batches:
                async for batch in batches:
                    if batch:
                        yield batch
                        after = batch[-1].position
                    if until is not None and (after >= until or (not batch and after >= await self.head(subject))):
                        return


class Bus:
    """The log has a subject for each scope. The vector stream has one for each model and scope, and can be dropped."""

    def __init__(self, connection: Client, copies: int = 1) -> None:
        stream = partial(Stream, connection, copies=copies)
        self.log = stream("ANIMA_LOG", "anima.log", permanent=True)
        self.vectors = stream("ANIMA_VECTORS", "anima.vectors")
        self.files = stream("ANIMA_FILES", "anima.files")
        self.custody = stream("ANIMA_CUSTODY", "anima.custody", permanent=True)
        self.uses = stream("ANIMA_USES", "anima.uses", expiry_seconds=3_600)

    async def entry(self, position: int) -> Entry | None:
        delivery = await self.log.get(position)
        return events.decode(*delivery) if delivery else None

    async def entries(self, after: int, scope: str = ">") -> AsyncIterator[Entry]:
        async for batch in self.log.read(after, scope):
            for delivery in batch:
                yield events.decode(*delivery)

    async def follow_log(self, after: int) -> AsyncIterator[list[Entry]]:
        async for batch in self.log.follow(after):
            yield [events.decode(*delivery) for delivery in batch]
