"""A copy of the weights that onnxruntime has already optimised. It loads in a quarter of the time, and is a cache."""

import contextlib
import os
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import onnxruntime

from mdmem.files.atomic import TEMPORARY_SUFFIX, flush_to_disk
from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.files.signatures import is_settled, signature_of
from mdmem.semantic.tokenizing import WordPieceParts, word_piece_parts

_COPY, _RECORD = "model.ort", "model.record"
_LAYOUT = 1
_LARGEST_COPIED_BYTES = 150_000_000


class OpenModel(NamedTuple):
    session: Any
    checksums: str
    """Of the weights and the tokenizer."""
    word_piece: WordPieceParts | None = None


def open_model(weights: Path, tokenizer: Path, cache_folder: Path, *, for_queries: bool) -> OpenModel:
    """From the copy in `cache_folder`, which is made anew if it is absent, damaged, or of other files."""
    statuses, copy = [weights.stat(), tokenizer.stat()], cache_folder / _COPY
    subject = (_LAYOUT, onnxruntime.__version__, *map(signature_of, statuses))
    # onnxruntime raises direct subclasses of Exception. A real fault of the model comes up again at the end.
    with contextlib.suppress(Exception):
        kept = read_sealed(cache_folder / _RECORD)
        if kept and kept[:2] == (subject, _signature_of_copy(copy)):
            return OpenModel(_session(copy, _options_for_the_copy(for_queries)), *kept[2:])
    checksums = f"{_checksum(weights)} {_checksum(tokenizer)}"
    has_external_data = os.path.exists(f"{weights}_data")
    if all(map(is_settled, statuses)) and statuses[0].st_size <= _LARGEST_COPIED_BYTES and not has_external_data:
        with contextlib.suppress(Exception):
            parts = word_piece_parts(tokenizer)
            session, signature = _write_copy(weights, copy)
            write_sealed(cache_folder / _RECORD, (subject, signature, checksums, parts))
            return OpenModel(session, checksums)
    return OpenModel(_session(weights, _options()), checksums)


def _write_copy(weights: Path, copy: Path) -> tuple[Any, tuple[int, ...]]:
    """Return the session that wrote it, and its signature."""
    unfinished, options = copy.with_name(f"{os.urandom(6).hex()}{TEMPORARY_SUFFIX}"), _options()
    options.optimized_model_filepath = str(unfinished)
    options.add_session_config_entry("session.save_model_format", "ORT")
    # The level above this one suits only the processor that it ran on.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        session = _session(weights, options)
        flush_to_disk(unfinished)
        signature = _signature_of_copy(unfinished)
        unfinished.replace(copy)
        return session, signature
    finally:
        unfinished.unlink(missing_ok=True)


def _signature_of_copy(path: Path) -> tuple[int, ...]:
    """It survives a rename, so it can be taken before another process may put its own copy in this one's place."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino


def _options_for_the_copy(for_queries: bool) -> Any:
    options = _options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Rearranging the weights in advance pays only over many texts. The vectors are the same.
    options.add_session_config_entry("session.disable_prepacking", str(int(for_queries)))
    # Windows could not delete or replace a file that is mapped.
    if os.name == "posix":
        options.add_session_config_entry("session.use_memory_mapped_ort_model", "1")
        options.add_session_config_entry("session.use_ort_model_bytes_for_initializers", "1")
    return options


def _options() -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    # It would plan memory anew for each length of text.
    options.enable_mem_pattern = False
    return options


def _session(path: Path, options: Any) -> Any:
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
        return f"{file.tell()}:{checksum}"
