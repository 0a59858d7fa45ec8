"""What commands share: finding the installation, common options, and output."""

import dataclasses
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from anima import Client, Invalid
from anima.home import Home, read_secret
from anima.limits import parse_time

Command = Callable[..., None]
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def connect() -> Client:
    if not (address := os.environ.get("ANIMA_ADDRESS")):
        return Client.local()
    authority = os.environ.get("ANIMA_CA_FILE")
    key = os.environ.get("ANIMA_KEY") or read_secret(Home.find().owner_key)
    return Client(address, key, ca_file=Path(authority) if authority else None)


def with_client(command: Command) -> Command:
    @as_json
    @wraps(command)
    def connected(**arguments: Any) -> None:
        with connect() as client:
            command(client, **arguments)

    return connected


def with_anima(command: Command) -> Command:
    @click.option(
        "--anima", "anima_name", envvar="ANIMA_AGENT", metavar="NAME", help="Which Anima, if there are several."
    )
    @click.option("--person", default="", metavar="NAME", help="Whose records, if not the owner's.")
    @with_client
    @wraps(command)
    def opened(client: Client, anima_name: str | None, person: str, **arguments: Any) -> None:
        command(client.anima(anima_name, person=person), **arguments)

    return opened


def moment(text: str, field: str) -> datetime:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        text = parse_time(f"{text}T00:00Z", field).replace(tzinfo=None).astimezone().isoformat()
    return parse_time(text, field)


def _time(context: click.Context, parameter: click.Parameter, text: str | None) -> datetime | None:
    return moment(text, parameter.opts[0]) if text else None


def commas(context: click.Context, parameter: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [part.strip() for part in text.split(",") if part.strip()]


def time_option(name: str, help: str) -> Callable[[Command], Command]:
    """Takes a time with its offset, or a date, which starts at midnight on this machine."""
    return click.option(name, callback=_time, metavar="TIME", help=help)


def say(text: str, *, err: bool = False, end: str = "\n") -> None:
    """A memory must not be able to drive the terminal. Through a pipe, text goes unchanged."""
    terminal = (sys.stderr if err else sys.stdout).isatty()
    text = _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n")) if terminal else text
    click.echo(text + end, err=err, color=True, nl=False)


def _plain(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else dataclasses.asdict(value)


def show(as_json: bool, result: object, text: str | Iterable[str]) -> None:
    if as_json:
        click.echo(json.dumps(result, default=_plain))
    else:
        for line in [text] if isinstance(text, str) else text:
            say(line)


def table(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def check_free(path: Path | None, opening: bytes = b"") -> None:
    """That a file can be written there, and replaces at most one of its own kind, known by its `opening`."""
    if path is None:
        return
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise Invalid(f"there is no folder {path.parent} that you can write to")
    if path.exists():
        with path.open("rb") as file:
            if not (opening and opening in file.read(200)):
                raise Invalid(f"{path} exists already; choose a new name")
