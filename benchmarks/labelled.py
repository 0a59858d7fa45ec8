"""Labelled histories, put on real shelves in this process."""

import hashlib
import json
import shelve
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from anima import wire
from anima.home import cache_folder
from anima_cli.evaluating import OWN_CASES
from anima_cli.evaluation import histories
from anima_cli.evaluation.histories import History
from anima_ghost.neighbours import Neighbours
from anima_recall.ranking import question
from anima_recall.ranking.question import Question
from anima_recall.shelf import Shelf
from anima_spine.settings import Settings
from anima_text import encoder
from anima_text.encoder import Codes


@dataclass
class Case:
    collection: str
    history: int
    kind: str
    shelf: Shelf
    question: Question
    vector: Codes
    evidence: list[int]


def _shelve(history: History, vectors: list[Codes]) -> Shelf:
    dimensions = vectors[0].shape[1]
    shelf, neighbours, turns = Shelf(dimensions), Neighbours(dimensions), history.messages
    for number, (turn, codes) in enumerate(zip(turns, vectors, strict=True)):
        shelf.add(wire.memory(**dict(turn), id=turn.source_id, kind="message", importance=3), number)
        neighbours.add(number, codes)
        shelf.embed(turn.source_id, codes, [turns[other].source_id for other, _ in neighbours.nearest(number)])
    return shelf


def cases(data: Path) -> list[Case]:
    """Those in `data`, and the project's own. Vectors are kept in the user's cache, unsealed: use public data only."""
    model = encoder.load(*Settings.load().encoder)
    found = []
    with shelve.open(cache_folder() / f"benchmark-{model.tag}") as kept, ThreadPoolExecutor(2) as pool:

        def vectors(embed: Callable[[str], Codes], texts: list[str]) -> list[Codes]:
            key = hashlib.sha256(json.dumps([embed.__name__, texts]).encode()).hexdigest()
            if key not in kept:
                kept[key] = list(pool.map(embed, texts))
            return kept[key]

        for file in (*histories.files(data), OWN_CASES):
            for number, history in enumerate(histories.read(file)):
                shelf = _shelve(history, vectors(model.memory, [turn.text for turn in history.messages]))
                labels, now = [label for label in history.questions if not label.thread], history.now
                asked = [question.read(label.text, shelf, now) for label in labels]
                embedded = vectors(model.query, [each.meaning for each in asked])
                for label, read, vector in zip(labels, asked, embedded, strict=True):
                    evidence = [shelf.rows[source_id] for source_id in label.evidence]
                    found.append(Case(file.name.partition(".")[0], number, label.kind, shelf, read, vector, evidence))
    return found
