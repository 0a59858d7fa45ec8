"""Commands for the dead man's switch, and for the heir."""

import dataclasses
import os
import tempfile
from pathlib import Path
from typing import Any, TextIO

import click

from anima import Anima, Client, Invalid, NotFound
from anima.custody_calls import Succession
from anima.entries import Persona
from anima.home import Home
from anima_cli import access
from anima_cli.cores import pieces_of, write_new
from anima_cli.options import as_json, check_free, counted, say, show, table, with_anima, with_client

commands = click.Group()
SECRET_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
heir_option = click.option("--heir-passphrase-file", "heir_file", type=SECRET_FILE, help="In place of asking for it.")
_GETS = {
    "full": "everything that it knew with me, our conversations included",
    "memories": "what it learned with me, without our conversations",
    "anonymized": "its character, with nothing of my life",
}
ROTATE = "Run `anima rotate-keys`, so that the heir's keys in an earlier export open no later one."
LETTER = """\
TO THE ONE WHO INHERITS MY ANIMA

An Anima is an AI companion with a memory. I am leaving you {gets}.

Its code:            {it.anima_id}
Your passphrase:     ______________________________  (or where to find it)
Its address:         ______________________________  (the machine, and where it stands)
The trustee:         ______________________________

WHEN
It can be claimed once it has not heard from me for {it.absence_days:g} days, and has then been running for
{it.grace_days:g} more. Switch the machine on, and leave it on. You do not need my own passphrase.

HOW
1. Open the machine's address in a browser, at /claim. Or, on the machine, run:
       anima succession claim inherited.anima
2. Give your passphrase, and choose a new one. You get one file.
3. Install Anima on a machine of your own, run `anima up`, and then:
       anima restore inherited.anima

IF THE MACHINE IS DEAD
Ask the trustee for the release share, find a backup or an export, and run:
       anima succession claim inherited.anima --from THE_BACKUP --code {it.anima_id}
"""


@commands.group()
def succession() -> None:
    """Leave an Anima to an heir. It is off until arranged."""


def _previewed(anima: Anima, yes: bool, **change: Any) -> Persona:
    identity = anima.overview().identity
    given = {name: value for name, value in change.items() if value not in (None, ())}
    persona = dataclasses.replace(identity.persona if identity else Persona(anima.name), **given)
    say("\n".join(["The heir gets this, and nothing else:", *table([*dataclasses.asdict(persona).items()])]), err=True)
    if not yes:
        click.confirm(
            "Is it free of anything personal? If not, stop and give the options that change it", abort=True, err=True
        )
    return persona


@succession.command()
@click.option("--scope", type=click.Choice(list(_GETS)), default="full", show_default=True)
@click.option("--absence-days", type=float, default=90, show_default=True, help="Without you, before it triggers.")
@click.option("--grace-days", type=float, default=30, show_default=True, help="After that, before a claim.")
@click.option("--notify", type=click.File(encoding="utf-8-sig"), help="A file of Apprise URLs, for warnings.")
@click.option("--personality", help="For anonymized: in place of its own.")
@click.option("--voice", help="Likewise.")
@click.option("--value", "values", multiple=True, help="Likewise; may be repeated.")
@click.option("--boundary", "boundaries", multiple=True, help="Likewise; may be repeated.")
@click.option("--yes", is_flag=True, help="Accept the anonymized persona as it is shown.")
@heir_option
@with_anima
def arrange(
    anima: Anima,
    scope: Any,
    absence_days: float,
    grace_days: float,
    notify: TextIO | None,
    heir_file: Path | None,
    as_json: bool,
    **more: Any,
) -> None:
    """Set succession up, or set it up anew."""
    if scope != "anonymized" and any(value for name, value in more.items() if name != "yes"):
        raise Invalid("a persona is given only with --scope anonymized")
    done = anima.arrange_succession(
        persona=_previewed(anima, **more) if scope == "anonymized" else None,
        heir_passphrase=access.asked("The heir's passphrase", heir_file, twice=True),
        scope=scope,
        absence_days=absence_days,
        grace_days=grace_days,
        notify=notify.read().split() if notify else (),
    )
    lines = ["Succession is active. This release share is shown once. Give it to a trustee, and not to the heir:"]
    lines += ["", f"    {done.release_share}", "", "Next: `anima succession rehearse`, and `anima succession letter`."]
    lines.append("Your own chats show that you are here. A role-play does so only if its key was made with --mine.")
    if not done.routes:
        lines.append("No warning can reach you, since there is no --notify route.")
    show(as_json, done, lines)


