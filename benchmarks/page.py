"""Times each view of the page in headless Chromium, from the click until nothing in it is still loading.

python benchmarks/page.py [--memories 100000]

"First" is the first visit in a new browser profile. "Again" is the median of the visits that follow.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from anima_cli.demo import furnish
from browser import VIEWS, Visit, chromium, url_of
from chats import messages
from stack import Stack
from timing import took

ROUNDS = 5
SLOWEST_CALL = """() => {
  const calls = performance.getEntriesByType("resource").filter((it) => /call\\/(?!Listen|GetStatus)/.test(it.name));
  performance.clearResourceTimings();
  const [slowest] = calls.sort((a, b) => b.duration - a.duration);
  return slowest ? `${slowest.name.split("/").pop()} ${Math.round(slowest.duration)} ms` : "none";
}"""
LOAD_CHARTS = "import('/page/static/lib/charts.js').then((charts) => charts.plotly()).then(() => {})"


def show(name: str, value: str) -> None:
    print(f"{name:34} {value}", flush=True)


def measure(visit: Visit) -> None:
    visit.go(VIEWS[-1])
    show("the chart library, once", f"{1000 * took(visit.page.evaluate, LOAD_CHARTS):.0f} ms")
    times: dict[str, list[tuple[float, str]]] = {view: [] for view in VIEWS}
    for view in VIEWS * (ROUNDS + 1):
        visit.page.evaluate(SLOWEST_CALL)
        times[view].append((visit.go(view), visit.page.evaluate(SLOWEST_CALL)))
        if faults := visit.page.locator(".trouble").all_inner_texts():
            sys.exit(f"{view}: {faults}")
    for view, (first, *later) in times.items():
        again = statistics.median_low(later)
        show(view, f"first {first[0]:4.0f} ms, again {again[0]:4.0f} ms; slowest call {first[1]}, then {again[1]}")
    visit.go("chat")
    reloads = [took(lambda: (visit.page.reload(), visit.go())) for _ in range(ROUNDS)]
    show("the whole page, reloaded on chat", f"{1000 * statistics.median(reloads):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    count = parser.parse_args().memories
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        try:
            with stack.start().client() as client:
                echo = client.create("echo")
                echo.set_cortex(paused=True)
                echo.observe(messages(count, "m"))
                furnish(echo)
                echo.settle()
            with chromium() as browser:
                measure(Visit(browser, url_of(stack)).sign_in())
        finally:
            stack.stop()


if __name__ == "__main__":
    main()
