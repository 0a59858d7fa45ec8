"""On a process's PYTHONPATH, this keeps its wall clock ahead by the seconds that the file CLOCK_FILE holds."""

import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import grpc._channel
import grpc.aio._utils
import time_machine


def real_time() -> float:
    return time_machine.escape_hatch.time.time() if time_machine.escape_hatch.is_travelling() else time.time()


def follow(file: Path) -> None:
    clock, ahead = time_machine.travel(time.time()).start(), 0.0
    while True:
        if (wanted := float(file.read_text() or ahead)) != ahead:
            clock.shift(wanted - ahead)
            ahead = wanted
        time.sleep(0.2)


# gRPC hands deadlines to its C library, whose clock does not move.
grpc._channel.time = grpc.aio._utils.time = SimpleNamespace(time=real_time, perf_counter=time.perf_counter)
threading.Thread(target=follow, args=[Path(os.environ["CLOCK_FILE"])], daemon=True).start()
