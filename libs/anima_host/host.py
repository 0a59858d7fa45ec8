"""Hosts some of the services in this process: all of them for `anima up`, one for `anima serve`."""

import asyncio
import gc
import importlib
import logging
import resource
import signal
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, nullcontext, suppress
from types import ModuleType

import nats.errors
import uvloop
from faststream.nats import NatsBroker
from faststream.nats.security import NatsToken

from anima.errors import Invalid, Unavailable
from anima_host import listeners, watching
from anima_spine import metrics, tasks, telemetry
from anima_spine.bus import Bus
from anima_spine.control import Control
from anima_spine.service import Service, Surroundings
from anima_spine.settings import OLDEST_NATS, Settings

logger = logging.getLogger("anima.host")

CONNECT_SECONDS = 30
HELPERS = {"ghost-worker": "anima_ghost.worker"}
CLUSTER_COPIES = 3
# Given the endpoints, it is entered once they listen, and left before they close.
Announce = Callable[[dict[str, str]], AbstractAsyncContextManager[object]]


def run(
    names: Sequence[str],
    settings: Settings,
    prerequisites: Callable[[], None] = lambda: None,
    announce: Announce = lambda _: nullcontext(),
) -> None:
    """Serves until SIGTERM or SIGINT. `prerequisites` blocks until NATS and PostgreSQL are there."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would put memories on disk.
    modules = {name: importlib.import_module(HELPERS.get(name, f"anima_{name}.service")) for name in names}
    gateway = modules.pop("gateway", None)
    metrics.start()
    # What is loaded by now lasts as long as the process, and collecting it again and again would stall recalls.
    gc.freeze()
    gc.enable()
    gc.set_threshold(20_000, 20, 100)
    prerequisites()

    signalled = asyncio.Event()

    async def serve() -> None:
        async with AsyncExitStack() as stack:
            endpoints: dict[str, str] = {}
            services: dict[str, Service] = {}
            surroundings = None
            if modules:
                services, surroundings, endpoints["grpc"] = await stack.enter_async_context(_built(modules, settings))
            if gateway:
                address = endpoints.get("grpc") or _apart(settings, "address")
                app = await stack.enter_async_context(gateway.app(address, settings.allowed_hosts))
                endpoints["http"] = await stack.enter_async_context(listeners.http_server(settings, app))
            logger.info("listening: %s", ", ".join(f"{kind} on {where}" for kind, where in endpoints.items()))
            await stack.enter_async_context(announce(endpoints))
            if not signalled.is_set():  # The cancellation may have been lost on the way here.
                jobs = [service.run() for service in services.values()]
                await tasks.together(signalled.wait(), *jobs, watching.watch(settings, services, surroundings))

    async def serve_until_signalled() -> None:
        serving = asyncio.create_task(serve())

        def on_signal() -> None:
            if not signalled.is_set():
                signalled.set()
                serving.cancel()

        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                asyncio.get_running_loop().add_signal_handler(number, on_signal)
        with suppress(asyncio.CancelledError):
            await serving

    uvloop.run(serve_until_signalled())


def _apart(settings: Settings, name: str) -> str:
    if not (address := str(getattr(settings, name))):
        raise Invalid(f"a service that runs apart from the others needs ANIMA_{name.upper()}")
    return address


@asynccontextmanager
async def _built(
    modules: dict[str, ModuleType], settings: Settings
) -> AsyncIterator[tuple[dict[str, Service], Surroundings, str]]:
    async with _broker(settings) as (broker, bus):
        control = Control(broker, settings)
        server, address = listeners.grpc_server(settings, control)
        vault_address = address if "vault" in modules else _apart(settings, "vault_address")
        api_address = address if len(modules) > 1 else _apart(settings, "address")
        surroundings = Surroundings(settings, server, bus, control, vault_address, api_address)
        built = await asyncio.gather(*(module.build(surroundings) for module in modules.values()))
        services: dict[str, Service] = dict(zip(modules, built, strict=True))
        for name, service in services.items():
            control.answer(name, service.respond)
        await broker.start()
        await server.start()
        try:
            yield services, surroundings, address
        finally:
            await server.stop(0.5)


@asynccontextmanager
async def _broker(settings: Settings) -> AsyncIterator[tuple[NatsBroker, Bus]]:
    if not settings.nats_url:
        raise Invalid("`anima serve` needs ANIMA_NATS_URL")
    trouble = "it does not answer"

    async def note(error: Exception) -> None:
        nonlocal trouble
        trouble = str(error) or trouble

    broker = NatsBroker(
        settings.nats_servers,
        security=None if "@" in settings.nats_url else NatsToken(settings.secret("nats")),
        max_reconnect_attempts=-1,
        reconnect_time_wait=0.2,  # type: ignore[arg-type]
        error_cb=note,
        logger=None,
        graceful_timeout=1,
    )
    try:
        connection = await asyncio.wait_for(broker.connect(), CONNECT_SECONDS)
    except (TimeoutError, OSError, nats.errors.Error) as error:
        raise Unavailable(f"cannot connect to NATS: {str(error) or trouble}") from None
    try:
        version = connection.connected_server_version
        if (version.major, version.minor) < OLDEST_NATS:
            raise Invalid("Anima needs NATS {}.{} or later, and ANIMA_NATS_URL names an older one".format(*OLDEST_NATS))
        bus = Bus(connection, CLUSTER_COPIES if len(settings.nats_servers) >= CLUSTER_COPIES else 1)
        await _declare(bus)
        yield broker, bus
    finally:
        try:
            await asyncio.wait_for(broker.stop(), 3)
        except (TimeoutError, nats.errors.Error) as error:
            logger.debug("NATS had gone first: %s", telemetry.describe(error))
            await connection.close()


async def _declare(bus: Bus) -> None:
    """A cluster takes some seconds to choose its leaders."""
    deadline = time.monotonic() + CONNECT_SECONDS
    for stream in (bus.log, bus.vectors, bus.files, bus.custody, bus.uses):
        while True:
            try:
                await stream.declare()
                break
            except Unavailable:
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.5)
