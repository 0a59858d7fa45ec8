"""Times a throwaway installation of each size through every interface. Two times are p50 / p95.

python benchmarks/speed.py [1000 10000 100000]
"""

import argparse
import json
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import features
from anima import Anima
from chats import QUERIES, messages
from stack import START, Stack
from timing import Report, took

CALLS = 200
REPORT = Report()


def memory(stack: Stack) -> str:
    sizes = [process.memory_full_info() for process in stack.family()]
    return f"{sum(size.pss for size in sizes) >> 20} MB ({sizes[0].rss >> 20} the services)"


def start(stack: Stack) -> None:
    stack.process = stack.spawn([stack.command, "up"], stack.env)
    serving(stack)


def serving(stack: Stack) -> None:
    stack.run("status", "--wait", 600)


def settle(stack: Stack) -> None:
    with stack.client() as client:
        client.anima("echo").settle()


def through_the_client(echo: Anima, stack: Stack, count: int, queries: list[str]) -> None:
    history = messages(count, "old")
    durable = took(echo.observe, history)
    REPORT.show("observe, durable", f"{count / durable:,.0f} a second")
    REPORT.show("observe, embedded", f"{count / (durable + took(echo.settle)):,.0f} a second")
    REPORT.timed("recall, 1,000 tokens", lambda query: echo.recall(query, budget=1000, now=START), queries)
    REPORT.timed("recall, with a thread", lambda query: echo.recall(query, string="old-0", now=START), queries)
    with ThreadPoolExecutor(4) as pool:
        seconds = took(lambda: list(pool.map(lambda query: echo.recall(query, now=START), queries * 3)))
    REPORT.show("recalls, from four threads", f"{3 * len(queries) / seconds:,.0f} a second")
    REPORT.timed("search, top ten", lambda query: echo.search(query, now=START), queries)
    REPORT.show("memories, all", f"{took(lambda: list(echo.memories())):.2f} s")
    REPORT.show("memory", memory(stack))
    changes = zip(messages(20, "odd"), ["Alice", "Porto"] * 10, strict=True)
    REPORT.timed("graph, after a change", echo.graph, (echo.observe([it]) and name for it, name in changes))
    REPORT.timed("one write, 20 ms apart", lambda message: echo.observe([message]), messages(CALLS, "calm"), 0.02)
    REPORT.timed("one write, back to back", lambda message: echo.observe([message]), messages(CALLS, "rush"))
    ids = echo.observe(messages(40, "brief")).ids
    echo.settle()
    REPORT.timed("edit", lambda id: echo.edit(id, "Another text."), ids, 0.02)
    REPORT.timed("forget", echo.forget, ids, 0.02)
    file = stack.folder / "chat.jsonl"
    fields = ("source_id", "string", "speaker", "role", "text", "at")
    file.write_text("\n".join(json.dumps({f: str(getattr(m, f)) for f in fields}) for m in messages(3000, "new")))
    importing = stack.spawn([stack.command, "import", file], stack.env)
    began = time.perf_counter()
    REPORT.timed("recall, during an import", lambda query: echo.recall(query, budget=1000, now=START), queries, 0.01)
    importing.wait()
    echo.settle()
    REPORT.show("anima import, embedded, beside those", f"{3000 / (time.perf_counter() - began):,.0f} a second")


def the_self(echo: Anima) -> None:
    echo.set_identity(personality="Warm and curious. Loves puzzles.", values=["honesty"], boundaries=["No flattery."])
    REPORT.timed("opine", lambda number: echo.opine(f"topic {number}", "It depends."), range(CALLS), 0.02)
    REPORT.timed("checkpoint", lambda number: echo.checkpoint(f"task {number}"), range(CALLS), 0.02)
    echo.settle()
    REPORT.timed("boot", lambda _: echo.boot(), range(CALLS), 0.02)
    REPORT.timed(
        "still_me", lambda number: echo.still_me(personality=f"Warm and curious. Has {number} maps."), range(20)
    )
    REPORT.show("conflicts, first page", f"{took(lambda: next(echo.conflicts(), None)):.2f} s")
    REPORT.show("reflect", f"{took(echo.reflect):.2f} s")
    REPORT.show("snapshot", f"{took(echo.snapshot):.2f} s")


def at_size(count: int) -> None:
    REPORT.column = f"{count:,}"
    queries = QUERIES
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        try:
            REPORT.show("anima up, new home", f"{took(start, stack):.1f} s")
            stack.stop()
            REPORT.show("anima up, warm and empty", f"{took(start, stack):.1f} s")
            REPORT.show("memory, empty", memory(stack))
            with stack.client() as client:
                through_the_client(echo := client.create("echo"), stack, count, queries)
                the_self(echo)
                features.chatting(REPORT, echo, stack, queries)
                features.consolidating(REPORT, echo, queries)
                features.keeping(REPORT, echo, stack)
            REPORT.timed("anima recall", lambda query: stack.run("recall", query), queries[:20])
            REPORT.timed("anima boot", lambda _: stack.run("boot"), range(20))
            REPORT.timed("anima remember", lambda query: stack.run("remember", query), queries[:20])
            for command in ("verify", "replay"):
                REPORT.show(f"anima {command}", f"{took(stack.run, command):.1f} s")
            settle(stack)
            REPORT.show("anima up, stopping", f"{took(stack.stop):.1f} s")
            REPORT.show("anima up, warm", f"{took(start, stack):.1f} s")
            stack.run("lock")
            REPORT.show("serving after unlock", f"{took(lambda: (stack.run('unlock'), serving(stack))):.1f} s")
            with stack.client() as client:
                client.anima("echo").forget(next(client.anima("echo").memories()).id)
            stack.stop(signal.SIGKILL)
            REPORT.show("anima up, after a forget and a crash", f"{took(start, stack):.1f} s")
            REPORT.show("its chores, after that", f"{took(settle, stack):.1f} s")
            time.sleep(5)
            before = sum(sum(process.cpu_times()[:2]) for process in stack.family())
            time.sleep(20)
            REPORT.show("idle", f"{5 * (sum(sum(p.cpu_times()[:2]) for p in stack.family()) - before):.1f}% of a core")
            REPORT.show("memory, idle", memory(stack))
        finally:
            stack.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1_000, 10_000, 100_000])
    for size in parser.parse_args().sizes:
        at_size(size)
    print(REPORT.table())
