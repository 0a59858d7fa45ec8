"""The real vault and ingest in this process, on streams in memory, where a crash can be put before any write."""

import asyncio
import re
from fnmatch import fnmatch
from functools import partial, wraps
from math import inf
from types import SimpleNamespace

from anima.home import Home
from anima.v1 import core_pb2, custody_pb2, ingest_pb2
from anima.v1 import memory_pb2 as pb
from anima_ingest.api import IngestApi
from anima_ingest.custody import CustodyApi
from anima_ingest.deriving import DeriveApi
from anima_ingest.files import FileApi
from anima_ingest.journal import Journal
from anima_ingest.setup import SetupApi
from anima_spine.bus import Bus, Overtaken
from anima_spine.caller import Caller
from anima_spine.control import Report
from anima_spine.keyring import Keyring
from anima_spine.pulling import Delivery
from anima_vault.api import KeyApi
from anima_vault.exporting import Exporter
from anima_vault.vault import Vault
from stack import PASSPHRASE

OWNER = Caller("home", owner=True)
VAULT_WRITES = ("mint", "destroy", "install", "end_scope", "bequeath")


class Crash(Exception):
    pass


def awaited(test):
    return wraps(test)(lambda *arguments, **named: asyncio.run(test(*arguments, **named)))


class Stream:
    def __init__(self, before_write):
        self.held, self._last, self._before_write = {}, 0, before_write

    def _on(self, subject):
        return [at for at, (its, _) in self.held.items() if fnmatch(its, subject.replace(">", "*"))]

    async def append(self, subject, *messages, after=None, head=None):
        self._before_write()
        if after is not None and after != await self.head(subject):
            raise Overtaken
        for data in messages:
            self._last += 1
            self.held[self._last] = subject, data
        return self._last

    async def purge(self, subject):
        self._before_write()
        for position in self._on(subject):
            del self.held[position]

    async def head(self, subject=">"):
        return next((at for at, (its, _) in reversed(self.held.items()) if subject in (its, ">")), 0)

    async def get(self, position):
        return Delivery(position, self.held[position][1], "") if position in self.held else None

    async def subjects(self):
        return sorted({subject for subject, _ in self.held.values()})

    async def read(self, after, subject=">"):
        if batch := [await self.get(position) for position in self._on(subject) if position > after]:
            yield batch


class MemoryBus(Bus):
    def __init__(self, before_write):
        self.log, self.vectors, self.files, self.custody = (Stream(before_write) for _ in range(4))


def _method(request):
    return re.sub("(?<!^)(?=[A-Z])", "_", type(request).__name__.removesuffix("Request")).lower()


async def _silence(*_):
    return Report(state="serving")


class Keep:
    """`writes_left` is how many writes succeed before the crash."""

    def __init__(self, folder):
        self.writes_left, self.bus, self.vault = inf, MemoryBus(self._before_write), Vault(Home(folder))
        self.vault_line = SimpleNamespace(call=partial(self._ask_vault, KeyApi(self.vault, "service")))
        self.exporter = Exporter(self.vault, self.bus, SimpleNamespace(call_async=self.call_async))

    async def start(self):
        self.writes_left = inf
        if self.vault.state == "new":
            await self.vault.initialise(PASSPHRASE)
            self.vault.store._db.execute("PRAGMA synchronous = OFF")
        self.journal = Journal(self.bus, self.keyring())
        control = SimpleNamespace(ask=_silence, wait=_silence)
        self._apis = [api(self, control) for api in (IngestApi, CustodyApi, DeriveApi, FileApi, SetupApi)]
        await self.journal.start()
        return self

    def keyring(self):
        return Keyring(self.vault_line)

    async def session(self):
        return self.journal

    async def call_async(self, request, caller=OWNER):
        name = _method(request)
        return await next(getattr(api, name) for api in self._apis if hasattr(api, name))(request, caller)

    async def create(self, name="echo"):
        return (await self.call_async(ingest_pb2.CreateAnimaRequest(name=name))).anima

    async def remember(self, text, anima="", universal=False, **fields):
        request = ingest_pb2.StoreRequest(anima=anima, universal=universal, memories=[pb.Memory(text=text, **fields)])
        return (await self.call_async(request)).receipts[0].id

    async def forget(self, id, anima=""):
        return list((await self.call_async(ingest_pb2.ForgetRequest(anima=anima, id=id))).ids)

    async def export(self, anima=""):
        return b"".join([each.data async for each in self.exporter.export(core_pb2.ExportRequest(anima=anima))])

    async def restore(self, core, passphrase=PASSPHRASE):
        token = (await self.call_async(custody_pb2.UploadRequest(data=core))).token
        return await self.call_async(custody_pb2.RestoreRequest(token=token, passphrase=passphrase))

    async def memories(self, scope) -> list[pb.Memory]:
        held = self.journal.ledger.books[scope].memories.values()
        return [await self.journal.current(scope, each) for each in held if not (each.forgotten or each.stirring)]

    async def texts(self, scope):
        return [memory.text for memory in await self.memories(scope)]

    async def _ask_vault(self, api, request):
        if _method(request) in VAULT_WRITES:
            self._before_write()
        return await getattr(api, _method(request))(request, OWNER)

    def _before_write(self):
        if self.writes_left <= 0:
            raise Crash
        self.writes_left -= 1
