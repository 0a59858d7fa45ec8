"""An ONNX sentence encoder, giving int8 vectors."""

import hashlib
import json
import os
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from anima.errors import Invalid
from anima_text import hub, passages

Codes = NDArray[np.int8]
MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
POOLING_FILE = "1_Pooling/config.json"
PASSAGE_TOKENS = 256
QUERY_TOKENS = 128
QUERY_CHARS = 500


@dataclass(frozen=True)
class Model:
    """`name` is a folder or a hub name. Some models want prefixes, such as "query: " and "passage: "."""

    name: str
    file: str = ""
    query_prefix: str = ""
    passage_prefix: str = ""

    def choose(self, present: list[str]) -> list[str]:
        wanted = [self.file] if self.file else MODEL_FILES
        onnx = next((file for file in wanted if file in present), None)
        if onnx is None or "tokenizer.json" not in present:
            raise Invalid(f"the model {self.name} needs tokenizer.json and one of: {', '.join(wanted)}")
        return [onnx, "tokenizer.json", *(file for file in (POOLING_FILE, f"{onnx}_data") if file in present)]


class Encoder:
    """Threads may share one. `tag` names its vector space: vectors of two tags are never compared."""

    def __init__(self, model: Model) -> None:
        folder, files = hub.fetch(model.name, model.choose, model.file)
        self._model = model
        self._file = folder / files[0]
        self._session = self._wide = _open_session(self._file, 1)
        self._inputs = {entry.name for entry in self._session.get_inputs()}
        self._output = [self._session.get_outputs()[0].name]
        self._tokenizer = Tokenizer.from_file(folder / files[1]).compile()
        pooling = json.loads((folder / POOLING_FILE).read_text()) if POOLING_FILE in files else {}
        self._first_token = bool(pooling.get("pooling_mode_cls_token"))
        digest = hashlib.sha256(f"{passages.RECIPE} {model.passage_prefix}".encode())
        for file in files:
            with (folder / file).open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        self.tag = digest.hexdigest()[:16]
        self.dimensions = len(self.query("."))

    def widen(self) -> None:
        """Lets a `wide` query use a second core, for a quarter less time and half as much work again."""
        if self._wide is self._session and (os.cpu_count() or 1) > 1:
            self._wide = _open_session(self._file, 2)

    def query(self, text: str, wide: bool = False) -> Codes:
        """Of a long message, the start and the end say most about what is wanted."""
        if len(text) > QUERY_CHARS:
            text = f"{text[: QUERY_CHARS // 2]} {text[-QUERY_CHARS // 2 :]}"
        return self._encode(self._model.query_prefix + text, QUERY_TOKENS, self._wide if wide else self._session)

    def memory(self, text: str) -> Codes:
        """One row for each passage."""
        prefix = self._model.passage_prefix
        spans = passages.passages(text)
        return np.stack([self._encode(prefix + text[a:b], PASSAGE_TOKENS, self._session) for a, b in spans])

    def unpack(self, codes: bytes) -> Codes:
        return np.frombuffer(codes, np.int8).reshape(-1, self.dimensions)

    def _encode(self, text: str, tokens: int, session: Any) -> Codes:
        """One text at a time: a quantised model's output depends on the rest of its batch, and batches gain little."""
        encoding = self._tokenizer.encode(text, padding=None, truncation=Truncation(max_length=tokens))
        ids = np.array([encoding.ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = session.run(self._output, {name: feed[name] for name in self._inputs})[0][0]
        if vector.ndim == 2:
            vector = vector[0] if self._first_token else vector.sum(axis=0)
        return quantised(vector)


def quantised(vector: NDArray[Any]) -> Codes:
    codes: Codes = np.rint(vector * (127 / max(np.abs(vector).max(), 1e-9))).astype(np.int8)
    return codes


def _open_session(path: Path, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It reports to Microsoft unless this is set before the import.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Else a thread spins on after each text.
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise Invalid(f"{path} is not a usable ONNX model: {error}") from error


_loading = threading.Lock()
_cached = cache(Encoder)


def load(name: str, file: str = "", query_prefix: str = "", passage_prefix: str = "") -> Encoder:
    """Services in one process share one copy."""
    with _loading:
        return _cached(Model(name, file, query_prefix, passage_prefix))
