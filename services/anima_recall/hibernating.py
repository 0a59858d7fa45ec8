"""Keeps recall's state in PostgreSQL from one session to the next, so that a start need not read every memory again.

It is sealed under a hash of the keys of all the records in it. So each is still under its own key: once any is
forgotten, none of it opens, and recall starts from the catalog.
"""

import asyncio
import hashlib
import io
import os
import pickle
import sys
from array import array
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import asyncpg

from anima.errors import Damaged
from anima_spine.keyring import Keyring
from anima_spine.sealing import seal, unseal

# Row 0 has a nonce and the ids of the keys. A crash of PostgreSQL empties the table.
TABLE = """
    CREATE UNLOGGED TABLE dormant (place integer PRIMARY KEY, data bytea NOT NULL);
    ALTER TABLE dormant ALTER data SET STORAGE EXTERNAL
"""
NONCE_BYTES = 16
PIECE_BYTES = 4 * 1024 * 1024
# The packages whose classes and functions make the state.
_MAKERS = ("anima", "anima_mind", "anima_recall", "anima_self", "anima_spine", "anima_text")
_LIBRARIES = ("numpy", "protobuf", "pystemmer", "tokenizers")

Connect = Callable[[], Awaitable[asyncpg.Connection]]
Query = Callable[..., Any]


@cache
def code() -> bytes:
    """Other code may derive other things, so it does not take this code's state. Call it before an upgrade can."""
    digest = hashlib.sha256(repr([sys.version, *map(metadata.version, _LIBRARIES)]).encode())
    for package in _MAKERS:
        for file in sorted(Path(str(resources.files(package))).rglob("*")):
            digest.update(file.read_bytes() if file.suffix in (".py", ".gz", ".json") else b"")
    return digest.digest()


def _key(header: bytes, keyring: Keyring, model: str) -> bytes | None:
    keys = list(map(keyring.key, array("q", header[NONCE_BYTES:])))
    if not keys or None in keys:
        return None
    return hashlib.sha256(b"".join([code(), model.encode(), header, *filter(None, keys)])).digest()


@contextmanager
def _querying(connect: Connect) -> Iterator[Query]:
    """Blocking queries, for a thread that has no event loop."""
    with asyncio.Runner() as runner:
        connection = runner.get_loop().run_until_complete(connect())
        try:
            yield lambda *query: runner.get_loop().run_until_complete(connection.fetchval(*query))
        finally:
            connection.terminate()


class _Pieces(io.RawIOBase):
    def __init__(self, query: Query, key: bytes) -> None:
        self._query, self._key, self._place, self._left = query, key, 0, io.BytesIO()

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        piece, self._place = bytes(memoryview(data).cast("B")[:PIECE_BYTES]), self._place + 1
        self._query("INSERT INTO dormant VALUES ($1, $2)", self._place, seal(self._key, piece, str(self._place)))
        return len(piece)

    def readinto(self, buffer: Any) -> int:
        if not (size := self._left.readinto(buffer)):
            self._place += 1
            sealed = self._query("SELECT data FROM dormant WHERE place = $1", self._place)
            self._left = io.BytesIO(unseal(self._key, sealed or b"", str(self._place)))
        return size or self._left.readinto(buffer)


def save(connect: Connect, keyring: Keyring, key_ids: set[int], model: str, state: object) -> None:
    """It blocks, since a session that is ending can wait for nothing."""
    header = os.urandom(NONCE_BYTES) + array("q", key_ids).tobytes()

    def write(key: bytes) -> None:
        with _querying(connect) as query:
            query("TRUNCATE dormant")
            with io.BufferedWriter(_Pieces(query, key), PIECE_BYTES) as file:
                pickle.dump(state, file, pickle.HIGHEST_PROTOCOL)
            query("INSERT INTO dormant VALUES (0, $1)", header)

    if key := _key(header, keyring, model):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(write, key).result()


async def load(connect: Connect, connection: asyncpg.Connection, keyring: Keyring, model: str) -> Any:
    """None if there is no state that opens. Only a holder of its records' keys can have written what is unpickled."""
    header = await connection.fetchval("SELECT data FROM dormant WHERE place = 0")

    def read(key: bytes) -> Any:
        with _querying(connect) as query:
            return pickle.load(io.BufferedReader(_Pieces(query, key)))

    try:
        await keyring.load(array("q", (header or b"")[NONCE_BYTES:]))
        return await asyncio.to_thread(read, key) if header and (key := _key(header, keyring, model)) else None
    except (Damaged, ValueError):
        return None
