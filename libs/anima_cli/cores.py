"""Commands that carry an Anima: export, restore, backups, and a look at its past."""

import os
import secrets
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

import click

from anima import Anima, Client, Invalid, Unauthenticated
from anima.home import BACKUP_KEYS, BACKUP_LOGS, replacing
from anima_cli import access, throwaway
from anima_cli.memories import preview
from anima_cli.options import check_free, counted, show, with_anima, with_client

commands = click.Group()
PIECE_BYTES = 2 * 1024 * 1024


def write_new(path: Path, pieces: Iterable[bytes]) -> int:
    """The file appears only once it is whole, and never in place of another."""
    check_free(path)
    with replacing(path, path.with_name(f".{path.name}.{secrets.token_hex(8)}")) as file:
        file.writelines(pieces)
    return path.stat().st_size


def pieces_of(path: Path) -> Iterator[bytes]:
    """Of a Core; of a backup's folder, by its latest log; or of one log in such a folder."""
    if path.is_dir() and not (path / BACKUP_KEYS).exists() and len(inside := list(path.glob(f"*/{BACKUP_KEYS}"))) == 1:
        path = inside[0].parent
    log = max(path.glob(BACKUP_LOGS), default=None) if path.is_dir() else path
    if log is None:
        folders = ", ".join(sorted(keys.parent.name for keys in path.glob(f"*/{BACKUP_KEYS}")))
        raise Invalid(
            f"{path} holds several Animas; choose one of its folders: {folders}"
            if folders
            else f"{path} has no backup in it"
        )
    keys = log.with_name(BACKUP_KEYS)
    for file in [log, keys] if log.match(BACKUP_LOGS) and keys.exists() else [log]:
        with file.open("rb") as stream:
            while piece := stream.read(PIECE_BYTES):
                yield piece


@commands.command()
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE")
@with_anima
def export(anima: Anima, path: Path, as_json: bool) -> None:
    """Write the Core: the whole Anima, with every person's records, in one file under the passphrase."""
    size = write_new(path, anima.export())
    show(
        as_json,
        {"path": str(path), "bytes": size},
        f"Wrote {path} ({size / 1e6:.1f} MB). It keeps what you later forget.",
    )


@commands.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path), metavar="FILE_OR_BACKUP")
@click.option(
    "--passphrase-file", type=click.Path(exists=True, path_type=Path), help="If it is not this installation's."
)
@with_client
def restore(client: Client, path: Path, passphrase_file: Path | None, as_json: bool) -> None:
    """Wake an Anima from a Core or a backup. Nothing is overwritten."""
    try:
        done = client.restore_core(pieces_of(path), access.secret("The Core's passphrase", passphrase_file))
    except Unauthenticated as error:
        raise Unauthenticated(f"{error}; --passphrase-file gives another") from None
    left = ["Its universal memories were left out, since this installation has others."] * done.universal_left
    show(as_json, done, [f"{done.name} is awake, with the fingerprint {done.fingerprint}.", *left])


@commands.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@click.option("--every", type=float, metavar="HOURS", help="24 at first.")
@click.option("--keep", type=click.IntRange(min=1), help="Logs kept of each Anima; 7 at first.")
@click.option("--off", is_flag=True, help="Stop. What is there stays, and no longer follows a forget.")
@with_client
def backups(
    client: Client, folder: Path | None, every: float | None, keep: int | None, off: bool, as_json: bool
) -> None:
    """Back every Anima up to FOLDER, now and on a schedule. Alone, it shows how that stands."""
    if folder and not os.environ.get("ANIMA_ADDRESS"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    it = client.backups()
    if folder or off or every is not None or keep:
        if not (folder or off or it.folder):
            raise Invalid("backups are off; give the folder too")
        wanted = "" if off else str(folder.absolute()) if folder else it.folder
        it = client.set_backups(wanted, every_hours=every or it.every_hours, keep=keep or it.keep)
    last = f"the last at {it.last_at.astimezone():%Y-%m-%d %H:%M}" if it.last_at else "none yet"
    words = f"Every {it.every_hours:g} hours to {it.folder}; {last}. {it.trouble}" if it.folder else "Backups are off."
    show(as_json, it, words.strip())


@commands.command()
@with_client
def rotate_keys(client: Client, as_json: bool) -> None:
    """Replace the master key and all that it wraps. The recovery key and the key file must then be made again."""
    client.rotate_keys(access.secret("Passphrase"))
    show(
        as_json,
        {"rotated": True},
        "The keys are new. Run `anima recovery-key`, and `anima keyfile create` if you use one.",
    )


def as_it_was(anima: Anima, until: datetime | int, as_json: bool) -> None:
    """Wakes a copy in a throwaway home. What has been forgotten since is not in it."""
    with throwaway.folder() as folder, throwaway.running(folder) as client:
        passphrase = secrets.token_hex(16)
        name = client.restore_core(anima.export(passphrase=passphrase, until=until), passphrase).name
        then = client.anima(name, person=anima.person)
        memories = list(then.memories())
        context = then.boot(now=until if isinstance(until, datetime) else None).context.text
    latest = [f"{each.at:%Y-%m-%d}  {preview(each.text, 100)}" for each in memories[-10:]]
    lines = [f"{name} then had {counted(len(memories), 'memory', 'memories')}. The latest:", *latest, "", context]
    show(as_json, {"name": name, "memories": memories, "context": context}, lines)
