"""A worker that embeds for Ghost. It keeps nothing between jobs, so any number may come and go."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack

from nats.aio.msg import Msg

from anima.errors import AnimaError
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima_ghost.crew import Threads, roll_call
from anima_spine import events
from anima_spine.bus import reaching_nats
from anima_spine.control import Report
from anima_spine.keyring import Keyring
from anima_spine.service import Runner, Service, Session, Surroundings


class Working(Session):
    def __init__(self, surroundings: Surroundings, keyring: Keyring, threads: Threads) -> None:
        self._connection, self._keyring, self._threads = surroundings.bus.log.connection, keyring, threads
        self._address = self._connection.new_inbox()

    async def run(self, ready: Callable[[], None]) -> None:
        async with AsyncExitStack() as stack:
            for subject, handle in ((self._address, self._work), (roll_call(self._threads.encoder.tag), self._answer)):
                with reaching_nats():
                    stack.push_async_callback((await self._connection.subscribe(subject, cb=handle)).unsubscribe)
            ready()
            await asyncio.Future()

    def report(self) -> Report:
        return Report(state="serving")

    async def reach(self, position: int) -> None:
        pass

    async def _answer(self, message: Msg) -> None:
        await self._connection.publish(message.reply, self._address.encode())

    async def _work(self, message: Msg) -> None:
        try:
            batch = await self._embed(log.CommitBody.FromString(message.data))
        except AnimaError:
            batch = log.VectorBatch()
        await self._connection.publish(message.reply, batch.SerializeToString())

    async def _embed(self, job: log.CommitBody) -> log.VectorBatch:
        keyring, batch = self._keyring.fresh(), log.VectorBatch(model=self._threads.encoder.tag)
        await keyring.load(event.key for event in job.events)
        payloads = {event.key: keyring.open(event, job.scope) for event in job.events}
        texts = {key_id: pb.Memory.FromString(payload).text for key_id, payload in payloads.items() if payload}
        for key_id, codes in (await self._threads.embed(texts)).items():
            if codes is not None and (key := keyring.key(key_id)):
                batch.items.append(events.seal_vectors(log.Vectors(codes=codes.tobytes()), key_id, key, batch.model))
        return batch


async def build(surroundings: Surroundings) -> Service:
    threads = await asyncio.to_thread(Threads, surroundings.settings)
    return Runner("ghost-worker", surroundings, lambda keyring, _: Working(surroundings, keyring, threads))
