"""Scheduled backups. Each Anima's folder has several logs and one keys file, which is written again after a forget."""

import asyncio
import logging
import os
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from google.protobuf import json_format

from anima import limits
from anima.errors import AnimaError, Invalid
from anima.home import BACKUP_KEYS, BACKUP_LOGS, replacing, write_private
from anima.v1 import core_pb2 as api
from anima.v1 import ingest_pb2
from anima.v1 import memory_pb2 as pb
from anima_core.contents import Contents
from anima_spine import metrics, telemetry
from anima_spine.caller import Caller
from anima_vault.exporting import Exporter

logger = logging.getLogger("anima.backups")
TICK_SECONDS = 60
# Forgets come in runs.
GATHER_SECONDS = 2
DRAFT, NEW_LOG = ".draft", ".log"


async def _write(path: Path, pieces: AsyncIterator[bytes]) -> None:
    await asyncio.to_thread(path.parent.mkdir, mode=0o700, exist_ok=True)
    with replacing(path, path.with_name(DRAFT)) as file:
        async for piece in pieces:
            await asyncio.to_thread(file.write, piece)
        await asyncio.to_thread(os.fsync, file.fileno())  # Else the last sync would hold up the event loop.


def _tidy(folder: Path, stamp: str, keep: int) -> None:
    """The new log is kept even if the clock has gone back, and its name with it."""
    new = (folder / NEW_LOG).replace(folder / BACKUP_LOGS.replace("*", stamp))
    for old in sorted(set(folder.glob(BACKUP_LOGS)) - {new}, reverse=True)[keep - 1 :]:
        old.unlink()


class CoreApi:
    def __init__(self, exporter: Exporter) -> None:
        self._exporter, self._vault, self._turn = exporter, exporter.vault, asyncio.Lock()
        self._path = self._vault.folder / "backups.json"
        self.backups = json_format.Parse(self._path.read_text() if self._path.exists() else "{}", api.Backups())
        self._measure()

    def _measure(self) -> None:
        it = self.backups
        metrics.record("backup_failed", int(bool(it.trouble)))
        metrics.record("backup_interval_seconds", it.every_hours * 3_600 if it.folder else 0)
        metrics.record("backup_timestamp_seconds", datetime.fromisoformat(it.last_at).timestamp() if it.last_at else 0)

    def export(self, request: api.ExportRequest, caller: Caller) -> AsyncGenerator[api.ExportResponse, None]:
        return self._exporter.export(request)

    async def rotate_keys(self, request: api.RotateKeysRequest, caller: Caller) -> api.RotateKeysResponse:
        await self._exporter.estate.rotate(request.passphrase)
        return api.RotateKeysResponse()

    async def get_backups(self, request: api.GetBackupsRequest, caller: Caller) -> api.GetBackupsResponse:
        return api.GetBackupsResponse(backups=self.backups)

    async def set_backups(self, request: api.SetBackupsRequest, caller: Caller) -> api.SetBackupsResponse:
        given = request.backups
        wanted = api.Backups(folder=given.folder, every_hours=given.every_hours or 24, keep=given.keep or 7)
        limits.check_range(wanted.every_hours, 0.01, 24 * 366, "every_hours")
        folder = Path(wanted.folder)
        if wanted.folder and not (folder.is_absolute() and await asyncio.to_thread(folder.is_dir)):
            raise Invalid("the backups' folder must exist, on the machine that runs Anima, and be given in full")
        async with self._turn:
            if wanted.folder:
                await self._back_up(wanted, logs=True)
            if wanted.trouble:
                raise Invalid(f"the backup failed, and the schedule stays as it was: {wanted.trouble}")
            self._keep(wanted)
        return api.SetBackupsResponse(backups=wanted)

    async def run(self) -> None:
        """The keys are also written after each start, since a crash may have come between a forget and that."""
        self._vault.destroyed.set()
        stale = False
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    await self._vault.destroyed.wait()
                stale = True
                await asyncio.sleep(GATHER_SECONDS)
                self._vault.destroyed.clear()
            async with self._turn:
                backups = self.backups
                if not (backups.folder and self._vault.state == "serving"):
                    continue
                if (due := _is_due(backups)) or stale or await self._any_without_log(Path(backups.folder)):
                    await self._back_up(backups, logs=due)
                    self._keep(backups)
                    stale = bool(backups.trouble)

    async def _any_without_log(self, root: Path) -> bool:
        """A new Anima does not wait for the next interval."""
        with suppress(AnimaError):
            return not all([await _has_log(root / anima.id) for anima in await self._animas()])
        return False

    async def _animas(self) -> list[pb.Anima]:
        request, found = ingest_pb2.ListAnimasRequest(), list[pb.Anima]()
        while True:
            found += (page := await self._exporter.line.call_async(request)).animas
            if not page.next_page_token:
                return found
            request.page_token = page.next_page_token

    def _keep(self, backups: api.Backups) -> None:
        self.backups = backups
        self._measure()
        try:
            write_private(self._path, json_format.MessageToJson(backups))
        except OSError as error:  # A full disk must not stop the vault.
            backups.trouble = telemetry.describe(error)

    async def _back_up(self, backups: api.Backups, *, logs: bool) -> None:
        """A forget must reach the keys even where there is no room for a log, or another Anima's backup fails."""
        now, root, backups.trouble = datetime.now(UTC), Path(backups.folder), ""
        with _noting(backups):
            for id in self._vault.store.ended():
                for name in (BACKUP_KEYS, DRAFT):
                    await asyncio.to_thread((root / id / name).unlink, missing_ok=True)
            for anima in await self._animas():
                folder = root / anima.id  # A name is personal.
                with _noting(backups):
                    if logs or not await _has_log(folder):
                        await self._write_log(folder, anima)
                        await asyncio.to_thread(_tidy, folder, f"{now:%Y%m%d-%H%M%S}", backups.keep)
                        continue
                with _noting(backups):
                    await self._write_keys(folder, anima)
        if logs and not backups.trouble:
            backups.last_at = now.isoformat()

    async def _contents(self, anima: pb.Anima) -> Contents:
        return Contents(self._exporter.bus, anima.id, await self._exporter.bus.log.head())

    async def _write_log(self, folder: Path, anima: pb.Anima) -> None:
        """It gets its name only after this, so that no log lacks its keys."""
        contents = await self._contents(anima)
        await _write(folder / NEW_LOG, self._exporter.log(anima, contents))
        try:
            await _write(folder / BACKUP_KEYS, self._exporter.keys(contents))
        except OSError:
            await asyncio.to_thread((folder / NEW_LOG).unlink)
            raise

    async def _write_keys(self, folder: Path, anima: pb.Anima) -> None:
        contents = await self._contents(anima)
        async for _ in contents.commits():
            pass
        await _write(folder / BACKUP_KEYS, self._exporter.keys(contents))


async def _has_log(folder: Path) -> bool:
    return await asyncio.to_thread(lambda: any(folder.glob(BACKUP_LOGS)))


def _is_due(backups: api.Backups) -> bool:
    age = datetime.now(UTC) - datetime.fromisoformat(backups.last_at) if backups.last_at else timedelta.max
    return not timedelta(0) <= age < timedelta(hours=backups.every_hours)


@contextmanager
def _noting(backups: api.Backups) -> Iterator[None]:
    try:
        yield
    except (AnimaError, OSError) as error:
        backups.trouble = telemetry.describe(error)
        logger.warning("a backup failed: %s", backups.trouble)
