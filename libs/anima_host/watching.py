"""Looks at the services of this process, for the metrics and for a container's health check."""

import asyncio
import resource
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import get_args

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from anima.errors import Unavailable
from anima.home import SERVICES
from anima_spine import events, metrics, telemetry
from anima_spine.bus import reaching_nats
from anima_spine.control import Question, Report, State
from anima_spine.operations import READERS
from anima_spine.service import Service, Surroundings
from anima_spine.settings import Settings

LOOK_SECONDS = 10.0
ROUTES = ("v1", "mcp", "healthz")


async def watch(settings: Settings, services: Mapping[str, Service], surroundings: Surroundings | None) -> None:
    """The gateway has no surroundings. Returns at once if no one would read the results."""
    _start_counters(services)
    while metrics.is_on() or settings.health_file:
        head = await _head(surroundings) if surroundings and metrics.is_on() else None
        reports = {name: await _report(service) for name, service in services.items()}
        if settings.health_file:
            connected = not surroundings or surroundings.bus.log.connection.is_connected
            _beat(settings.health_file, connected and all(report.state != "halted" for report in reports.values()))
        if metrics.is_on():
            _measure_machine(settings.home if "vault" in services else None)
            for name, report in reports.items():
                _measure_service(name, report, head)
            if surroundings and "vault" in services:
                await _measure_installation(surroundings)
        await asyncio.sleep(min(LOOK_SECONDS, metrics.export_seconds()))


async def _report(service: Service) -> Report:
    try:
        return await service.respond(Question())
    except Exception:  # noqa: BLE001
        return Report(state="halted")  # As the bus tells it; looking must not end the process.


def _beat(file: Path, healthy: bool) -> None:
    """A check that started Python in each container would cost more than all of an idle Anima."""
    with suppress(OSError):
        file.touch() if healthy else file.unlink()


def _start_counters(services: Mapping[str, Service]) -> None:
    """Prometheus sees no increase in a series' first sample."""
    if "ingest" in services:
        for name in events.SCHEMAS:
            metrics.record("events_total", 0, event=name)
    if "recall" in services:
        for quality in ("whole", "degraded"):
            metrics.record("answers_total", 0, quality=quality)
        for cause in metrics.CAUSES:
            metrics.record("degraded_total", 0, cause=cause)
    if "cortex" in services:
        metrics.record("model_tokens_total", 0)
        for outcome in ("finished", "troubled", "stopped"):
            metrics.record("cortex_runs_total", 0, outcome=outcome)


async def _head(surroundings: Surroundings) -> int | None:
    if surroundings.bus.log.connection.is_connected:
        with suppress(Unavailable):
            return await surroundings.bus.log.head()
    return None


def _measure_service(name: str, report: Report, head: int | None) -> None:
    for state in get_args(State):
        metrics.record("service_state", int(report.state == state), service=name, state=state)
    metrics.record("backlog", report.backlog, service=name)
    if name in READERS and head is not None:
        # One that does not serve tells no position, and has alerts of its own.
        lag = max(head - report.position, 0) if report.state == "serving" else 0
        metrics.record("consumer_lag", lag, service=name)
        metrics.record("consumer_position", report.position, service=name)


def _measure_machine(home: Path | None) -> None:
    with suppress(OSError):
        metrics.record("memory_bytes", int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize())
    if home:
        with suppress(OSError):
            disk = shutil.disk_usage(home)
            metrics.record("disk_free_bytes", disk.free)
            metrics.record("disk_size_bytes", disk.total)


async def _measure_installation(surroundings: Surroundings) -> None:
    """A dead service cannot say so itself."""
    for reports in await asyncio.gather(*map(surroundings.control.ask_each, SERVICES)):
        for name, report in reports.items():
            metrics.record("service_answers", int(report.state != "down"), service=name)
    bus = surroundings.bus
    with suppress(Unavailable), reaching_nats():
        for stream in (bus.log, bus.vectors, bus.files, bus.custody):
            state, name = (await stream.js.stream_info(stream.name)).state, stream.prefix.rpartition(".")[2]
            metrics.record("stream_bytes", state.bytes, stream=name)
            metrics.record("stream_messages", state.messages, stream=name)


def traced(app: ASGIApp) -> ASGIApp:
    """Only a path's first part is told, since the rest may hold a name. The time is that to the response's start."""

    async def observed(scope: Scope, receive: Receive, send: Send) -> None:
        began, first = time.perf_counter(), scope["path"].removeprefix("/").partition("/")[0]
        route = first if first in ROUTES else "page"

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                metrics.record("http_seconds", time.perf_counter() - began, route=route, status=str(message["status"]))
            await send(message)

        with telemetry.span(f"http.{route}", dict(scope["headers"]).get(b"traceparent", b"").decode("latin-1")):
            await app(scope, receive, timed)

    return observed if metrics.is_on() or telemetry.is_collected("TRACES") else app
