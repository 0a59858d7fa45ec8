"""`anima doctor`: looks at the settings, the home and the services. It changes nothing."""

import fcntl
import json
import os
import shutil
import socket
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

import click

from anima import AnimaError, Unauthenticated, Unavailable
from anima.errors import ModelFailed
from anima.home import Home, read_secret
from anima.transport import Line
from anima.v1 import chat_pb2, core_pb2, ingest_pb2, operations_pb2, setup_pb2
from anima_cli.options import as_json, connect, counted, show

if TYPE_CHECKING:
    from anima_spine.settings import Settings

commands = click.Group()

ANSWER_SECONDS = 20
CONNECT_SECONDS = 3
LEAST_FREE_BYTES = 256 * 2**20
LOW_FREE_SHARE = 0.05
MOST_LAG = 100
# The variable that names each server, and its usual port.
SERVERS = {
    "nats": ("ANIMA_NATS_URL", 4222),
    "postgres": ("ANIMA_POSTGRES_URL", 5432),
    "qdrant": ("ANIMA_QDRANT_URL", 6333),
    "collector": ("OTEL_EXPORTER_OTLP_ENDPOINT", 4317),
}
RESTORE = "Put back a copy of the whole home, or start an empty home and run `anima restore` on a backup."


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "fault"]
    subject: str
    what: str
    remedy: str = ""


Findings = Iterator[Finding]


def _revive(name: str) -> str:
    if os.environ.get("ANIMA_ADDRESS"):
        return f"Read its log and start it: `docker compose logs {name}`, `docker compose up --detach {name}`."
    if name in ("nats", "postgres"):
        return f"`anima up` restarts its own; if that fails, read {Home.find().path / 'logs' / name}.log."
    return "Read what `anima up` printed, and start it again."


def _files(settings: "Settings") -> Findings:
    if path := settings.passphrase_file:
        try:
            read_secret(path)
        except (OSError, UnicodeError):
            yield Finding("fault", "passphrase", f"{path} cannot be read", "Correct or unset ANIMA_PASSPHRASE_FILE.")
    if settings.tls_cert:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_cert, settings.tls_key, lambda: "")
        except OSError:
            remedy = "Set ANIMA_TLS_CERT and ANIMA_TLS_KEY to a matching pair of PEM files, with no password."
            yield Finding("fault", "tls", "the certificate or its key is unusable", remedy)
    if settings.model.startswith(("/", ".", "~")) and not Path(settings.model).expanduser().is_dir():
        yield Finding("fault", "encoder", f"the folder {settings.model} does not exist", "Correct ANIMA_MODEL.")


def _home(settings: "Settings") -> Findings:
    home = settings.home
    disk = shutil.disk_usage(next(folder for folder in (home, *home.parents) if folder.exists()))
    free, remedy = f"{disk.free / 2**30:,.1f} GiB is free", "Make room: when the disk is full, writes are refused."
    if disk.free < LEAST_FREE_BYTES:
        yield Finding("fault", "disk", f"only {disk.free // 2**20} MiB is free", remedy)
    else:
        low = disk.free < disk.total * LOW_FREE_SHARE
        yield Finding("note" if low else "ok", "disk", free, remedy * low)
    if not home.exists():
        yield Finding("note", "home", f"{home} does not exist yet", "If yours is elsewhere, set ANIMA_HOME.")
    elif not (home.is_dir() and os.access(home, os.R_OK | os.W_OK | os.X_OK)):
        yield Finding("fault", "home", f"{home} is not a folder that this user can write", "Run as its owner.")
    else:
        if (key := Home(home).owner_key).exists() and key.stat().st_mode & 0o077:
            yield Finding("fault", "home", "other users may read the owner's key", f"Run `chmod 600 {key}`.")
        yield from _vault(settings)


