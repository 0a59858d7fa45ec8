"""Seeded writes, edits and forgets on the real stack, with SIGKILL at moments that no write chooses."""

import random
import threading
from contextlib import suppress

import psutil

from stack import eventually, gone, said
from writer import TOPICS, Writer, held


def test_sigkill_loses_nothing_acknowledged_and_doubles_nothing(stack):
    chance, writer = random.Random(1), Writer(2)
    with stack.start().client() as client:
        client.create("echo").share("shared", [client.create("nova").name])
    for everything in (True, False, True, True, False):
        with stack.client() as client:
            family, before = stack.family(), writer.commands
            writing = threading.Thread(target=writer.until_the_crash, args=[client.anima("echo")])
            writing.start()
            eventually(lambda before=before: writer.commands > before + 15)
            threading.Event().wait(chance.random() * 0.2)
            for process in family if everything else family[:1]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            writing.join()
        stack.process.wait()
        stack.start()
        eventually(lambda family=family: gone(family))
        with stack.client() as client:
            writer.send(echo := client.anima("echo"))
            assert held(echo) == sorted((id, text) for id, (text, _) in writer.expected.items())
            shared = sorted((id, text) for id, (text, string) in writer.expected.items() if string == "shared")
            assert held(client.anima("nova")) == shared

    with stack.client() as client:
        echo, now = client.anima("echo"), said("").at
        for _ in range(40):
            writer.send(echo)
        echo.settle()
        live = [list(echo.memories()), *(echo.recall(topic, now=now).text for topic in TOPICS)]
        replayed = client.replay()
        assert replayed.digest_before == replayed.digest_after != ""
        assert [list(echo.memories()), *(echo.recall(topic, now=now).text for topic in TOPICS)] == live
        replayed = client.replay(vectors=True)
        assert replayed.digest_before == replayed.digest_after
        assert client.verify().events > len(writer.expected)
        writer.send(echo)
        assert client.replay().digest_after != replayed.digest_after
