"""Chat's session: takes turns, in order within a String and side by side otherwise."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, nullcontext, suppress
from weakref import WeakValueDictionary

from anima import limits
from anima.errors import ModelFailed, Sealed
from anima.transport import Line
from anima.v1 import chat_pb2 as api
from anima.v1 import ingest_pb2, setup_pb2, turn_pb2
from anima_chat import prompting
from anima_chat.capture import Capture
from anima_chat.front_ends import Exchange
from anima_chat.replies import DONE, EVENTS, Reply
from anima_spine import models, tasks
from anima_spine.caller import Caller
from anima_spine.control import SEALED, Control, Question, Report
from anima_spine.service import Session

# The user's turn is stored after the model's first token, so as not to delay that, or else after this long.
STORE_SECONDS = 0.05
PASSED_HEADERS = ("retry-after", "x-request-id")
Responses = AsyncGenerator[api.ChatResponse, None]


class Talking(Session):
    def __init__(self, line: Line, control: Control) -> None:
        self._line, self._control, self.models = line, control, models.Models()
        self._strings: WeakValueDictionary[tuple[str, ...], asyncio.Lock] = WeakValueDictionary()
        self._storing: set[asyncio.Task[api.Replied]] = set()
        self._turns, self._written, self._over = 0, 0, False

    async def run(self, ready: Callable[[], None]) -> None:
        ready()
        try:
            await asyncio.Future()
        finally:
            self._over = True
            await self.models.close()

    def report(self) -> Report:
        """The backlog is the turns under way, which other users of a model wait for."""
        return Report(state="serving", backlog=self._turns)

    async def reach(self, position: int) -> None:
        pass

    async def route(self, anima: str) -> setup_pb2.Route:
        route: setup_pb2.Route = (await self._line.call_async(setup_pb2.GetSetupRequest(anima=anima))).setup.route
        return route

    async def turn(self, exchange: Exchange, reply: Reply, caller: Caller, after: int) -> Responses:
        """The context, the answer as HTTP, and what was stored."""
        line, string = self._line.with_key(caller.key), exchange.string
        place = exchange.anima.casefold(), caller.acting_for(exchange.person), string
        self._turns += 1
        try:
            async with self._strings.setdefault(place, asyncio.Lock()) if string and exchange.turns else nullcontext():
                line.position = max(after, self._written)
                prepared, routing = await self._prepared(line, exchange, caller)
                unstored = not (exchange.keeps and prepared.anima.policy.memory)
                if unstored and exchange.turns and caller.is_owner_speaking(place[1]):
                    await self._control.ask("succession", Question(verb="present"))  # The log will not show it.
                async with aclosing(self._answer(line, exchange, prepared, routing, reply)) as responses:
                    async for response in responses:
                        yield response
        finally:
            self._turns -= 1

    async def _prepared(
        self, line: Line, exchange: Exchange, caller: Caller
    ) -> tuple[turn_pb2.PrepareTurnResponse, Awaitable[setup_pb2.Route]]:
        """The route is fetched while recall embeds the message, unless only the caller's key says whose it is."""
        if not exchange.anima:
            prepared = await _prepare(line, exchange, caller)
            return prepared, asyncio.create_task(self.route(prepared.anima.name))
        routing = asyncio.create_task(self.route(exchange.anima))
        try:
            return await _prepare(line, exchange, caller), routing
        except BaseException:
            await tasks.stop(routing)
            raise

    async def _answer(
        self,
        line: Line,
        exchange: Exchange,
        prepared: turn_pb2.PrepareTurnResponse,
        routing: Awaitable[setup_pb2.Route],
        reply: Reply,
    ) -> Responses:
        """Storing is a task of its own, so that it outlasts a client that hangs up."""
        begun, ended = asyncio.Event(), asyncio.Event()
        storing = asyncio.create_task(self._store(line, exchange, prepared, reply, begun, ended))
        self._storing.add(storing)
        storing.add_done_callback(self._storing.discard)
        try:
            yield api.ChatResponse(context=prepared.context)
            route = await routing
            messages = prompting.with_context(exchange.body["messages"], prepared.preamble, prepared.recalled, route)
            async with aclosing(self._ask(route, exchange.body | {"messages": messages}, reply)) as responses:
                async for response in responses:
                    yield response
                    if reply.pieces:
                        begun.set()
        finally:
            begun.set()
            ended.set()
            replied = await asyncio.shield(storing)
        yield api.ChatResponse(replied=replied, position=line.position, body=DONE if reply.streams else b"")

    async def _store(
        self,
        line: Line,
        exchange: Exchange,
        prepared: turn_pb2.PrepareTurnResponse,
        reply: Reply,
        begun: asyncio.Event,
        ended: asyncio.Event,
    ) -> api.Replied:
        keeps = exchange.turns and exchange.keeps and prepared.anima.policy.memory
        if capture := Capture(line, exchange.person, exchange.turns[-1].text, prepared) if keeps else None:
            with suppress(TimeoutError):
                async with asyncio.timeout(STORE_SECONDS):
                    await begun.wait()
            await capture.history()
            self._written = max(self._written, line.position)
        await ended.wait()
        if not (capture and reply.text) or exchange.continues:
            return api.Replied(text=reply.text)
        replied = await capture.reply(reply.text, exchange.replier)
        self._written = max(self._written, line.position)
        return replied

    async def _ask(self, route: setup_pb2.Route, body: dict[str, object], reply: Reply) -> Responses:
        async with self.models.call(route, body) as answer:
            reply.streams = answer.status == 200 and answer.content_type == EVENTS
            headers = {name: answer.headers[name] for name in PASSED_HEADERS if name in answer.headers}
            headers["content-type"] = EVENTS if reply.streams else "application/json"
            head: api.HttpHead | None = api.HttpHead(status=answer.status, headers=headers)
            if answer.status != 200:
                error = models.complaint(await models.whole(answer), route)
                reply.error = f"the model server answered {answer.status}: {error['message']}"
                yield api.ChatResponse(head=head, body=json.dumps({"error": error}).encode())
            elif not reply.streams:
                yield api.ChatResponse(head=head, body=reply.take_whole(await models.whole(answer)))
            else:
                async for piece in answer.content.iter_any():
                    if self._over:
                        raise Sealed(SEALED)
                    if data := reply.take_events(piece):
                        yield api.ChatResponse(head=head, body=data)
                        head = None
                if (data := reply.take_events(b"\n").strip()) or head:
                    yield api.ChatResponse(head=head, body=data + b"\n\n")
                if not (reply.finished or reply.error):
                    raise ModelFailed("the model server's stream ended before the reply did")


async def _prepare(line: Line, exchange: Exchange, caller: Caller) -> turn_pb2.PrepareTurnResponse:
    if not exchange.turns:
        found = await line.call_async(ingest_pb2.GetAnimaRequest(anima=exchange.anima))
        return turn_pb2.PrepareTurnResponse(anima=found.anima)
    request = turn_pb2.PrepareTurnRequest(
        anima=exchange.anima,
        person=exchange.person,
        after=line.position,
        string=exchange.string,
        turns=exchange.turns,
        append=exchange.append,
        present=exchange.present,
        journal=exchange.append and exchange.string == limits.JOURNAL,
        own_persona=caller.traits.own_persona,
    )
    prepared: turn_pb2.PrepareTurnResponse = await line.call_async(request)
    return prepared