def _standing(it: Succession) -> str:
    left = {"active": f"triggers in {it.days_left:.0f} days", "triggered": f"claimable in {it.days_left:.0f} days"}
    wrong = f"{counted(it.refused, 'wrong passphrase')} tried" if it.refused else ""
    return "  ".join(filter(None, (it.anima_id, it.state, it.scope, left.get(it.state), wrong)))


@succession.command()
@with_client
def status(client: Client, as_json: bool) -> None:
    """Show each switch. Looking does not count as being here."""
    found = client.successions()
    show(as_json, {"successions": found}, [*map(_standing, found)] or "Succession is disabled.")


@succession.command()
@with_client
def checkin(client: Client, as_json: bool) -> None:
    """Say that you are here, which cancels a succession under way. Never run this on a schedule."""
    client.check_in()
    show(as_json, {"successions": client.successions()}, "Noted.")


@succession.command()
@with_anima
def disable(anima: Anima, as_json: bool) -> None:
    """Turn it off, and destroy the heir's way in. Exports made meanwhile keep theirs."""
    anima.disable_succession()
    show(as_json, {"state": "disabled"}, f"Succession is disabled. {ROTATE}")


@succession.command()
@heir_option
@with_anima
def rehearse(anima: Anima, heir_file: Path | None, as_json: bool) -> None:
    """Try the claim, changing nothing, and send a test warning."""
    done = anima.rehearse_succession(access.asked("The heir's passphrase", heir_file))
    warned = "A test warning was sent." if done.warned else "The warning failed."
    if not done.routes:
        warned = "No warning can reach you."
    show(as_json, done, ["The claim works. The heir would get:", *table([*done.records.items()]), warned])


@succession.command()
@with_anima
def letter(anima: Anima, as_json: bool) -> None:
    """Print a page that tells the heir what to do."""
    from anima.custody_calls import successions
    from anima.transport import blocking

    if not (found := [each for each in blocking(successions)(anima) if each.anima_id == anima.id]):
        raise NotFound("no succession is arranged; `anima succession arrange` does that")
    text = LETTER.format(gets=_GETS[found[0].scope], it=found[0])
    show(as_json, {"letter": text}, text)


@succession.command()
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path), metavar="NEW_FILE")
@click.option("--code", default="", help="From the letter, if several Animas were left.")
@click.option(
    "--from", "source", type=click.Path(exists=True, path_type=Path), help="An export or backup, with no server."
)
@click.option("--share-file", type=SECRET_FILE, help="With --from: in place of asking for the release share.")
@click.option("--new-passphrase-file", "new_file", type=SECRET_FILE, help="In place of asking for it.")
@heir_option
@as_json
def claim(path: Path, code: str, source: Path | None, as_json: bool, **files: Path | None) -> None:
    """As the heir, get the Anima as a new Core. It needs no key, and works while sealed."""
    check_free(path)
    heir = access.asked("The heir's passphrase", files["heir_file"])
    new = access.asked("Choose a passphrase for it", files["new_file"], twice=True)
    if source:
        from anima_core.bequeathing import from_core

        with tempfile.TemporaryFile() as whole:
            whole.writelines(pieces_of(source / code if code.isalnum() and (source / code).is_dir() else source))
            write_new(path, from_core(whole, heir, access.asked("The release share", files["share_file"]), new))
    else:
        with Client(os.environ.get("ANIMA_ADDRESS") or Home.find().running_endpoints()["grpc"], "") as client:
            write_new(path, client.claim(heir, new, code))
    show(as_json, {"path": str(path)}, f"It is yours. On your own installation, run: anima restore {path}")
