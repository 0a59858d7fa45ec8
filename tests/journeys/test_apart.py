"""Every service in a process of its own, from docker-compose.yml's commands, behind the real proxy."""

import json
import re
import subprocess

import pytest
import yaml

from anima import Client, Sealed, Unavailable
from anima.home import SERVICES
from anima.keys.v1 import keys_pb2
from anima_host import conda
from anima_host.listeners import PUBLIC
from anima_spine.control import QDRANT_DOWN
from apart import OURS, Apart, compose, mounted
from collector import collecting
from stack import PASSPHRASE, ROOT, eventually, said, texts


@pytest.fixture
def apart(tmp_path):
    with collecting() as collector, Apart(tmp_path, collector) as apart:
        yield apart


def test_the_services_work_apart_and_say_what_is_down(apart):
    apart.run("create", "echo")
    key = apart.run("key", "create")
    with Client(apart.address("proxy"), key) as client:
        echo = client.anima()
        echo.observe([said("I moved to Porto.")])
        echo.settle()
        assert texts(echo.search("which city is my home?")) == ["I moved to Porto."]
        assert (eventually(lambda: echo.recall("home").degraded), apart.health()) == ([QDRANT_DOWN], 200)
        with pytest.raises(Unavailable, match="404"):
            client.line.call(keys_pb2.FetchRequest())
        is_watched_and_keeps_its_files_on_volumes(apart)

        apart.end("ghost")
        apart.end("postgres")
        echo.observe([said("我的雨伞放在阳台上", string="other")])
        eventually(lambda: "ghost: down" in (found := echo.recall("雨伞在哪里").degraded)[0] and len(found) == 3)
        context = echo.recall("雨伞在哪里")
        assert "我的雨伞放在阳台上" in context.text
        assert [trouble.partition(":")[0] for trouble in context.degraded] == ["ghost", "postgres", "vectors"]
        assert apart.health() == 503
        assert list(faults := apart.faults()) == ["postgres", "qdrant", "ghost"]
        assert "docker compose up --detach ghost" in faults["ghost"]
        eventually(lambda: re.search(r'answers{service="ghost".* 0', "".join(apart.collector.exposition())))
        with pytest.raises(Unavailable, match="ghost is down"):
            echo.settle()

        for name in ("recall", "ingest", "vault"):
            apart.end(name)
        for name in ("vault", "ingest", "ghost", "recall"):
            apart.start_service(name)
        eventually(lambda: "sealed" in apart.attempt("recall", "home").stderr)
        with pytest.raises(Sealed):
            echo.remember("Too soon.")
        apart.run("unlock", input=PASSPHRASE)
        apart.run("status", "--wait", 60)
        echo.settle()
        eventually(lambda: [each.partition(":")[0] for each in echo.recall("home").degraded] == ["qdrant", "postgres"])
        assert len(list(echo.memories())) == 2

    def grpcurl(*arguments):
        command = [conda.fetch("grpcurl") / "grpcurl", "-plaintext", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    address, header = apart.address("proxy"), f"authorization: Bearer {key.strip()}"
    assert "anima.v1.RecallService" in grpcurl(address, "list")
    assert json.loads(grpcurl(address, "grpc.health.v1.Health/Check")) == {"status": "SERVING"}
    assert "Porto" in grpcurl("-H", header, "-d", '{"query": "home city"}', address, "anima.v1.RecallService/Recall")

    apart.end("nats")
    eventually(lambda: not apart.is_healthy("ingest"))


def is_watched_and_keeps_its_files_on_volumes(apart):
    jobs, collector = {f"anima-{name}" for name in OURS}, apart.collector
    eventually(lambda: {job for job, _ in collector.metrics.copy()} == jobs)
    traced = {("anima-ghost", "ghost.embed"), ("anima-gateway", "http.healthz"), ("anima-recall", "recall.index")}
    eventually(lambda: traced <= collector.spans)
    lines = [json.loads(line) for name in OURS for line in (apart.folder / f"{name}.log").read_text().splitlines()]
    assert {line["process"] for line in lines} == jobs
    apart.run("backups", apart.local("vault", "/backups"))
    assert len(list(apart.folder.glob("backups/*/keys.anima"))) == 1
    assert [path.name for path in (apart.folder / "lost").iterdir()] == ["handout"]


def test_ports_are_on_loopback_unless_the_owner_says_otherwise():
    def published(services):
        return {
            name: f"{it['host_ip']}:{it['published']}" for name in services for it in services[name].get("ports", ())
        }

    assert published(compose()) == {
        "proxy": "127.0.0.1:7464",
        "gateway": "127.0.0.1:7465",
        "grafana": "127.0.0.1:7466",
        "open-webui": "127.0.0.1:7467",
    }
    chosen = compose(ANIMA_BIND="127.0.0.2", ANIMA_HTTP_PORT="80", ANIMA_ALLOWED_HOSTS="a.example,b.example")
    assert published(chosen)["gateway"] == "127.0.0.2:80"
    assert chosen["gateway"]["environment"]["ANIMA_ALLOWED_HOSTS"] == "a.example,b.example"


def test_every_container_is_pinned_bounded_and_given_only_its_own_secret():
    def lacking(key):
        return sorted(name for name, service in compose().items() if key not in service)

    assert (lacking("mem_limit"), lacking("restart"), lacking("healthcheck")) == (
        [],
        ["prepare"],
        ["collector", "prepare"],
    )
    assert {name for name, it in compose().items() if not re.search(r":v?\d+\.\d+", it["image"])} == {*OURS, "prepare"}
    assert {name for name in compose() if "secrets" in mounted(name).values()} == {*SERVICES, "prepare"}
    assert (mounted("qdrant"), compose()["qdrant"]["tmpfs"][0]) == ({"/secrets": "qdrant-secret"}, "/qdrant/storage")
    assert sorted(compose().keys() - lacking("profiles")) == ["ollama", "open-webui"]
    # A volume on a folder that the image lacks would belong to root.
    made = (ROOT / "Dockerfile").read_text().split()
    assert [target for name in (*OURS, "prepare") for target in mounted(name) if target not in made] == []


def test_the_proxy_routes_every_public_service():
    routes = (ROOT / "infra/Caddyfile").read_text()
    assert [name for name in PUBLIC if f"/{name}/*" not in routes] == []


def test_the_workflow_is_valid_and_tests_the_qdrant_that_ships():
    path = ROOT / ".github/workflows/containers.yml"
    subprocess.run([conda.fetch("actionlint") / "actionlint", path], check=True)
    assert (
        yaml.safe_load(path.read_text())["jobs"]["qdrant"]["services"]["qdrant"]["image"]
        == compose()["qdrant"]["image"]
    )
