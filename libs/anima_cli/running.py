"""Commands that run the installation and look at it."""

import dataclasses
import gc
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from anima import AnimaError, Client, Sealed, Unavailable
from anima.home import SERVICES, Home
from anima.records import Status
from anima.v1.session_pb2 import GetTokenRequest
from anima_cli import access
from anima_cli.options import as_json, connect, say, show, table

commands = click.Group()

_COUNTS = ("kinds", "tiers", "entries")
REMEDIES = {
    "new": "it has no passphrase yet; run `anima unlock` to set one",
    "sealed": "it is sealed; run `anima unlock`",
}


def wait_for(seconds: float, *states: str) -> Status:
    """The status once it is one of `states`, or else the last one seen."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            with connect() as client:
                status = client.status()
            if status.state in states or time.monotonic() >= deadline:
                return status
        except (Unavailable, FileNotFoundError):
            if time.monotonic() >= deadline:
                raise
        time.sleep(0.1)


def _holdings(name: str | None) -> dict[str, Any]:
    with connect() as client, suppress(Unavailable, Sealed):
        if name or len(list(client.animas())) == 1:
            anima = client.anima(name)
            overview, working = anima.overview(), anima.recall("", sections=["working", "lifeboat"]).items
            return {part: getattr(overview, part) for part in _COUNTS} | {"working": [item.text for item in working]}
    return {}


def _greet() -> None:
    with suppress(AnimaError, click.Abort):
        state = wait_for(600, "serving", "degraded", *REMEDIES).state
        with Client.local() as client:
            page, token = Home.find().running_endpoints()["http"], client.line.call(GetTokenRequest()).token
        say(f"To set up in the browser, open {page}/#token={token}" if token else f"The page is at {page}", err=True)
        if state in REMEDIES and sys.stdin.isatty() and os.tcgetpgrp(0) == os.getpgrp():
            with Client.local() as client:
                access.ask_until_unlocked(client, new=state == "new")
        elif state in REMEDIES:
            say(f"Anima is up, but {REMEDIES[state]}.", err=True)
        wait_for(float("inf"), "serving")
        say(f"Anima is serving from {Home.find().path}. Ctrl-C stops it.", err=True)


@commands.command()
def up() -> None:
    """Run everything, in the foreground.

    The first start downloads two small models, and PostgreSQL if the machine has none. It asks for a passphrase,
    unless ANIMA_PASSPHRASE_FILE names one.
    """
    gc.disable()  # Until the imports are done.
    from anima_host.up import up
    from anima_spine import telemetry
    from anima_spine.settings import Settings

    os.environ.pop("ANIMA_ADDRESS", None)
    telemetry.configure("anima")
    with access.terminal_restored():
        up(Settings.load(), _greet)


@commands.command()
@click.argument("name", type=click.Choice([*SERVICES, "gateway", "ghost-worker"]))
def serve(name: str) -> None:
    """Run one service, as a container does.

    \b
    ANIMA_NATS_URL=nats://nats:4222 ANIMA_VAULT_ADDRESS=vault:7464 anima serve ingest
    """
    from anima_host import host
    from anima_spine import telemetry
    from anima_spine.settings import Settings

    os.umask(0o077)
    telemetry.configure(f"anima-{name}")
    host.run([name], Settings.load())


@commands.command()
@click.option("--hand-out", type=Path, metavar="FOLDER", help="Also copy each server's own to FOLDER/SERVER.")
def prepare(hand_out: Path | None) -> None:
    """Generate the credentials that separate services share."""
    from anima_host import credentials
    from anima_spine.settings import Settings

    settings = Settings.load()
    credentials.prepare(folder := settings.secrets_folder, settings.nats_routes)
    if hand_out:
        credentials.hand_out(folder, hand_out)


@commands.command()
@click.option("--wait", type=click.FloatRange(min=0), default=0, metavar="SECONDS", help="Wait this long for it.")
@click.option("--anima", "name", envvar="ANIMA_AGENT", metavar="NAME", help="Which Anima, if there are several.")
@as_json
def status(wait: float, name: str | None, as_json: bool) -> None:
    """Show each service's state, and what the Anima holds. Exits 0 only when all serve.

    \b
    anima up & anima status --wait 60
    """
    found = wait_for(wait, "serving")
    address = os.environ.get("ANIMA_ADDRESS")
    endpoints = {"grpc": address, "http": None} if address else Home.find().running_endpoints()
    rows = [(service.name, service.state, service.detail) for service in found.services]
    lines = [f"Anima is {found.state}; the log is at position {found.position:,}.", *table(rows)]
    lines += [f"{kind}: {where}" for kind, where in endpoints.items() if where]
    held = _holdings(name) if found.state == "serving" else {}
    lines += [
        f"{part}: {', '.join(f'{n} {count:,}' for n, count in held[part].items())}"
        for part in _COUNTS
        if held.get(part)
    ]
    lines += held.get("working", [])
    show(as_json, {**dataclasses.asdict(found), **endpoints, "anima": held or None}, lines)
    if found.state != "serving":
        faults = "; ".join(f"{s.name} is {s.state}: {s.detail}" for s in found.services if s.state != "serving")
        raise Unavailable(f"Anima is not serving: {REMEDIES.get(found.state, faults)}")
