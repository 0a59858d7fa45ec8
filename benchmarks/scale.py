"""Times recall on a very large Anima, or across many, with each service in its own process behind the proxy.

python benchmarks/scale.py --memories 1000000
python benchmarks/scale.py --animas 200 --memories 1000 [--cluster]

Embedding so many would take hours. So Ghost is stopped while they are stored, and each message's vector is the mean of
the model's vectors of its two halves. They have no neighbours. Queries are embedded as ever.
"""

import argparse
import asyncio
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
from nats.js import JetStreamContext

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from anima import Anima
from anima.home import read_secret
from anima.log.v1 import log_pb2 as log
from anima_spine import events
from anima_spine.bus import Bus
from anima_spine.keyring import Keyring, VaultLine
from anima_spine.settings import Settings
from anima_text import encoder
from anima_text.vectors import whole
from apart import Apart
from chats import QUERIES, spliced
from stack import START
from timing import Report, took

REPORT = Report()
MODEL = encoder.load(*Settings.load().encoder)
half = cache(MODEL.query)


def store(anima: Anima, count: int, halves: dict[str, tuple[str, str]]) -> None:
    made = spliced(count, "m")
    while some := list(islice(made, 20_000)):
        ids = anima.observe([message for message, _, _ in some]).ids
        halves |= {id: (sys.intern(head), sys.intern(tail)) for id, (_, head, tail) in zip(ids, some, strict=True)}


async def stand_in_for_ghost(js: JetStreamContext, rig: Apart, halves: dict[str, tuple[str, str]]) -> None:
    bus = Bus(js._nc)
    vault = VaultLine(rig.env["ANIMA_VAULT_ADDRESS"], read_secret(rig.folder / "secrets/service"))
    keyring = Keyring(vault)
    async for entry in bus.entries(0):
        await keyring.load_for([entry])
        batch = log.VectorBatch(position=entry.position, model=MODEL.tag)
        for event in entry.body.events:
            if event.id in halves and (key := keyring.key(event.key)):
                vectors = log.Vectors(codes=whole(np.stack([*map(half, halves[event.id])])).tobytes())
                batch.items.append(events.seal_vectors(vectors, event.key, key, MODEL.tag))
        await bus.vectors.append(f"{MODEL.tag}.{entry.body.scope}", batch.SerializeToString())
        await asyncio.sleep(0)
    await vault.line.channel.close()


def measure(rig: Apart, animas: list[Anima]) -> None:
    chance = random.Random(0)

    def recall(query: str, anima: Anima | None = None) -> None:
        if (context := (anima or chance.choice(animas)).recall(query, budget=1000, now=START)).degraded:
            raise RuntimeError(context.degraded)

    REPORT.timed("each Anima's first recall", lambda anima: recall(QUERIES[0], anima), animas)
    animas[0].settle()
    REPORT.timed("recall, 1,000 tokens", recall, QUERIES * 2)
    with ThreadPoolExecutor(8) as pool:
        seconds = took(lambda: list(pool.map(recall, QUERIES * 4)))
    REPORT.show("recalls, from eight threads", f"{4 * len(QUERIES) / seconds:,.0f} a second")
    REPORT.timed("one write", lambda text: chance.choice(animas).remember(text), QUERIES[:50], 0.05)
    for name in rig.ours:
        REPORT.show(f"memory, {name}", f"{psutil.Process(rig.processes[name].pid).memory_info().rss >> 20:,} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=1_000_000, help="For each Anima.")
    parser.add_argument("--animas", type=int, default=1)
    parser.add_argument("--cluster", action="store_true", help="As infra/cluster.yml has it.")
    options, halves = parser.parse_args(), dict[str, tuple[str, str]]()
    with tempfile.TemporaryDirectory() as folder, Apart(Path(folder), cluster=options.cluster) as rig:
        rig.end("ghost")
        with rig.client() as client:
            animas = [client.create(f"anima-{number}") for number in range(options.animas)]
            for anima in animas:
                anima.set_cortex(paused=True)
            seconds = sum(took(store, anima, options.memories, halves) for anima in animas)
            REPORT.show("observe, durable", f"{len(halves) / seconds:,.0f} a second")
            rig.ask_nats(lambda js: stand_in_for_ghost(js, rig, halves))
            rig.start_service("ghost")
            rig.run("status", "--wait", 120)
            REPORT.show("all taken in, after that", f"{took(animas[0].settle):.0f} s")
            measure(rig, animas)
            rig.processes["recall"].terminate()
            REPORT.show("recall, stopping", f"{took(rig.processes['recall'].wait):.1f} s")
            rig.start_service("recall")
            REPORT.show("recall, starting", f"{took(rig.run, 'status', '--wait', 280):.1f} s")


if __name__ == "__main__":
    main()
