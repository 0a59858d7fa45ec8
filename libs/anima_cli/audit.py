"""Commands that read, check and replay the log."""

import json
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import click

from anima import Anima, Client, Invalid
from anima.home import write_private
from anima.records import Event, Replayed
from anima_cli.cores import as_it_was
from anima_cli.options import check_free, counted, moment, show, table, with_anima, with_client

commands = click.Group()
FOLLOW_SECONDS = 0.5


def _row(it: Event) -> tuple[object, ...]:
    return it.position, f"{it.at.astimezone():%Y-%m-%d %H:%M:%S}", it.name, it.id, f"by {it.actor}"


@commands.command()
@click.option("--limit", type=click.IntRange(min=0), default=50, show_default=True, help="The last so many; 0 is all.")
@click.option("--after", type=click.IntRange(min=0), default=0, metavar="POSITION")
@click.option("--id", help="Only those of this record.")
@click.option("--name", default="", help="Only those whose name starts so, such as memory.forgotten.")
@click.option("--follow", is_flag=True, help="Go on printing them as they come; with --json, one object a line.")
@with_anima
def events(anima: Anima, limit: int, after: int, id: str | None, name: str, follow: bool, as_json: bool) -> None:
    """Show the log's events. They carry no content."""
    while True:
        found = deque[Event](maxlen=limit or None)
        for event in anima.events(after=after):
            after = event.position
            if id in (None, event.id) and event.name.startswith(name):
                found.append(event)
        if found or not follow:
            show(as_json, {"events": list(found)}, table([*map(_row, found)]))
        if not follow:
            return
        limit = 0
        time.sleep(FOLLOW_SECONDS)


@commands.command()
@click.option("--head", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="One saved earlier.")
@click.option("--save-head", type=click.Path(dir_okay=False, path_type=Path), help="Keep this away from the machine.")
@with_client
def verify(client: Client, head: Path | None, save_head: Path | None, as_json: bool) -> None:
    """Check the log's hash chain and signatures; with a saved head, also that it was not rolled back."""
    try:
        saved = [json.dumps(each) for each in json.loads(head.read_bytes())["heads"]] if head else []
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Invalid(f"{head} is not a file that --save-head wrote") from None
    check_free(save_head, b'"heads"')
    done = client.verify(saved)
    if save_head:
        write_private(save_head, json.dumps({"heads": [json.loads(each) for each in done.heads]}, indent=1))
    show(as_json, done, f"The log is intact: {counted(done.commits, 'commit')}, {counted(done.events, 'event')}.")


def _with_progress(client: Client, vectors: bool, service: str) -> Replayed:
    with ThreadPoolExecutor() as pool:
        replaying = pool.submit(client.replay, vectors=vectors, service=service)
        while sys.stderr.isatty() and not wait([replaying], FOLLOW_SECONDS).done:
            busy = [f"{each.name}: {each.detail}" for each in client.status().services if each.detail]
            click.echo(f"\r\033[K{'; '.join(busy)[:100]}\r", err=True, nl=False)
        return replaying.result()


@commands.command()
@click.option("--service", default="", metavar="NAME", help="Only this one.")
@click.option("--vectors", is_flag=True, help="Also drop the vectors, and embed everything again.")
@click.option("--until", metavar="TIME|POSITION", help="Instead, show an Anima as it was then, touching nothing.")
@click.option(
    "--anima", "name", envvar="ANIMA_AGENT", metavar="NAME", help="With --until: which, if there are several."
)
@click.option("--person", default="", metavar="NAME", help="With --until: whose records, if not the owner's.")
@with_client
def replay(
    client: Client, service: str, vectors: bool, until: str | None, name: str | None, person: str, as_json: bool
) -> None:
    """Drop derived state, rebuild it from the log, and compare digests."""
    if until:
        return as_it_was(
            client.anima(name, person=person), int(until) if until.isdecimal() else moment(until, "--until"), as_json
        )
    done = _with_progress(client, vectors, service)
    same = "as it was" if done.digest_before == done.digest_after else f"changed from {done.digest_before or 'none'}"
    same = "and cannot be compared, since writes went on" if done.written_meanwhile else same
    return show(as_json, done, f"Replayed up to position {done.position:,}. The state is {done.digest_after}, {same}.")
