"""The two forms of an installation, with what can befall each, and the restarts that Docker or systemd would make."""

import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from anima import Client
from anima.home import read_secret
from anima_host.child import free_port
from apart import Apart, ask_nats
from stack import Stack


class Embedded(Stack):
    def __init__(self, folder: Path, logs: Path, **more: str) -> None:
        super().__init__(folder, ANIMA_GRPC_PORT=str(free_port()), **more)
        self.log, self.victims = logs / "up.log", ["anima up", "everything", "nats-server", "postgres"]

    def __enter__(self) -> "Embedded":
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def client(self) -> Client:
        return Client(f"127.0.0.1:{self.env['ANIMA_GRPC_PORT']}", read_secret(self.home / "owner.key"))

    def supervise(self) -> None:
        if self.process.poll() is not None:
            self.process = self.spawn([self.command, "up"], self.env)

    def kill(self, name: str) -> None:
        family = self.family()
        for process in family[:1] if name == "anima up" else family:
            with suppress(psutil.NoSuchProcess):
                if name in ("anima up", "everything", process.name()):
                    process.kill()

    def wipe(self) -> None:
        servers = f"127.0.0.1:{self.program('nats-server').cmdline()[-1]}"
        ask_nats(servers, self.home / "secrets", lambda js: js.delete_stream("ANIMA_VECTORS"))
        (self.home / "postgres").rename(self.home / "wiped")
        self.kill("postgres")
        shutil.rmtree(self.home / "wiped", ignore_errors=True)


class Composed(Apart):
    def __init__(self, folder: Path, logs: Path, *, cluster: bool, **more: str) -> None:
        super().__init__(folder, cluster=cluster, logs=logs, **more)
        self.victims = [*self.ours, *self.servers, "postgres", "proxy", *(["the leader"] * 3 if cluster else ())]
        self._checked_at = 0.0

    def supervise(self) -> None:
        for name, process in list(self.processes.items()):
            if isinstance(process, subprocess.Popen) and process.poll() is not None:
                self.start_service(name)

    def kill(self, name: str) -> None:
        if name == "postgres":
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    if process.name() == name:
                        process.kill()
        else:
            self.processes[self.leader() if name == "the leader" else name].send_signal(signal.SIGKILL)

    def wipe(self) -> None:
        self.ask_nats(lambda js: js.delete_stream("ANIMA_VECTORS"))
        self.end("postgres")
        shutil.rmtree(self.folder / "postgres/postgres")
        time.sleep(1)
        self.start_service("postgres")
