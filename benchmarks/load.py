"""Steady use of an installation by three clients, which retry whatever fails, and the check that nothing is amiss."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import model_server
from anima import AnimaError, Client, ModelFailed, Sealed, Unavailable
from writer import TOPICS, Writer, held


class Wrong(Exception):
    pass


class Pauses(NamedTuple):
    """In seconds, between each client's calls."""

    write: float = 0.1
    recall: float = 0.1
    chat: float = 0.5


class Load:
    """With `most`, the writer forgets the oldest memories as it passes that many."""

    def __init__(self, connect: Callable[[], Client], seed: int, pauses: Pauses, most: int = 0) -> None:
        self._connect, self.pauses, self._most, self._writer = connect, pauses, most, Writer(seed)
        self.client, self._model, self._port = connect(), ExitStack(), 0
        self._echo, self._nova, self._talker = map(self.client.create, ("echo", "nova", "talker"))
        self._echo.share("shared", ["nova"])
        self.start_model()
        self._talker.set_model(f"http://127.0.0.1:{self._port}/v1", "mock")
        self._told: list[str] = []
        self._asked = 0
        self.done, self.errors, self.wrong = Counter[str](), Counter[str](), list[str]()
        self._turns = {job: threading.Lock() for job in (self._write, self._recall, self._chat)}
        self._over = threading.Event()
        for job in self._turns:
            threading.Thread(target=self._repeat, args=[job], daemon=True).start()

    def start_model(self) -> None:
        self._server = self._model.enter_context(model_server.serving(self._port))
        self._port = self._server.server_port

    def stop_model(self) -> None:
        self._model.close()

    def close(self) -> None:
        self._over.set()
        self.stop_model()

    def _repeat(self, job: Callable[[], None]) -> None:
        while not self._over.wait(getattr(self.pauses, job.__name__[1:])):
            try:
                with self._turns[job]:
                    job()
                self.done[job.__name__[1:]] += 1
            except (Unavailable, Sealed, ModelFailed) as error:
                self.errors[type(error).__name__] += 1
                time.sleep(0.2)
            except (AnimaError, Wrong) as error:
                self.wrong.append(f"{job.__name__[1:]}: {type(error).__name__}: {error}")

    def _write(self) -> None:
        writer = self._writer
        if self._most and len(writer.expected) > self._most and not writer.unanswered:
            writer.unanswered = "forget", next(iter(writer.expected)), ""
        writer.send(self._echo)

    def _recall(self) -> None:
        """For what was forgotten last."""
        forgotten = self._writer.forgotten.copy()
        query = next(reversed(forgotten.values()), "") or TOPICS[0]
        for anima in (self._echo, self._nova):
            if back := [item.id for item in anima.recall(query).items if item.id in forgotten]:
                raise Wrong(f"{anima.name} recalls what was forgotten: {back}")

    def _chat(self) -> None:
        self._asked += 1
        list(self._talker.chat(text := f"Turn {self._asked} is about the {TOPICS[self._asked % len(TOPICS)]}."))
        self._told.append(text)
        del self._server.asked[:], self._server.headers[:], self._server.paths[:]

    @contextmanager
    def paused(self, seconds: float) -> Iterator[None]:
        with ExitStack() as stack:
            for job, turn in self._turns.items():
                if not turn.acquire(timeout=seconds):
                    raise Wrong(f"a call to {job.__name__[1:]} has hung")
                stack.callback(turn.release)
            yield

    def check(self) -> None:
        """While paused. The client is a new one, which waits for no position of the writer's."""
        if self._writer.unanswered:
            self._writer.send(self._echo)
        with self._connect() as client:
            if ailing := [it for it in client.status().services if it.state != "serving" or "down" in it.detail]:
                raise Unavailable(str(ailing))
            echo, nova, talker = map(client.anima, ("echo", "nova", "talker"))
            echo.settle()
            expected = self._writer.expected.items()
            for anima, strings in ((echo, ("shared", "private")), (nova, ("shared",))):
                wanted = [(id, text) for id, (text, string) in expected if string in strings]
                found = [(memory.id, memory.text) for memory in anima.memories(kinds=["message"])]
                if odd := (Counter(found) - Counter(wanted)) + (Counter(wanted) - Counter(found)):
                    raise Wrong(f"{anima.name} has lost, doubled or brought back {list(odd)[:3]}")
            stored = Counter(text for _, text in held(talker))
            if odd_turns := [text for text in self._told if stored[text] != 1]:
                raise Wrong(f"these turns are not stored just once: {odd_turns[:3]}")
            if degraded := echo.recall(TOPICS[0]).degraded:
                raise Unavailable("; ".join(degraded))
        if self.wrong:
            raise Wrong(self.wrong[0])

    def check_log(self) -> None:
        self.client.verify()
        if (replayed := self.client.replay()).digest_before != replayed.digest_after and not replayed.written_meanwhile:
            raise Wrong("the live state differs from the replayed one")
