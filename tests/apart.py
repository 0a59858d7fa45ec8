"""Every service in a process of its own, from the compose files' commands, behind the real proxy."""

import asyncio
import json
import os
import re
import subprocess
import urllib.request
from functools import cache

import nats

from anima import Client
from anima.home import SERVICES, read_secret
from anima_host import conda, programs
from anima_host.child import free_port
from stack import COMMAND, PASSPHRASE, ROOT, Stack, eventually

OURS = (*SERVICES, "gateway")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@cache
def compose(*more_files, **settings):
    files = [word for file in ("docker-compose.yml", *more_files) for word in ("--file", file)]
    program = conda.fetch("docker-compose") / "docker-compose"
    command = [program, *files, "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    done = subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, check=True)
    return json.loads(done.stdout)["services"]


def mounted(name, services=None):
    return {volume["target"]: volume["source"] for volume in (services or compose())[name].get("volumes", ())}


def status(url):
    try:
        with DIRECT.open(url, timeout=20) as response:
            return response.status
    except OSError as error:
        return getattr(error, "code", None)


def ask_nats(servers, secrets, question):
    """`question` is given a JetStream context."""

    async def ask():
        async def ignore(_):
            pass

        connection = await nats.connect(servers, token=read_secret(secrets / "nats"), error_cb=ignore)
        try:
            return await question(connection.jetstream())
        finally:
            await connection.close()

    return asyncio.run(ask())


class Apart(Stack):
    """Host names become loopback ports, and volumes folders. A path that is on no volume is in `lost`.

    Without a collector it sends no telemetry and asks for no Qdrant. `more` is added to each service's environment.
    """

    def __init__(self, folder, collector=None, *, cluster=False, logs=None, **more):
        super().__init__(folder)
        self.services = compose("infra/cluster.yml") if cluster else compose()
        self.ours = [name for name, it in self.services.items() if "serve" in (it["command"] or ())]
        self.servers = [name for name in self.services if name.startswith("nats")]
        self.collector, self.processes, self.ports = collector, {}, {}
        self.home, self.logs = folder / "vault", logs or folder
        self.log = self.logs / "up.log"
        self.outside = {name: value for name, value in self.env.items() if not name.startswith("ANIMA_")}
        if collector:
            self.ports["collector:4317"] = collector.address.partition(":")[2]
            self.more = {"OTEL_METRIC_EXPORT_INTERVAL": "1000", "OTEL_BSP_SCHEDULE_DELAY": "500", **more}
        else:
            self.more = {"OTEL_EXPORTER_OTLP_ENDPOINT": "", "ANIMA_QDRANT_URL": "", **more}

    def __enter__(self):
        try:
            self.prepare()
            for name in ("postgres", *self.servers, "proxy"):
                self.start_service(name)
            eventually(lambda: all(map(self.is_healthy, [*self.servers, "proxy"])))
            for name in self.ours:
                self.start_service(name)
            self.env = self.environment("vault")  # As `docker compose exec vault anima` has it.
            eventually(lambda: all(map(self.is_healthy, self.ours)), 240)
            eventually(lambda: "no passphrase yet" in self.attempt("status").stderr)
            self.run("unlock", input=PASSPHRASE)
            self.run("status", "--wait", 240)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in reversed(list(self.processes)):
            self.end(name)

    def port(self, address):
        while address not in self.ports:
            if (port := str(free_port())) not in self.ports.values():
                self.ports[address] = port
        return self.ports[address]

    def local(self, name, value):
        if value.startswith("/"):
            places = mounted(name, self.services) | dict.fromkeys(self.services[name].get("tmpfs", ()), f"{name}-tmpfs")
            for target, source in places.items():
                if f"{value}/".startswith(f"{target}/"):
                    if not source.startswith("/"):
                        (self.folder / source).mkdir(exist_ok=True)
                    return f"{self.folder / source}{value.removeprefix(target)}"
            return f"{self.folder}/lost{value}"
        if re.fullmatch(r"[5-8]\d{3}", value):
            return self.port(f"{name}:{value}")
        value = re.sub(r"(?:0\.0\.0\.0|127\.0\.0\.1):", f"{name}:", value).replace("0.0.0.0", "127.0.0.1")
        return re.sub(r"[a-z][a-z0-9-]*:\d+", lambda address: f"127.0.0.1:{self.port(address[0])}", value)

    def environment(self, name):
        given = {key: self.local(name, value) for key, value in self.services[name].get("environment", {}).items()}
        given.pop("XDG_CACHE_HOME", None)  # Else the models would be fetched again.
        return self.outside | given | self.more

    def arguments(self, name):
        return [self.local(name, word) for word in self.services[name]["command"]]

    def prepare(self):
        (self.folder / "lost/handout").mkdir(parents=True)
        for target in mounted("prepare").keys() - {"/secrets"}:
            (self.folder / f"lost{target}").symlink_to(self.local("prepare", target))
        self.env = self.environment("prepare")
        self.run(*self.arguments("prepare"))

    def start_service(self, name):
        if name == "postgres":
            (self.folder / name).mkdir(exist_ok=True)
            port = int(self.port("postgres:5432"))
            self.processes[name], _ = programs.start_postgres(self.folder / name, self.folder / "postgres-secret", port)
            return self.processes[name].wait_until_ready()
        environment = self.environment(name)
        if name == "proxy":
            command = [conda.fetch("caddy") / "caddy", "run", "--config", self.local(name, "/etc/caddy/Caddyfile")]
            environment["HOME"] = str(self.folder)
        elif name in self.servers:
            listen = ["--addr", "127.0.0.1", "--port", self.port(f"{name}:4222")]
            wrapper = [self.local(name, word) for word in self.services[name]["entrypoint"][:-1]]
            command = [*wrapper, programs.nats_program(), *self.arguments(name), *listen]
        else:
            command = [COMMAND, *self.arguments(name)]
        with (self.logs / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        return None

    def is_healthy(self, name):
        check = self.services[name]["healthcheck"]["test"][1]
        if check.startswith("wget"):
            return status(self.local(name, check.split()[-1])) == 200
        done = subprocess.run(check.replace("$$", "$"), shell=True, env=self.environment(name), capture_output=True)
        return done.returncode == 0

    def address(self, name):
        return self.local(name, f"{name}:{self.services[name]['ports'][0]['target']}")

    def client(self):
        return Client(self.address("proxy"), read_secret(self.home / "owner.key"))

    def ask_nats(self, question):
        return ask_nats(self.env["ANIMA_NATS_URL"].split(","), self.folder / "secrets", question)

    def leader(self):
        """The service that leads the log's stream."""
        leading = self.ask_nats(lambda js: js.stream_info("ANIMA_LOG")).cluster.leader
        return next(name for name in self.servers if self.services[name]["environment"]["SERVER_NAME"] == leading)

    def end(self, name):
        process = self.processes.pop(name)
        if isinstance(process, subprocess.Popen):
            process.kill()
            process.wait()
        else:
            process.stop()

    def health(self):
        return status(f"http://{self.address('gateway')}/healthz")

    def faults(self):
        findings = json.loads(self.attempt("doctor", "--json").stdout)["findings"]
        return {it["subject"]: it["remedy"] for it in findings if it["level"] == "fault"}
