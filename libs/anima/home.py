"""Where an installation keeps things, and how a local program finds it."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import platformdirs

from anima.errors import Unavailable

# Those on the bus, in the order in which a write passes through them. The gateway is only a client of theirs.
SERVICES = ("vault", "ingest", "ghost", "graph", "recall", "chat", "cortex", "psyche", "succession")
BACKUP_KEYS, BACKUP_LOGS = "keys.anima", "log-*.anima"


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def find(cls, path: str | os.PathLike[str] | None = None) -> "Home":
        chosen = path or os.environ.get("ANIMA_HOME") or platformdirs.user_data_path("anima")
        return cls(Path(chosen).expanduser().absolute())

    @property
    def owner_key(self) -> Path:
        return self.path / "owner.key"

    @property
    def endpoints(self) -> Path:
        """Written by `anima up`, which holds a lock on it for as long as it runs."""
        return self.path / "endpoints.json"

    def running_endpoints(self) -> dict[str, str]:
        """A file that no one holds was left by a crash, and its ports may be someone else's by now."""
        try:
            with self.endpoints.open() as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    return dict(json.load(file))
        except FileNotFoundError:
            pass
        raise Unavailable(f"Anima is not running in {self.path}; start it with `anima up`")


def cache_folder() -> Path:
    return platformdirs.user_cache_path("anima")


def key_file(installation_id: str) -> Path:
    """Outside the home, so that a copy of the home stays sealed."""
    return Path(os.environ.get("ANIMA_KEY_FILE") or platformdirs.user_config_path("anima") / f"{installation_id}.key")


def read_secret(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig").rstrip("\r\n")


@contextmanager
def replacing(path: Path, draft: Path) -> Iterator[BinaryIO]:
    """What is written takes the path's place whole and durably, or not at all. Its owner alone can read it."""
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, 0o600), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def write_private(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, path.with_name(f".{path.name}.new")) as file:
        file.write(text.encode())
