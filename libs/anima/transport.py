"""Carries requests over gRPC. An operation is written once, as a generator that yields requests and is sent
their responses; `blocking` and `awaitable` turn it into a method of either client."""

import copy
import sys
import threading
import zlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Generator, Iterator
from contextlib import aclosing, closing
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import grpc
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import Message as Proto

from anima import errors, limits

P = ParamSpec("P")
T = TypeVar("T")
Op = Generator[Proto, Any, T]
# A request whose responses stream, and how to read each.
Flow = tuple[Proto, Callable[[Any], T]]
Page = Op[tuple[list[T], str]]

OPTIONS = (
    ("grpc.max_receive_message_length", limits.RESPONSE_BYTES),
    # An http_proxy in the environment must not see memories.
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.use_local_subchannel_pool", 1),
)


def _bearing(key: str) -> tuple[str, str]:
    if not (key.isascii() and key.strip().isprintable()):
        raise errors.Unauthenticated("that is not an Anima key")
    return "authorization", f"Bearer {key.strip()}"


class Line:
    """One connection. `https://host:port` is TLS; `host:port` is not."""

    def __init__(self, grpc_module: Any, address: str, key: str, ca_file: Path | None = None) -> None:
        self.address = address
        self.position = 0
        self._authorization = _bearing(key)
        self._stubs: dict[type[Proto], Any] = {}
        self._lock = threading.Lock()
        target = address.removeprefix("https://").removeprefix("http://").rstrip("/")
        if address.startswith("https://"):
            trust = grpc.ssl_channel_credentials(ca_file.read_bytes() if ca_file else None)
            self.channel = grpc_module.secure_channel(target, trust, OPTIONS)
        else:
            self.channel = grpc_module.insecure_channel(target, OPTIONS)

    def with_key(self, key: str) -> "Line":
        """Another caller on the same connection."""
        other = copy.copy(self)
        other._authorization = _bearing(key)
        return other

    def call(self, request: Proto, timeout: float | None = None) -> Any:
        try:
            return self._note(self._stub(request)(request, metadata=self.metadata(request), timeout=timeout))
        except grpc.RpcError as failure:
            raise errors.from_rpc(failure, self.address) from None  # type: ignore[arg-type]

    async def call_async(self, request: Proto, timeout: float | None = None) -> Any:
        try:
            return self._note(await self._stub(request)(request, metadata=self.metadata(request), timeout=timeout))
        except grpc.aio.AioRpcError as failure:
            raise errors.from_rpc(failure, self.address) from None

    def stream(self, request: Proto) -> Generator[Any, None, None]:
        call = self._stub(request)(request, metadata=self.metadata(request))
        try:
            yield from map(self._note, call)
        except grpc.RpcError as failure:
            raise errors.from_rpc(failure, self.address) from None  # type: ignore[arg-type]
        finally:
            call.cancel()

    async def stream_async(self, request: Proto) -> AsyncGenerator[Any, None]:
        call = self._stub(request)(request, metadata=self.metadata(request))
        try:
            async for response in call:
                yield self._note(response)
        except grpc.aio.AioRpcError as failure:
            raise errors.from_rpc(failure, self.address) from None
        finally:
            call.cancel()

    def metadata(self, request: Proto | None = None) -> tuple[tuple[str, str], ...]:
        """By `anima-hash`, a proxy can divide the Animas between recall's replicas."""
        name = getattr(request, "anima", "")
        carrier = {"anima-hash": str(zlib.crc32(name.casefold().encode()))} if name else {}
        if "opentelemetry.trace" in sys.modules:  # Only a program that traces pays for the import.
            from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

            TraceContextTextMapPropagator().inject(carrier)
        return (self._authorization, *carrier.items())

    def _note(self, response: Any) -> Any:
        """Remembers the furthest log position seen, which later reads wait for."""
        with self._lock:
            self.position = max(self.position, getattr(response, "position", 0))
        return response

    def _stub(self, request: Proto) -> Any:
        """Each request type belongs to one method of the one service in its file."""
        if (kind := type(request)) not in self._stubs:
            file = descriptor_pool.Default().FindFileContainingSymbol(kind.DESCRIPTOR.full_name)
            (service,) = file.services_by_name.values()
            method = service.methods_by_name[kind.DESCRIPTOR.name.removesuffix("Request")]
            response = message_factory.GetMessageClass(method.output_type)
            self._stubs[kind] = (self.channel.unary_stream if method.server_streaming else self.channel.unary_unary)(
                f"/{service.full_name}/{method.name}", kind.SerializeToString, response.FromString
            )
        return self._stubs[kind]


class Connected(Protocol):
    line: Line


S = TypeVar("S", bound=Connected)


def _advance(steps: Op[T], response: Any) -> Proto:
    """An argument of the wrong type or size shows only as its request is built."""
    try:
        return steps.send(response)
    except errors.AnimaError:
        raise
    except (TypeError, ValueError, AttributeError) as error:
        raise errors.Invalid(f"an argument has the wrong type, size or encoding: {error}") from error


def blocking(operation: Callable[Concatenate[S, P], Op[T]]) -> Callable[Concatenate[S, P], T]:
    @wraps(operation)
    def method(self: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        steps, response = operation(self, *args, **kwargs), None
        try:
            while True:
                response = self.line.call(_advance(steps, response))
        except StopIteration as done:
            return done.value  # type: ignore[no-any-return]

    return method


def awaitable(operation: Callable[Concatenate[S, P], Op[T]]) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    @wraps(operation)
    async def method(self: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        steps, response = operation(self, *args, **kwargs), None
        try:
            while True:
                response = await self.line.call_async(_advance(steps, response))
        except StopIteration as done:
            return done.value  # type: ignore[no-any-return]

    return method


def blocking_pages(operation: Callable[Concatenate[S, str, P], Page[T]]) -> Callable[Concatenate[S, P], Iterator[T]]:
    def method(self: S, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        token = ""
        while True:
            items, token = blocking(operation)(self, token, *args, **kwargs)
            yield from items
            if not token:
                return

    method.__doc__ = operation.__doc__
    return method


def awaitable_pages(
    operation: Callable[Concatenate[S, str, P], Page[T]],
) -> Callable[Concatenate[S, P], AsyncIterator[T]]:
    async def method(self: S, /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
        token = ""
        while True:
            items, token = await awaitable(operation)(self, token, *args, **kwargs)
            for item in items:
                yield item
            if not token:
                return

    method.__doc__ = operation.__doc__
    return method


def blocking_flow(
    operation: Callable[Concatenate[S, P], Flow[T]],
) -> Callable[Concatenate[S, P], Generator[T, None, None]]:
    @wraps(operation)
    def method(self: S, /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        request, read = operation(self, *args, **kwargs)
        with closing(self.line.stream(request)) as responses:
            yield from map(read, responses)

    return method


def awaitable_flow(
    operation: Callable[Concatenate[S, P], Flow[T]],
) -> Callable[Concatenate[S, P], AsyncGenerator[T, None]]:
    @wraps(operation)
    async def method(self: S, /, *args: P.args, **kwargs: P.kwargs) -> AsyncGenerator[T, None]:
        request, read = operation(self, *args, **kwargs)
        async with aclosing(self.line.stream_async(request)) as responses:
            async for response in responses:
                yield read(response)

    return method
