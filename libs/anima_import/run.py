"""One import, from its files to the moment that a search finds it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from anima import Anima, AnimaError, Invalid, entries, limits
from anima.v1 import memory_pb2 as pb
from anima.v1 import operations_pb2 as operations
from anima_import import bounds, detecting, sources
from anima_import.detecting import Part
from anima_import.formats import messages
from anima_import.reading import Found, Options, Reading
from anima_import.storing import NEW, Delivery, Imported, Rehearsal

# Is told the stage ("checking", "storing" or "indexing"), how much of it is done, and its total.
Progress = Callable[[str, int, int], None]
POLL_SECONDS = 0.1


def import_into(
    anima: Anima, given: Path | sources.Upload, options: Options | None = None, progress: Progress = lambda *_: None
) -> Imported:
    """Imports a file, a zip archive or a folder. Running it again stores only what is still missing."""
    options = options or Options()
    with sources.opened(given) as bundle:
        parts, left = detecting.plan(bundle)
        format = ", ".join(sorted({part.format for part in parts}))
        zone = ZoneInfo(anima.policy().time_zone)
        strings = {string.name.rpartition(" ")[2]: string.name for string in anima.strings()}
        reading = Reading(options, zone, strings, left)
        if options.dry_run:
            rehearsal = Rehearsal(anima)
            for found in checked(parts, reading, progress):
                rehearsal.add(found)
            return replace(_result(format, rehearsal.counts, reading), dry_run=True)
        large = sum(part.source.size for part in parts) > bounds.CHECKED_BYTES
        first = [part for part in parts if not large or part.format == messages.NAME]
        for _ in checked(first, Reading(options, zone, dict(strings)), progress):
            pass
        digest = sources.digest([part.source for part in parts])
        delivery, start = Delivery(anima, entries.Intake(digest, bundle.name[-200:], format)), anima.line.position
        _deliver(_read(parts, reading, "storing", progress), delivery)
    searchable = _await_words(anima, start, progress)
    return replace(_result(format, delivery.counts, reading), id=delivery.id, searchable=searchable)


def _result(format: str, counts: Counter[str], reading: Reading) -> Imported:
    return Imported(format=format, skipped=dict(reading.skipped.most_common()), **counts)  # type: ignore[arg-type]


def _read(parts: list[Part], reading: Reading, stage: str, progress: Progress) -> Iterator[Found]:
    total, done, shown = sum(part.source.size for part in parts), 0, -1
    for part in parts:
        for found in part.read(reading):
            if shown != done + part.source.position:
                progress(stage, shown := done + part.source.position, total)
            yield found
        done += part.source.size
    progress(stage, total, total)


def checked(parts: list[Part], reading: Reading, progress: Progress) -> Iterator[Found]:
    return _read([replace(part, reader=_checking(part)) for part in parts], reading, "checking", progress)


def _checking(part: Part) -> Callable[[sources.Source, Reading], Iterator[Found]]:
    def reader(source: sources.Source, reading: Reading) -> Iterator[Found]:
        for found in part.reader(source, reading):
            if isinstance(found, pb.Memory):
                limits.check_memory(found)
            else:
                for version in found:
                    entries.message(version)
            yield found

    return reader


def _deliver(everything: Iterator[Found], delivery: Delivery) -> None:
    try:
        for found in everything:
            delivery.add(found)
        delivery.finish()
    except BaseException as error:
        delivery.stop()
        with suppress(AnimaError):
            if isinstance(error, Invalid):  # After any other fault, a batch may have landed unseen.
                delivery.drop_if_empty()
            delivery.note(finished=False)
        if not delivery.id:
            raise
        stored = sum(delivery.counts[name] for name in NEW)
        state = (
            f"The import is unfinished, and this run stored {stored:,} records. Importing again goes on from there "
            f"and doubles nothing; `anima undo-import {delivery.id}` removes them."
        )
        if isinstance(error, AnimaError):
            raise type(error)(f"{error}. {state}") from None
        error.add_note(state)
        raise


def _await_words(anima: Anima, start: int, progress: Progress) -> bool:
    """Waits for recall, and not for embedding. False if recall is not serving, or this key cannot see whether it is."""
    goal = anima.line.position
    try:
        while True:
            services = anima.line.call(operations.GetStatusRequest()).services
            recall = next(service for service in services if service.name == "recall")
            progress("indexing", min(max(recall.position, start), goal) - start, goal - start)
            if recall.position >= goal or recall.state not in ("serving", "starting"):
                return bool(recall.position >= goal)
            time.sleep(POLL_SECONDS)
    except AnimaError:
        return False
