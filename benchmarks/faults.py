"""Brings one fault after another on an installation under load. After each, it must recover with no help but a
supervisor's restarts, and hold every acknowledged write once and nothing that was forgotten.

python benchmarks/faults.py embedded|compose|cluster [--faults 100] [--seed 0] [--only NAME]

The installation lies on a small disk in memory, in a mount namespace of its own, so that filling it harms nothing else.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from anima import Sealed, Unavailable
from load import Load, Pauses, Wrong
from rigs import Composed, Embedded
from stack import PASSPHRASE

DISK_BYTES = 2**30
RECOVERY_SECONDS = 120
DAY = 86_400
Rig = Embedded | Composed


def fill(disk: Path) -> None:
    """For some seconds, and again whenever anything frees a little."""
    with (disk / "filler").open("wb", buffering=0) as filler:
        until = time.monotonic() + 4
        while time.monotonic() < until:
            with suppress(OSError):
                filler.write(bytes(2**20))
                continue
            time.sleep(0.02)
    (disk / "filler").unlink()


def faults_of(rig: Rig, load: Load, clock: Path, chance: random.Random) -> list[tuple[str, Callable[[], object]]]:
    def stop_model() -> None:
        load.stop_model()
        time.sleep(1)
        load.start_model()

    def jump() -> None:
        clock.write_text(str(chance.choice([-400 * DAY, -3_600, 0, 3_600, 2 * DAY, 400 * DAY])))
        time.sleep(1)

    return [
        *((f"kill {name}", partial(rig.kill, name)) for name in rig.victims),
        ("fill the disk", partial(fill, rig.folder)),
        ("wipe PostgreSQL and the vectors", rig.wipe),
        ("stop the model", stop_model),
        ("jump the clock", jump),
    ]


def recover(load: Load) -> tuple[float, float]:
    """The seconds until every client gets through again, and until all is whole."""
    began, before, cause = time.monotonic(), load.done.copy(), "a client gets no answer"
    answered = 0.0
    while (spent := time.monotonic() - began) < RECOVERY_SECONDS:
        if all(load.done[job] > before[job] + 1 for job in ("write", "recall", "chat")):
            answered = answered or spent
            try:
                with load.paused(RECOVERY_SECONDS):
                    load.check()
                return answered, time.monotonic() - began
            except (Unavailable, Sealed) as error:
                cause = str(error)
                time.sleep(0.5)
        time.sleep(0.05)
    raise Wrong(f"it has not recovered: {cause}; {load.wrong[:1]}")


def supervise(rig: Rig, over: threading.Event) -> None:
    while not over.wait(0.5):
        rig.supervise()


def afflict(rig: Rig, clock: Path, options: argparse.Namespace) -> None:
    chance, over, times = random.Random(options.seed), threading.Event(), defaultdict(list)
    supervisor = threading.Thread(target=supervise, args=[rig, over])
    with closing(Load(rig.client, options.seed, Pauses(), most=300)) as load:
        faults = [fault for fault in faults_of(rig, load, clock, chance) if options.only in fault[0]]
        rounds = (fault for _ in range(options.faults) for fault in chance.sample(faults, len(faults)))
        supervisor.start()
        try:
            for number, (name, bring) in enumerate(islice(rounds, options.faults), 1):
                time.sleep(0.3 + 0.5 * chance.random())
                print(f"{number:4} {name}", end=": ", flush=True)
                bring()
                times[name].append(found := recover(load))
                print("answers after {:.1f} s, whole after {:.1f} s".format(*found), flush=True)
            with load.paused(RECOVERY_SECONDS):
                load.check_log()
        finally:
            over.set()
            supervisor.join()
        print(f"acknowledged: {dict(load.done)}; failed and retried: {dict(load.errors)}")
    for name, found in sorted(times.items()):
        answered, whole = zip(*found, strict=True)
        print(f"| {name} | {len(found)} | {statistics.median(answered):.1f} s | {max(whole):.1f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("form", choices=["embedded", "compose", "cluster"])
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="Only the faults with this in their name.")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.inside:
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", sys.executable, *sys.argv, "--inside"])
    logs = Path(tempfile.mkdtemp(prefix="anima-faults-"))
    print(f"The logs are in {logs}")
    (disk := logs / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", disk], check=True)
    (clock := logs / "clock").write_text("0")
    path = os.pathsep.join(filter(None, [str(Path(__file__).with_name("clock")), os.environ.get("PYTHONPATH")]))
    more = {"PYTHONPATH": path, "CLOCK_FILE": str(clock)}
    make = Embedded if options.form == "embedded" else partial(Composed, cluster=options.form == "cluster")
    with make(disk, logs, **more) as rig:
        rig.run("keyfile", "create", input=PASSPHRASE)
        afflict(rig, clock, options)


if __name__ == "__main__":
    main()
