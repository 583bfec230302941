"""A sentence-embedding model in ONNX form, run on this machine."""

import json
import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mdmem.semantic.model import INSTALL_HINT, ModelError

if TYPE_CHECKING:
    from mdmem.semantic.model import Vectors

TOKENIZER_FILE = "tokenizer.json"
POOLING_FILE = "1_Pooling/config.json"
WEIGHT_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TEXTS_OF_A_QUERY = 2
_THREADS = min(os.cpu_count() or 1, 8)


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHT_FILES if os.path.isfile(folder / name)), None)


def holds_model(folder: Path) -> bool:
    return weights_in(folder) is not None and os.path.isfile(folder / TOKENIZER_FILE)


def load_model(folder: Path, cache_folder: Path, *, for_queries: bool) -> "LocalModel":
    """A process that searches again keeps its model, until the weights are replaced."""
    weights = weights_in(folder)
    return _loaded(folder.absolute(), weights.stat().st_mtime_ns if weights else 0, cache_folder, for_queries)


@lru_cache(maxsize=1)
def _loaded(folder: Path, _modified: int, cache_folder: Path, for_queries: bool) -> "LocalModel":
    return LocalModel(folder, cache_folder, for_queries=for_queries)


class LocalModel:
    """Each text is run alone, since an int8 model scales its numbers to the whole batch.

    Each run has one thread, and several run at once. That is far quicker than sharing one small run among the cores.
    """

    batch_size = 16 * _THREADS

    def __init__(self, folder: Path, cache_folder: Path, *, for_queries: bool = False) -> None:
        weights = weights_in(folder)
        if weights is None or not holds_model(folder):
            raise ModelError(f"{folder} holds no model. It needs {TOKENIZER_FILE} and model.onnx or onnx/model.onnx.")
        # Unless told otherwise before it is imported, onnxruntime reports its use to its maker.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime

            from mdmem.semantic.prepared import open_model
            from mdmem.semantic.tokenizing import TextTokenizer
        except ImportError as error:
            raise ModelError(f"search by meaning needs {error.name or error}. {INSTALL_HINT}.") from error

        onnxruntime.disable_telemetry_events()
        try:
            self._session, checksums, parts = open_model(
                weights, folder / TOKENIZER_FILE, cache_folder, for_queries=for_queries
            )
            self._tokenizer = TextTokenizer(folder / TOKENIZER_FILE, parts)
            self._first_token_only = _pools_first_token(folder / POOLING_FILE)
            self.identity = f"{checksums} {self._first_token_only}"
        except Exception as error:  # Both libraries raise direct subclasses of Exception.
            raise ModelError(f"the model in {folder} cannot be loaded ({error}). Replace or delete it.") from error
        self._inputs = {entry.name for entry in self._session.get_inputs()}
        outputs = [entry.name for entry in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def embed(self, texts: Sequence[str], timeout: float) -> "Vectors":
        if len(texts) <= _TEXTS_OF_A_QUERY:
            return np.stack(list(map(self._embed_one, texts)))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(_THREADS) as threads:
            return np.stack(list(threads.map(self._embed_one, texts)))

    def _embed_one(self, text: str) -> "Vectors":
        try:
            ids = np.array([self._tokenizer.ids(text)], dtype=np.int64)
            offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            feed = {name: value for name, value in offered.items() if name in self._inputs}
            output = self._session.run([self._output], feed)[0][0]
        except Exception as error:  # As above.
            raise ModelError(f"the model failed ({error}). Use a sentence-embedding model in ONNX form.") from error
        if output.ndim == 2:
            output = output[0] if self._first_token_only else output.mean(axis=0)
        return np.asarray(output, dtype=np.float32)


def _pools_first_token(settings: Path) -> bool:
    return settings.is_file() and bool(json.loads(settings.read_bytes()).get("pooling_mode_cls_token"))