def _vault(settings: "Settings") -> Findings:
    folder, log = settings.home / "vault", settings.home / "nats"
    if not (header := folder / "header.json").exists():
        if (folder / "head").exists() or any(file.stat().st_size for file in log.glob("**/ANIMA_LOG/msgs/*.blk")):
            yield Finding("fault", "vault", f"{header} is missing, and the log cannot be read without it", RESTORE)
        return
    try:
        store = folder / json.loads(header.read_bytes())["store"]
    except (ValueError, KeyError, TypeError):
        yield Finding("fault", "vault", f"{header} is damaged", RESTORE)
        return
    if not store.exists():
        yield Finding("fault", "vault", f"{store} is missing, and it holds every record's key", RESTORE)
    if (folder / "head").exists() and not settings.nats_url and not log.exists():
        yield Finding("fault", "log", f"{log} is missing, and it holds every record", RESTORE)
    if not (settings.secrets_folder / "installation").exists():
        remedy = "Put it back, or set ANIMA_SECRETS_DIR. New ones would not open the old PostgreSQL data."
        yield Finding("fault", "secrets", f"the credentials are missing from {settings.secrets_folder}", remedy)


def _urls(server: str, setting: str) -> list[str]:
    return [url.strip() for url in setting.split(",")] if server == "nats" else [setting]


def _servers() -> Findings:
    """A URL may hold a password, so only its host is told."""
    given = [(name, it, url) for name, it in SERVERS.items() for url in _urls(name, os.environ.get(it[0], ""))]
    for name, (variable, usual_port), text in given:
        try:
            if not (url := urlsplit(text)).hostname:
                continue
            port = url.port or (443 if url.scheme == "https" else usual_port)
        except ValueError:
            yield Finding("fault", name, f"{variable} is not a URL", "Correct it.")
            continue
        try:
            socket.create_connection((url.hostname, port), CONNECT_SECONDS).close()
            yield Finding("ok", name, f"{url.hostname}:{port} takes connections")
        except OSError:
            remedy = _revive(name) if os.environ.get("ANIMA_ADDRESS") else f"Start it, or correct {variable}."
            yield Finding("fault", name, f"nothing answers at {url.hostname}:{port}", remedy)


def _is_held(lock: Path) -> bool:
    try:
        with lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _stopped(settings: "Settings | None") -> Findings:
    if _is_held(Home.find().path / "up.lock"):
        yield Finding("fault", "anima", "it is still starting", "Wait: the first start downloads the models.")
        return
    yield Finding("fault", "anima", "it is not running", "Start it with `anima up`.")
    if settings is None:
        return
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    for variable, port in (("ANIMA_GRPC_PORT", settings.grpc_port), ("ANIMA_HTTP_PORT", settings.http_port)):
        try:
            socket.create_server((settings.host, port), family=family).close()
        except OSError as error:
            what = f"it could not listen on {settings.host}:{port}: {os.strerror(error.errno or 0).lower()}"
            yield Finding("fault", "port", what, f"Free the port, or change {variable} or ANIMA_HOST.")


def _service(it: operations_pb2.ServiceStatus, head: int) -> Findings:
    if it.state == "down":
        yield Finding("fault", it.name, "it does not answer", _revive(it.name))
    elif it.state == "halted":
        remedy = "Run `anima verify`. Once the cause is gone, run `anima replay`, or restart it."
        yield Finding("fault", it.name, f"it has halted: {it.detail}", remedy)
    elif it.state == "starting":
        yield Finding("fault", it.name, f"it is starting: {it.detail}", "Wait, with `anima status --wait 600`.")
    elif it.name == "succession" and it.detail:
        remedy = f"If you are the owner, run `anima succession {'disable' if it.detail == 'claimed' else 'checkin'}`."
        yield Finding("note" if it.detail == "claimed" else "fault", it.name, f"a switch is {it.detail}", remedy)
    elif it.name == "recall" and it.detail:
        for cause, _, what in (trouble.partition(": ") for trouble in it.detail.split("; ")):
            remedy = "Give both the same ANIMA_MODEL." if "another model" in what else _revive(cause)
            yield Finding("fault", cause, what, remedy)
    elif it.detail and it.name != "vault":
        yield Finding("note", it.name, it.detail)
    if it.state == "serving" and it.name != "vault" and it.position and head - it.position > MOST_LAG:
        what = f"it is {head - it.position:,} commits behind the log"
        yield Finding("note", it.name, what, "That is usual after an import. If it lasts, restart it.")


def _backups(line: Line) -> Findings:
    backups = line.call(core_pb2.GetBackupsRequest(), ANSWER_SECONDS).backups
    if backups.trouble:
        remedy = f"Make {backups.folder} writable, then run `anima backups {backups.folder}`."
        yield Finding("fault", "backups", f"the last one failed: {backups.trouble}", remedy)
    elif backups.folder:
        yield Finding("ok", "backups", f"the last was at {backups.last_at[:16].replace('T', ' ')} UTC")
    else:
        yield Finding("note", "backups", "they are off", "Turn them on with `anima backups FOLDER`.")


