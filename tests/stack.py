"""Real installations for tests, driven through the command line."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import psutil

from anima import Client, Message

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "libs/anima_cli/sample"
COMMAND = Path(sys.executable).with_name("anima")
PASSPHRASE = "correct horse battery"
START = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)
_numbers = count(1)


def said(text, **fields):
    number = next(_numbers)
    usual = {"source_id": f"m{number}", "string": "kitchen", "speaker": "Sam", "role": "user"}
    return Message(**{**usual, "at": START + timedelta(seconds=number), **fields}, text=text)


def texts(memories):
    return [memory.text for memory in memories]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


def gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, processes))


class Stack:
    def __init__(self, folder, command=COMMAND, **settings):
        self.folder, self.home, self.command = folder, folder / "home", command
        self.log, self.process = folder / "up.log", None
        (folder / "passphrase").write_text(PASSPHRASE + "\n")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("ANIMA_", "OTEL_"))}
        self.env |= {
            "ANIMA_HOME": str(self.home),
            "ANIMA_PASSPHRASE_FILE": str(folder / "passphrase"),
            "ANIMA_KEY_FILE": str(folder / "key-file"),
            "ANIMA_GRPC_PORT": "0",
            "ANIMA_HTTP_PORT": "0",
            **settings,
        }

    def attempt(self, *arguments, input="", **env):
        return subprocess.run(
            [self.command, *map(str, arguments)],
            env=self.env | env,
            input=input,
            capture_output=True,
            text=True,
            cwd=self.folder,
            timeout=300,
        )

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options))

    def refusal(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode != 0
        assert "Traceback" not in done.stderr
        return done.stderr

    def spawn(self, command, env):
        with self.log.open("a") as log:
            return subprocess.Popen(
                command, env=env, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0
            )

    def start(self, state="serving", **env):
        self.process = self.spawn([self.command, "up"], self.env | env)

        def reached():
            assert self.process.poll() is None, self.log.read_text()
            output = self.attempt("status", "--json", "--wait", 2 if state == "serving" else 0).stdout
            return output and json.loads(output)["state"] == state

        eventually(reached, 240)
        return self

    def family(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def program(self, name):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):  # Another program's may be ending.
                if process.name() == name:
                    return process
        raise LookupError(f"{name} is not running")

    def stop(self, how=signal.SIGTERM):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            self.process.wait(60)

    def client(self):
        return Client.local(self.home)

    def files_holding(self, word):
        spellings = [word.encode(), word.lower().encode(), word.encode("utf-16-le"), word.encode().hex().encode()]
        files = [self.log, *(file for file in self.home.rglob("*") if file.is_file())]
        return [file for file in files if any(spelling in file.read_bytes() for spelling in spellings)]
