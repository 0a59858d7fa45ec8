"""Commands for the passphrase, its spares, and keys."""

import os
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from anima import Client, Invalid, KeyTraits, Sealed, Unauthenticated
from anima.home import key_file, read_secret, write_private
from anima_cli.options import say, show, table, with_client

commands = click.Group()


@contextmanager
def terminal_restored() -> Iterator[None]:
    """A prompt that is still open at the end would leave the terminal without echo."""
    before = termios.tcgetattr(0) if sys.stdin.isatty() else None
    try:
        yield
    finally:
        with suppress(termios.error, OSError):
            if before and os.tcgetpgrp(0) == os.getpgrp():
                termios.tcsetattr(0, termios.TCSANOW, before)


def _ask(prompt: str, *, twice: bool = False) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))
    if line := sys.stdin.readline().rstrip("\r\n"):
        return line
    raise Invalid("a passphrase is needed: use a terminal, standard input or ANIMA_PASSPHRASE_FILE")


def asked(prompt: str, path: Path | None, *, twice: bool = False) -> str:
    return read_secret(path) if path else _ask(prompt, twice=twice)


def secret(prompt: str, path: Path | None = None) -> str:
    usual = os.environ.get("ANIMA_PASSPHRASE_FILE")
    return asked(prompt, path or (Path(usual) if usual else None))


def _secret(*, new: bool = False) -> str:
    if path := os.environ.get("ANIMA_PASSPHRASE_FILE"):
        return read_secret(Path(path))
    return _ask("Choose a passphrase", twice=True) if new else _ask("Passphrase or recovery key")


def _recovery_lines(key: str) -> list[str]:
    return ["Your recovery key is shown this once. Keep it away from this machine:", "", f"    {key}", ""]


def _write_key_file(client: Client, secret: str) -> Path:
    path = key_file(client.status().installation_id)
    write_private(path, client.create_spare("key file", secret) + "\n")
    return path


def _unlock(client: Client, *, new: bool) -> None:
    secret = _secret(new=new)
    if not new:
        client.unlock(secret, unattended=bool(os.environ.get("ANIMA_PASSPHRASE_FILE")))
        return
    client.initialise(secret)
    # Off a terminal the key would land in a log file. `anima recovery-key` makes one at any time.
    if sys.stdin.isatty() and sys.stderr.isatty():
        say("\n".join(["", *_recovery_lines(client.create_spare("recovery key", secret))]), err=True)
        offer = "Unlock by key file at each start? Anyone who can read that file and the home can read the memories"
        if click.confirm(offer, default=False, err=True):
            say(f"The key file is {_write_key_file(client, secret)}; `anima keyfile remove` undoes this.", err=True)


def ask_until_unlocked(client: Client, *, new: bool) -> None:
    while True:
        try:
            return _unlock(client, new=new)
        except (Unauthenticated, Invalid) as error:
            say(f"Error: {error}", err=True)


@commands.command()
@with_client
def unlock(client: Client, as_json: bool) -> None:
    """Unlock with the passphrase or the recovery key; the first time, set a passphrase.

    It is read from ANIMA_PASSPHRASE_FILE, the terminal or standard input.
    """
    new = False
    with suppress(Sealed):  # Only the home's own key is known while sealed.
        new = client.status().state == "new"
    _unlock(client, new=new)
    show(as_json, {"state": "unlocked"}, "Unlocked.")


@commands.command()
@with_client
def lock(client: Client, as_json: bool) -> None:
    """Seal the installation: every service drops its keys and memories."""
    client.lock()
    show(as_json, {"state": "sealed"}, "Sealed.")


@commands.command()
@with_client
def passphrase(client: Client, as_json: bool) -> None:
    """Change the passphrase. The recovery key can stand in for the old one."""
    client.change_passphrase(_secret(), _ask("New passphrase", twice=True))
    reminder = " Put it in ANIMA_PASSPHRASE_FILE too." if os.environ.get("ANIMA_PASSPHRASE_FILE") else ""
    show(as_json, {"changed": True}, "The passphrase is changed." + reminder)


@commands.command()
@with_client
def recovery_key(client: Client, as_json: bool) -> None:
    """Make a new recovery key. The previous one stops working."""
    key = client.create_spare("recovery key", _secret())
    show(as_json, {"recovery_key": key}, _recovery_lines(key))


@commands.command()
@click.argument("action", type=click.Choice(["create", "remove"]))
@with_client
def keyfile(client: Client, action: str, as_json: bool) -> None:
    """Turn unattended unlocking on or off.

    The file goes in your configuration folder, or where ANIMA_KEY_FILE says. Whoever can read both it and the home
    can read the memories.
    """
    if action == "create":
        path = _write_key_file(client, _secret())
        show(as_json, {"key_file": str(path)}, f"Anima now unlocks by itself, with {path}.")
    else:
        client.remove_spare("key file")
        key_file(client.status().installation_id).unlink(missing_ok=True)
        show(as_json, {"key_file": None}, "Anima now needs the passphrase after each start.")


@commands.group()
def key() -> None:
    """Make, list and revoke the keys that clients present."""


@key.command("create")
@click.option("--anima", "name", metavar="NAME", help="Which Anima, if there are several.")
@click.option("--person", default="", metavar="NAME", help="Whose records it reaches, if not the owner's.")
@click.option("--label", default="", help="What it is for.")
@click.option("--owner", is_flag=True, help="Make an owner key, which reaches everything.")
@click.option("--fiction", is_flag=True, help="For a role-play: a storyline of its own, which --person may name.")
@click.option("--own-persona", is_flag=True, help="Its front end sends a character card, so send no identity.")
@click.option("--front-end", is_flag=True, help="Trust it to say who each user is, and keep their memories apart.")
@click.option("--own-user", default="", metavar="ID", help="With --front-end: your own id or email there.")
@click.option("--string", default="", metavar="NAME", help="It reaches this String alone.")
@click.option("--mine", is_flag=True, help="Only you chat through it, so for succession that counts as being here.")
@with_client
def create_key(
    client: Client, name: str | None, person: str, label: str, owner: bool, as_json: bool, **traits: Any
) -> None:
    """Print a new key for one Anima and one person. It is shown this once.

    \b
    anima key create --person kit --label "kit's phone"
    """
    if owner and (name or person or any(traits.values())):
        raise Invalid("an owner key reaches every Anima and person; leave out --owner, or the options that narrow it")
    if owner:
        made = client.create_owner_key(label)
    else:
        made = client.anima(name, person=person).create_key(label, KeyTraits(**traits))
    show(as_json, made, made.secret)


@key.command("list")
@with_client
def list_keys(client: Client, as_json: bool) -> None:
    """List the keys."""
    keys = list(client.keys())
    names = {client.anima(name).id: name for name in client.animas()}
    rows = [(k.id, "owner" if k.owner else f"{names.get(k.anima_id)} / {k.person}", k.label) for k in keys]
    show(as_json, {"keys": keys}, table(rows))


@key.command("revoke")
@click.argument("id")
@with_client
def revoke_key(client: Client, id: str, as_json: bool) -> None:
    """Revoke a key, at once. Revoking `home` replaces the home's owner.key."""
    client.revoke_key(id)
    show(as_json, {"revoked": id}, "Revoked.")
