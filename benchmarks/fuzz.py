"""Fuzzes the importers and the Core's reader, under caps on memory and on each file's time.

python benchmarks/fuzz.py [--seconds 60] [--seed 0] [FOLDER_OF_MORE_SAMPLES]
"""

import argparse
import asyncio
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import fuzzing
from anima.log.v1.core_pb2 import Stretch
from anima_spine import stretching
from keep import Keep

MEMORY_BYTES = 2**30
FILE_SECONDS = 5


class TooSlow(BaseException):
    pass


def too_slow(*_: object) -> None:
    raise TooSlow


async def fuzz(name: str, seconds: float, attempt: Callable[[], Awaitable[bool]]) -> int:
    """Prints each fault once, and returns their number."""
    outcomes, until = Counter[str](), time.monotonic() + seconds
    while time.monotonic() < until:
        signal.alarm(FILE_SECONDS)
        try:
            outcomes["taken" if await attempt() else "refused"] += 1
        except (Exception, TooSlow) as error:  # noqa: BLE001
            *_, last = traceback.extract_tb(error.__traceback__)
            if (fault := f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}") not in outcomes:
                traceback.print_exception(error, limit=-4, chain=False)
            outcomes[fault] += 1
        signal.alarm(0)
    print(f"{name}: {dict(outcomes)}", flush=True)
    return len(outcomes.keys() - {"taken", "refused"})


async def main(options: argparse.Namespace) -> int:
    chance, samples = random.Random(options.seed), list(fuzzing.samples().items())
    more = [file for file in options.samples.rglob("*") if file.is_file()] if options.samples else []
    samples += [(file.name, file.read_bytes()) for file in more]
    stretching.fresh = lambda _: Stretch(salt=bytes(16), memory_kib=64, passes=1, lanes=1)

    async def importing() -> bool:
        name, data = chance.choice(samples)
        return fuzzing.is_imported(name, fuzzing.damaged(name, data, chance))

    async def restoring() -> bool:
        with tempfile.TemporaryDirectory() as folder:
            damage = chance.choice([fuzzing.scrambled, fuzzing.forged, fuzzing.forged])
            return await fuzzing.is_restored(await Keep(Path(folder)).start(), damage(core, chance))

    with tempfile.TemporaryDirectory() as folder:
        core = await fuzzing.sample_core(await Keep(Path(folder)).start())
    return await fuzz("importers", options.seconds, importing) + await fuzz("Core", options.seconds, restoring)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, nargs="?")
    parser.add_argument("--seconds", type=float, default=60, help="For each of the two.")
    parser.add_argument("--seed", type=int, default=0)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGALRM, too_slow)
    sys.exit(asyncio.run(main(parser.parse_args())))
