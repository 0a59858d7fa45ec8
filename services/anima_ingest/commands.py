"""What ingest's gRPC methods share: a transaction, the wait for readers, and who writes where."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Protocol, TypeVar
from zoneinfo import ZoneInfo

from anima.errors import Sealed, Unavailable
from anima.v1 import memory_pb2 as pb
from anima_ingest import decide
from anima_ingest.journal import Journal, new_id
from anima_spine.caller import Caller
from anima_spine.control import Control, Question
from anima_spine.events import UNIVERSAL
from anima_spine.service import Runner

Request = TypeVar("Request")


class Positioned(Protocol):
    position: int


@dataclass
class Edge:
    runner: Runner[Journal]
    control: Control


Response = TypeVar("Response", bound=Positioned)
Api = TypeVar("Api", bound=Edge)


def command(
    method: Callable[[Api, Journal, Request, Caller], Awaitable[Response]],
) -> Callable[[Api, Request, Caller], Awaitable[Response]]:
    """Runs a method as one transaction, and gives its response the position that covers its shared copies too."""

    @wraps(method)
    async def transacted(self: Api, request: Request, caller: Caller) -> Response:
        journal = await self.runner.session()
        response = await journal.transact(lambda: method(self, journal, request, caller))
        response.position = journal.ledger.position
        return response

    return transacted


def obeyed(
    method: Callable[[Api, Request, Caller], Awaitable[Response]],
) -> Callable[[Api, Request, Caller], Awaitable[Response]]:
    """For a command that takes something away: returns once no client can read it, even one that knows no position."""

    @wraps(method)
    async def waiting(self: Api, request: Request, caller: Caller) -> Response:
        response = await method(self, request, caller)
        for reader in ("recall", "graph"):
            with suppress(Unavailable, Sealed):  # It answers no one, and reads the log before it does again.
                await self.control.wait(Question(verb="reach", position=response.position), (reader,))
        return response

    return waiting


async def writing_for(journal: Journal, anima: pb.Anima, scope: str, caller: Caller, person: str) -> decide.Writing:
    partners = {other for animas in journal.ledger.books[scope].shares.values() for other in animas}
    partners |= {UNIVERSAL} if journal.ledger.books[UNIVERSAL].memories else set()
    hashing_keys = {other: (await journal.keyring.scope(other)).hashing for other in {scope, *partners}}
    now = datetime.now(ZoneInfo(anima.policy.time_zone))
    return decide.Writing(journal.ledger, scope, hashing_keys, caller, person, now, journal.keyring.key, new_id)


async def changing(journal: Journal, anima: pb.Anima, id: str, caller: Caller) -> decide.Writing:
    scope = UNIVERSAL if id in journal.ledger.books[UNIVERSAL].memories else anima.id
    return await writing_for(journal, anima, scope, caller, caller.person)
