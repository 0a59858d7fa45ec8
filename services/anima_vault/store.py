"""The SQLCipher file that holds every key. Deleted bytes are overwritten, and no journal outlives its commit."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import sqlcipher3

from anima.errors import Conflict, Damaged, Unavailable
from anima.log.v1.core_pb2 import ScopeKey, WrappedBlock
from anima.v1 import vault_pb2 as vault
from anima_spine.sealing import BLOCK_KEYS, DESTROYED, KEY_BYTES, first_block, seal, slot, unseal

BLOCK_BYTES = BLOCK_KEYS * KEY_BYTES
BLOCKS_AHEAD = 32
TABLES = """
CREATE TABLE IF NOT EXISTS scope_keys (scope TEXT, purpose TEXT, wrapped BLOB NOT NULL, PRIMARY KEY (scope, purpose));
CREATE TABLE IF NOT EXISTS blocks (id INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT, domain INTEGER, wrapped BLOB);
CREATE TABLE IF NOT EXISTS credentials (id TEXT PRIMARY KEY, digest BLOB NOT NULL UNIQUE, info BLOB NOT NULL);
"""


class Store:
    """The master key wraps each scope's keys, and a scope's domain keys wrap its blocks of record keys."""

    def __init__(self, path: Path, file_key: bytes, master: bytes) -> None:
        self._master = master
        self._minted = Counter[tuple[str, int]]()
        self._ahead = defaultdict[tuple[str, int], list[int]](list)
        self._db = sqlcipher3.connect(path, check_same_thread=False)
        try:
            self._db.executescript(
                f"PRAGMA key = \"x'{file_key.hex()}'\"; PRAGMA cipher_log_level = NONE; PRAGMA secure_delete = ON;"
                f"PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY; {TABLES}"
            )
        except sqlcipher3.DatabaseError as error:
            self._db.close()
            raise Damaged(f"{path} does not open: {error}") from None

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._db:
                yield
        except sqlcipher3.OperationalError as error:
            raise Unavailable(f"the vault cannot write its file: {error}") from None

    def has_scope(self, scope: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM scope_keys WHERE scope = ?", (scope,)).fetchone())

    def scope_key(self, scope: str, purpose: str) -> bytes:
        """Made on first use."""
        place = f"{scope}/{purpose}"
        for (wrapped,) in self._db.execute(
            "SELECT wrapped FROM scope_keys WHERE scope = ? AND purpose = ?", (scope, purpose)
        ).fetchall():
            return unseal(self._master, wrapped, place)
        self.put_scope_key(scope, purpose, key := os.urandom(KEY_BYTES))
        return key

    def put_scope_key(self, scope: str, purpose: str, key: bytes) -> None:
        with self._writing():
            self._put(ScopeKey(scope=scope, purpose=purpose, key=key))

    def _put(self, it: ScopeKey) -> None:
        wrapped = seal(self._master, it.key, f"{it.scope}/{it.purpose}")
        self._db.execute("INSERT OR REPLACE INTO scope_keys VALUES (?, ?, ?)", (it.scope, it.purpose, wrapped))

    def scope_keys(self, scope: str) -> list[ScopeKey]:
        purposes = self._db.execute("SELECT purpose FROM scope_keys WHERE scope = ?", (scope,)).fetchall()
        return [ScopeKey(scope=scope, purpose=purpose, key=self.scope_key(scope, purpose)) for (purpose,) in purposes]

    def unsealed(self, sealed: bytes, place: str) -> bytes:
        return unseal(self._master, sealed, place)

    def blocks(self, scope: str) -> list[WrappedBlock]:
        rows = self._db.execute("SELECT id, domain, wrapped FROM blocks WHERE scope = ?", (scope,))
        return [WrappedBlock(id=id, scope=scope, domain=domain, wrapped=wrapped) for id, domain, wrapped in rows]

    def install(self, keys: Sequence[ScopeKey], blocks: Sequence[WrappedBlock]) -> None:
        """A domain keeps the key that it has here."""
        for block in blocks:
            if self._db.execute("SELECT 1 FROM blocks WHERE id = ? AND scope != ?", (block.id, block.scope)).fetchone():
                raise Conflict("the Core's keys are numbered as another Anima's here are; restore it elsewhere")
        theirs = {(it.scope, it.purpose): it.key for it in keys}
        ours = {place: self.scope_key(*place) for place in {(it.scope, f"domain {it.domain}") for it in blocks}}
        with self._writing():
            for key in keys:
                if not key.purpose.startswith("domain"):
                    self._put(key)
            for block in blocks:
                place = block.scope, f"domain {block.domain}"
                self._add(block, ours[place], unseal(theirs[place], block.wrapped, f"block {block.id}"))

    def end(self, scope: str) -> bool:
        """Whether there was anything left to end. The blocks stay, empty, since the log names them."""
        if scope in self.ended():
            return False
        with self._writing():
            self._db.execute("UPDATE blocks SET wrapped = NULL WHERE scope = ?", (scope,))
            self._db.execute("DELETE FROM scope_keys WHERE scope = ? AND purpose != 'signing'", (scope,))
            self._db.executemany(
                "DELETE FROM credentials WHERE id = ?", [(it.id,) for it in self.credentials() if it.anima_id == scope]
            )
        return True

    def ended(self) -> set[str]:
        return {scope for (scope,) in self._db.execute("SELECT DISTINCT scope FROM blocks WHERE wrapped IS NULL")}

    def copy_into(self, new: "Store") -> None:
        """There every domain gets a new key."""
        for (scope,) in self._db.execute("SELECT DISTINCT scope FROM scope_keys").fetchall():
            new.install(self.scope_keys(scope), [] if scope in self.ended() else self.blocks(scope))
        with new._writing():
            new._db.executemany(
                "INSERT INTO blocks VALUES (?, ?, ?, ?)", self._db.execute("SELECT * FROM blocks WHERE wrapped IS NULL")
            )
            new._db.executemany(
                "INSERT INTO credentials VALUES (?, ?, ?)", self._db.execute("SELECT * FROM credentials")
            )

    def mint(self, scope: str, domain: int) -> tuple[int, bytes]:
        """A domain that keeps asking gets ever more blocks made ahead, so that an import seldom waits for the disk."""
        place = scope, domain
        if not self._ahead[place]:
            self._ahead[place] = self._new_blocks(scope, domain, min(self._minted[place] or 1, BLOCKS_AHEAD))
        self._minted[place] += 1
        block = self._ahead[place].pop(0)
        return block, self.fetch(block)

    def _new_blocks(self, scope: str, domain: int, count: int) -> list[int]:
        domain_key = self.scope_key(scope, f"domain {domain}")
        first = max(first_block(), self._db.execute("SELECT coalesce(max(id), 0) + 1 FROM blocks").fetchone()[0])
        with self._writing():
            for block in range(first, first + count):
                self._add(WrappedBlock(id=block, scope=scope, domain=domain), domain_key, os.urandom(BLOCK_BYTES))
        return list(range(first, first + count))

    def _add(self, block: WrappedBlock, domain_key: bytes, keys: bytes) -> None:
        row = block.id, block.scope, block.domain, seal(domain_key, keys, f"block {block.id}")
        self._db.execute("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)", row)

    def fetch(self, block: int) -> bytes:
        return self._read(block)[1]

    def destroy(self, key_ids: Iterable[int]) -> bool:
        """Whether any was still there."""
        by_block, changed = defaultdict(list), False
        for key_id in key_ids:
            by_block[key_id // BLOCK_KEYS].append(key_id)
        with self._writing():
            for block, doomed in by_block.items():
                domain_key, held = self._read(block)
                keys = bytearray(held)
                for key_id in doomed:
                    keys[slot(key_id)] = DESTROYED
                if keys != held:
                    self._write(block, domain_key, bytes(keys))
                    changed = True
        return changed

    def _read(self, block: int) -> tuple[bytes, bytes]:
        row = self._db.execute("SELECT scope, domain, wrapped FROM blocks WHERE id = ?", (block,)).fetchone()
        if row is None:
            raise Damaged(f"the vault lacks key block {block}: it is older than the log, or belongs to another home")
        if row[2] is None:
            return b"", DESTROYED * BLOCK_KEYS
        domain_key = self.scope_key(row[0], f"domain {row[1]}")
        return domain_key, unseal(domain_key, row[2], f"block {block}")

    def _write(self, block: int, domain_key: bytes, keys: bytes) -> None:
        self._db.execute(
            "UPDATE blocks SET wrapped = ? WHERE id = ?", (seal(domain_key, keys, f"block {block}"), block)
        )

    def add_credential(self, key: str, info: vault.KeyInfo) -> None:
        with self._writing():
            self._db.execute(
                "INSERT INTO credentials VALUES (?, ?, ?)", (info.id, _digest(key), info.SerializeToString())
            )

    def credential(self, key: str) -> vault.KeyInfo | None:
        row = self._db.execute("SELECT info FROM credentials WHERE digest = ?", (_digest(key),)).fetchone()
        return vault.KeyInfo.FromString(row[0]) if row else None

    def credentials(self) -> list[vault.KeyInfo]:
        return [vault.KeyInfo.FromString(info) for (info,) in self._db.execute("SELECT info FROM credentials")]

    def revoke(self, id: str) -> bool:
        with self._writing():
            return bool(self._db.execute("DELETE FROM credentials WHERE id = ?", (id,)).rowcount)


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
