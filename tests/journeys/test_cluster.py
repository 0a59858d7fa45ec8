"""infra/cluster.yml, on loopback: three NATS servers, two of recall, and a worker for Ghost."""

from contextlib import suppress

import pytest

from anima import Client, Unavailable
from anima.v1.recall_pb2 import ListMemoriesRequest
from apart import Apart
from stack import eventually, said, texts

REPLICAS = ("recall", "recall-2")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Apart(tmp_path_factory.mktemp("cluster"), cluster=True) as cluster:
        yield cluster


def at_last(call):
    def attempt():
        with suppress(Unavailable):
            return call()
        return None

    return eventually(attempt, 120)


def detail(client, service):
    return next(it.detail for it in client.status().services if it.name == service)


def held(cluster, replica, anima):
    """Past the proxy, and knowing no position to wait for."""
    with Client(cluster.local(replica, f"{replica}:7462"), (cluster.home / "owner.key").read_text()) as direct:
        return len(direct.line.call(ListMemoriesRequest(anima=anima.name)).memories)


def read_in(cluster, name):
    return (cluster.logs / f"{name}.log").read_text().count("has read in")


def test_a_worker_shares_the_embedding_and_gives_the_same_vectors(cluster):
    with cluster.client() as client:
        echo = client.create("worked")
        echo.observe([said(f"Note {number} is on the kettle and the garden.") for number in range(400)])
        eventually(lambda: "1 more at work" in detail(client, "ghost"))
        echo.settle()
        cluster.end("ghost-worker")
        replayed = client.replay(vectors=True)
        assert replayed.digest_before == replayed.digest_after != ""
        assert "+" not in replayed.digest_after  # The replicas agree.


def test_replicas_divide_the_animas_and_take_over_from_each_other(cluster):
    with cluster.client() as client:
        before = [read_in(cluster, name) for name in REPLICAS]
        animas = [client.create(f"anima {number}") for number in range(16)]
        ids = [anima.remember(f"The boat of {anima.name} is Zorvex.").id for anima in animas]
        assert all(anima.name in anima.recall("boat").text for anima in animas)
        shares = [read_in(cluster, name) - was for name, was in zip(REPLICAS, before, strict=True)]
        assert (sum(shares), min(shares) > 0) == (16, True)

        assert [held(cluster, replica, animas[0]) for replica in REPLICAS] == [1, 1]
        animas[0].forget(ids[0])
        assert [held(cluster, replica, animas[0]) for replica in REPLICAS] == [0, 0]

        cluster.end("recall-2")
        assert all(anima.name in at_last(lambda it=anima: it.recall("boat")).text for anima in animas[1:])
        assert list(cluster.faults()) == ["recall-2"]


def test_the_log_outlives_its_leader(cluster):
    with cluster.client() as client:
        echo, first, second = client.create("echo"), said("I keep bees."), said("I moved to Porto.")
        echo.observe([first])
        assert cluster.ask_nats(lambda js: js.stream_info("ANIMA_LOG")).config.num_replicas == 3
        cluster.end(cluster.leader())
        at_last(lambda: echo.observe([first, second]))
        assert texts(at_last(lambda: list(echo.memories()))) == ["I keep bees.", "I moved to Porto."]
        assert at_last(client.verify).commits > 2
