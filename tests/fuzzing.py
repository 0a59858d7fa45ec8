"""Damages sample files at random, and gives them to the importers and to the Core's reader.

Each must take the file or refuse it with one of Anima's errors. Any other exception is a fault.
"""

import io
import json
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import exports
from anima import AnimaError
from anima.v1 import derive_pb2, ingest_pb2
from anima.v1 import memory_pb2 as pb
from anima_core import contents, sections
from anima_graph.web import Web
from anima_import import detecting, run, sources
from anima_import.reading import Reading
from anima_recall.library import Library
from anima_spine import events
from anima_spine.minding import Minding
from anima_spine.sealing import BLOCK_KEYS, slot
from stack import PASSPHRASE, START

ODD_VALUES = (
    *(None, True, 0, -1, 1e308, -1e18, 10**30, 0.5, float("nan"), "", " ", "\ud800", "\0", "9" * 400, "root", "n0"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-02-31", [], [[]], [None], {}, {"": {}}),
)
ODD_BYTES = (b"\0", b"\xff", b'"', b"\n", b"{", b"[" * 2_000, b",", b"\\", b"\xff\xff\xff\x7f", b"---\n", b"1e999")


def samples():
    said = {"source_id": "a", "string": "porch", "speaker": "Sam", "role": "user", "text": "Hi.", "at": exports.NOON}
    claude = {"uuid": "m", "sender": "human", "text": "Hi.", "created_at": "2026-01-01T10:00:00Z", "content": []}
    tavern = {"name": "Sam", "is_user": True, "mes": "Hi.", "send_date": "May 14, 2026 1:00pm", "swipes": ["Hi."]}
    turn = {"id": "1", "parentId": None, "role": "user", "content": "Hi.", "timestamp": exports.NOON}
    files = {
        "conversations.json": [exports.chatgpt("c", "Bees", "I keep bees.", "Lovely.", "Three hives.")],
        "claude.json": [{"uuid": "c", "name": "Bees", "chat_messages": [claude]}],
        "webui.json": [{"id": "c", "chat": {"title": "Bees", "history": {"messages": {"1": turn}, "currentId": "1"}}}],
        "tavern.jsonl": exports.lines({"user_name": "Sam", "character_name": "Mira", "chat_metadata": {}}, tavern),
        "card.json": exports.card("Mira", "The lamp is green."),
        "snapshot.json": exports.getanima(),
        "mem0.json": {"results": [{"id": "1", "memory": "Likes tea.", "hash": "x", "created_at": "2026-01-01"}]},
        "chat.jsonl": exports.lines(said, said | {"source_id": "b"}),
        "chat.csv": 'at,role,speaker,text\n2026-01-01 10:00Z,user,Sam,"Hi, you."\n',
        "2026-01-01.md": "---\ndate: 2026-01-01\ntags: [bees]\n---\n# Bees\nThey swarmed.\n",
    }
    files = {name: exports.encoded(content) for name, content in files.items()}
    return files | {"export.zip": exports.zipped({name: files[name] for name in ("conversations.json", "card.json")})}


def scrambled(data, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(data))
        end = min(start + chance.choice([0, 1, 1, 4, 40, len(data)]), len(data))
        patch = chance.choice([b"", chance.randbytes(end - start), chance.choice(ODD_BYTES), data[start:end] * 3])
        data = data[:start] + patch + data[end:]
    return data


def _reshaped(value, chance):
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    place = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.1:
        del value[place]
    else:
        value[place] = _reshaped(value[place], chance)
    return value


def damaged(name, data, chance):
    """Most damage to JSON leaves it JSON, since that reaches further."""
    if not name.endswith((".json", ".jsonl")) or chance.random() < 0.3:
        return scrambled(data, chance)
    values = [json.loads(part) for part in (data.splitlines() if name.endswith("l") else [data]) if part.strip()]
    place = chance.randrange(len(values))
    values[place] = _reshaped(values[place], chance)
    return exports.lines(*values).encode()


def is_imported(name, data):
    with suppress(AnimaError), sources.opened(exports.upload(data, name)) as bundle:
        list(run.checked(detecting.plan(bundle)[0], Reading(), lambda *_: None))
        return True
    return False


async def sample_core(keep):
    await keep.create()
    spoken = {"string": "porch", "speaker": "Sam", "role": pb.ROLE_USER}
    first = await keep.remember("My sister Orla lives in Cork.", **spoken)
    await keep.remember("Orla lives in Cork.", sources=[first], claim={"form": "fact"})
    await keep.call_async(ingest_pb2.PutRequest(entry={"opinion": {"topic": "tea", "opinion": "Good."}}))
    heard = {"person": "owner", "time": START.timestamp(), "sources": [first], "heard": {"novelty": 0.5}}
    await keep.call_async(derive_pb2.StirRequest(stirrings=[heard]))
    await keep.forget(await keep.remember("I keep bees.", **spoken))
    return await keep.export()


def _altered(data, kind, chance):
    """Still a message of its kind, more often than not."""
    for _ in range(5):
        with suppress(Exception):
            return kind.FromString(scrambled(data, chance))
    return kind.FromString(data)


def forged(data, chance):
    """By one who has the passphrase: an event or its payload is changed, and all is sealed and signed again."""
    reader = sections.Reader(io.BytesIO(data))
    keyset = reader.keyset(PASSPHRASE)
    blocks = {block.id: keys for block, _, keys in contents.unwrapped(keyset, reader.blocks(keyset.archive))}
    frames, writer, previous = list(reader.log(keyset.archive)), sections.Writer(keyset.archive), b""
    commits = next(frame.commits for frame in frames if frame.commits.messages)
    bodies = [events.decode(0, commit).body for commit in commits.messages]
    event = chance.choice(chance.choice(bodies).events)
    key = blocks[event.key // BLOCK_KEYS][slot(event.key)] if event.key else b""
    payload = events.open_event(event, commits.subject, key) if any(key) else b""
    if payload and chance.random() < 0.7:
        payload = _altered(payload, events.PAYLOADS[event.name], chance).SerializeToString()
    else:
        event.ClearField("sealed")
        event.CopyFrom(_altered(event.SerializeToString(), type(event), chance))
    if payload:
        events.seal_event(event, commits.subject, key, payload)
    signer = Ed25519PrivateKey.from_private_bytes(contents.domain_keys(keyset)[commits.subject, "signing"])
    for place, body in enumerate(bodies):
        body.previous = previous
        commits.messages[place], previous = events.encode(body, signer)
    log = b"".join(writer.frame(it) for it in frames) + writer.end()
    return log + data[data.rindex(sections.MAGIC) :]


async def is_restored(keep, data):
    """What is refused leaves the log empty, and what is taken halts no reader."""
    try:
        await keep.restore(data)
    except AnimaError:
        if await keep.bus.log.head():
            raise
        return False
    keyring, library, minding, web = (await keep.start()).keyring(), Library(4), Minding(), Web()
    async for entry in keep.bus.entries(0):
        await keyring.load_for([entry])
        for event in entry.body.events:
            read = entry.body.scope, event, keyring.open(event, entry.body.scope)
            minding.evolve(*read) or library.evolve(*read)
            web.evolve(*read)
    await minding.catch_up()
    list(library.chores())
    for weave in web.weaves.values():
        list(weave.steps())
    return True
