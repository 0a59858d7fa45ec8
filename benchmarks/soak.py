"""Keeps `anima up` in use for a long time, and prints its resident memory as it goes.

python benchmarks/soak.py [--minutes 30]

What is written must take room. So writing stops for the last third, and at the end the same home is started afresh.
"""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from load import Load, Pauses
from stack import Stack

STEPS = 15


def show(when: str, stack: Stack, load: Load) -> None:
    services, *servers = (process.memory_info().rss / 2**20 for process in stack.family())
    opened = stack.family()[0].num_fds(), stack.family()[0].num_threads()
    print(f"{when:>8}: the services {services:.0f} MB, the servers {sum(servers):.0f} MB;", end=" ")
    print("{} files, {} threads;".format(*opened), dict(load.done), flush=True)


def soak(stack: Stack, minutes: float) -> None:
    with closing(Load(stack.client, 0, Pauses(write=0.5, recall=0.05, chat=2), most=500)) as load:
        for step in range(1, STEPS + 1):
            if step > 2 * STEPS / 3:
                load.pauses = load.pauses._replace(write=60 * minutes, chat=60 * minutes)
            time.sleep(60 * minutes / STEPS)
            show(f"{minutes * step / STEPS:g} min", stack, load)
        with load.paused(60):
            load.check()
        print(f"failed: {dict(load.errors)}")
    stack.stop()
    with stack.start().client() as client:
        client.anima("echo").settle()
        client.anima("echo").recall("kettle")
    show("afresh", stack, load)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        try:
            soak(stack.start(), parser.parse_args().minutes)
        finally:
            stack.stop()
