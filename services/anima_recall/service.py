"""Wires recall."""

import asyncio

from anima.v1 import recall_pb2, selection_pb2, self_pb2, turn_pb2
from anima_recall import hibernating
from anima_recall.api import RecallApi
from anima_recall.querying import Querying
from anima_recall.reading import Reading
from anima_recall.selecting import SelectionApi
from anima_recall.selfhood.api import SelfApi
from anima_recall.turns import TurnApi
from anima_spine import rpc
from anima_spine.control import Question
from anima_spine.keyring import Keyring
from anima_spine.service import Runner, Service, Surroundings
from anima_text import encoder, tokens
from anima_text.language import words


async def build(surroundings: Surroundings) -> Service:
    querying, *_ = await asyncio.gather(
        asyncio.to_thread(lambda: Querying(encoder.load(*surroundings.settings.encoder))),
        asyncio.to_thread(tokens.load),
        asyncio.to_thread(hibernating.code),
        asyncio.to_thread(words.related, "", ()),
    )

    def begin(keyring: Keyring, replay: Question | None) -> Reading:
        return Reading(surroundings, keyring, querying, afresh=replay is not None)

    runner = Runner("recall", surroundings, begin)
    rpc.serve(surroundings.server, recall_pb2.DESCRIPTOR, RecallApi(runner), runner.authenticate)
    rpc.serve(surroundings.server, self_pb2.DESCRIPTOR, SelfApi(runner, surroundings.api_address), runner.authenticate)
    rpc.serve(surroundings.server, turn_pb2.DESCRIPTOR, TurnApi(runner), runner.authenticate)
    rpc.serve(surroundings.server, selection_pb2.DESCRIPTOR, SelectionApi(runner), runner.authenticate)
    return runner
