"""On a process's PYTHONPATH, this keeps its wall clock ahead by the seconds that the file CLOCK_FILE holds."""

import os
import threading
import time
from pathlib import Path

import time_machine


def follow(file: Path) -> None:
    clock, ahead = time_machine.travel(time.time()).start(), 0.0
    while True:
        if (wanted := float(file.read_text() or ahead)) != ahead:
            clock.shift(wanted - ahead)
            ahead = wanted
        time.sleep(0.2)


threading.Thread(target=follow, args=[Path(os.environ["CLOCK_FILE"])], daemon=True).start()
