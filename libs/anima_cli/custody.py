"""Commands that forget, trace and end."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from anima import Anima, Client, Invalid, Memory, limits
from anima.home import write_private
from anima_cli.memories import preview
from anima_cli.options import as_json, check_free, counted, say, show, time_option, with_anima, with_client

commands = click.Group()
LISTED = 30
receipt_option = click.option(
    "--receipt", type=click.Path(dir_okay=False, path_type=Path), help="Save the receipt here."
)


def _what(memory: Memory) -> str:
    return memory.derivation.form if memory.derivation else "reply" if memory.role == "assistant" else memory.kind


def _line(memory: Memory) -> str:
    return f"{memory.id}  {memory.at:%Y-%m-%d}  {memory.speaker or _what(memory)}: {preview(memory.text, 100)}"


def _confirm(question: str, yes: bool, hint: str = "") -> None:
    if not (yes or sys.stdin.isatty()):
        raise Invalid(f"this cannot be undone, so it needs --yes{hint}")
    if not yes:
        click.confirm(question, abort=True, err=True)


def _signed(receipt: str, path: Path | None) -> Any:
    if path:
        write_private(path, receipt + "\n")
    return json.loads(receipt)


@commands.command()
@click.argument("ids", nargs=-1)
@click.option("--episode", default="", metavar="ID", help="An episode, with its messages.")
@click.option("--string", default="", metavar="NAME", help="A String, or with times a stretch of it.")
@time_option("--since", "From this time.")
@time_option("--until", "Before this time.")
@click.option("--mentions", default="", metavar="WORDS", help="Whatever mentions a person or topic.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@receipt_option
@with_anima
def forget(
    anima: Anima, ids: tuple[str, ...], dry_run: bool, yes: bool, receipt: Path | None, as_json: bool, **wanted: Any
) -> None:
    """Destroy memories for good, with all that was derived from them and the replies that used them.

    \b
    anima forget 3f9c…                    # `anima search` shows ids
    anima forget --mentions "Zorvex" --dry-run
    anima forget --string kitchen --since 2026-05-01 --until 2026-05-02
    """
    if ids and any(wanted.values()):
        raise click.UsageError("give ids, or options that select, but not both")
    check_free(receipt)
    found = anima.preview(ids, **wanted)
    going = [each for each in found.memories if not _what(each).startswith("read by")]
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in Counter(map(_what, going)).items())
    lines = [
        *map(_line, going[:LISTED]),
        f"This would forget {counted(len(going), 'record')}" + (f": {kinds}." if kinds else "."),
    ]
    lines += [
        f"The {name} mentions it too, and stays; `anima forget` with its id destroys that." for name in found.kept
    ]
    others = [] if ids else [it for it in anima.overview().people if it != (anima.person or limits.OWNER)]
    unsearched = [f"The records of {', '.join(others[:LISTED])} were not searched; --person does that."] * bool(others)
    lines += unsearched
    if dry_run:
        return show(as_json, found, lines)
    if going and (not ids or (len(going) > len(ids) and sys.stdin.isatty())):
        say("\n".join(lines), err=True)
        _confirm("Forget them for good?", yes, "; --dry-run shows what would go")
    done = anima.forget_all(found.selected)
    words = f"Forgot {counted(len(done.ids), 'memory', 'memories')}." if done.ids else "There was nothing to forget."
    return show(as_json, {"forgotten": done.ids, "receipt": _signed(done.receipt, receipt)}, [words, *unsearched])


@commands.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask.")
@receipt_option
@with_client
def destroy(client: Client, name: str, yes: bool, receipt: Path | None, as_json: bool) -> None:
    """End an Anima for good: every key of every memory, with every person, is destroyed."""
    anima = client.anima(name)
    check_free(receipt)
    _confirm(f"Destroy {anima.name} and all that it remembers, for good?", yes)
    show(as_json, {"receipt": _signed(anima.destroy(), receipt)}, f"{anima.name} is gone. Exports of it still open.")


def _tree(found: Mapping[str, Memory], id: str, depth: int, seen: set[str]) -> Iterator[str]:
    memory = found[id]
    origin = f"  [from {memory.provenance}]" if memory.provenance and not memory.sources else ""
    yield "  " * depth + _line(memory) + origin
    if id not in seen:
        seen.add(id)
        for citation in memory.derivation.citations if memory.derivation and not depth else ():
            yield f"  supported by {citation.speaker}: “{preview(citation.quote, 200)}”"
        for source in filter(found.__contains__, (*memory.sources, *memory.drew_on)):
            yield from _tree(found, source, min(depth + 1, 50), seen)


@commands.command()
@click.argument("id")
@with_anima
def why(anima: Anima, id: str, as_json: bool) -> None:
    """Trace a belief, or a reply, back to its sources."""
    found = anima.why(id)
    show(as_json, {"records": list(found.values())}, _tree(found, id, 0, set()))


@commands.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--fingerprint", default="", help="The key that must have signed it.")
@as_json
def verify_receipt(path: Path, fingerprint: str, as_json: bool) -> None:
    """Check a receipt's signature. It needs no server."""
    from anima import signing

    text = path.read_text(encoding="utf-8-sig", errors="replace")
    found = signing.verify_statement(text, signing.RECEIPT, fingerprint=fingerprint)
    show(as_json, found, f"It was signed at {found['signed_at']} by {found['fingerprint']}.")