def _models(line: Line) -> Findings:
    token: str | None = ""
    while token is not None:
        page = line.call(ingest_pb2.ListAnimasRequest(page_token=token), ANSWER_SECONDS)
        token = page.next_page_token or None
        for name in (anima.name for anima in page.animas):
            if line.call(setup_pb2.GetSetupRequest(anima=name), ANSWER_SECONDS).setup.route.url:
                yield _model(line, name)


def _model(line: Line, name: str) -> Finding:
    try:
        line.call(chat_pb2.CheckModelRequest(anima=name), ANSWER_SECONDS)
    except ModelFailed as error:
        remedy = "Start the model's server, or correct the route with `anima model set`."
        return Finding("fault", "model", f"{name}: {error}", remedy)
    except Unavailable:
        what = f"{name}: no answer within {ANSWER_SECONDS} seconds"
        return Finding("note", "model", what, "It may be loading; `anima model check` waits longer.")
    return Finding("ok", "model", f"{name}: it answers")


def _running(line: Line, models: bool) -> Findings:
    status = line.call(operations_pb2.GetStatusRequest(), ANSWER_SECONDS)
    if all(it.state == "down" for it in status.services):
        yield Finding("fault", "nats", "no service can be reached over it", _revive("nats"))
        return
    if status.state == "new":
        yield Finding("fault", "vault", "it has no passphrase yet", "Set one with `anima unlock`.")
    elif status.state == "sealed":
        remedy = "Run `anima unlock`. After `anima keyfile create` it unlocks by itself."
        yield Finding("fault", "vault", "it is sealed", remedy)
    elif status.state == "serving":
        yield Finding("ok", "services", f"all {len(status.services)} serve")
    for it in status.services:
        yield from _service(it, status.position)
    yield from _backups(line)
    if models and status.state == "serving":
        yield from _models(line)


def _installation(settings: "Settings | None", models: bool) -> Findings:
    address = os.environ.get("ANIMA_ADDRESS")
    try:
        if not address:
            Home.find().running_endpoints()
    except (Unavailable, OSError):
        yield from _stopped(settings)
        return
    try:
        with connect() as client:
            yield from _running(client.line, models)
    except (Unauthenticated, OSError) as error:
        remedy = "Run this as the owner of ANIMA_HOME, or set ANIMA_KEY to an owner's key."
        yield Finding("fault", "key", str(error), remedy)
    except Unavailable:
        remedy = "Check ANIMA_ADDRESS. Under compose, `docker compose ps` should show proxy and vault healthy."
        where = f" at {address}" if address else ", though it runs"
        yield Finding("fault", "anima", f"it does not answer{where}", remedy if address else _revive("anima"))
    except AnimaError as error:
        yield Finding("fault", "anima", str(error), "Run this with an owner's key, and while it is unlocked.")


def examine(models: bool) -> Findings:
    from anima_spine.settings import Settings

    settings = None
    try:
        settings = Settings.load()
    except AnimaError as error:
        yield Finding("fault", "settings", str(error), "Correct it; docs/configuration.md lists the settings.")
    # With only an address, the installation is on another machine, and this one's files say nothing about it.
    if settings and (not settings.address or settings.nats_url):
        try:
            yield from _files(settings)
            yield from _home(settings)
        except OSError as error:
            yield Finding("fault", "home", str(error), "Run this as the user that runs Anima.")
        yield from _servers()
    yield from _installation(settings, models)


@commands.command()
@click.option("--models/--no-models", default=True, help="Send each Anima's model one short question.")
@as_json
def doctor(models: bool, as_json: bool) -> None:
    """Say what is wrong, and what to do about it. Exits 1 if anything is. Anima need not be running."""
    findings = list(examine(models))
    faults = [it for it in findings if it.level == "fault"]
    lines = [f"{it.level:<6}{it.subject}: {it.what}" + f"\n      {it.remedy}" * bool(it.remedy) for it in findings]
    show(as_json, {"healthy": not faults, "findings": findings}, lines)
    if faults:
        subjects = ", ".join(dict.fromkeys(it.subject for it in faults))
        raise click.ClickException(f"{counted(len(faults), 'fault')}: {subjects}")
