"""Wires Ghost."""

import asyncio

from anima_ghost.crew import Threads
from anima_ghost.embedding import Embedding
from anima_spine.control import Question
from anima_spine.keyring import Keyring
from anima_spine.service import Runner, Service, Surroundings


async def build(surroundings: Surroundings) -> Service:
    threads = await asyncio.to_thread(Threads, surroundings.settings)

    def begin(keyring: Keyring, replay: Question | None) -> Embedding:
        return Embedding(surroundings, keyring, threads, afresh=bool(replay and replay.vectors))

    return Runner("ghost", surroundings, begin)
