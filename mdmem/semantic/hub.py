"""Finds a model's files, given a folder or a name on the Hugging Face Hub."""

import contextlib
import os
import re
from pathlib import Path

from mdmem.files.atomic import write_atomically
from mdmem.model.remedies import Message
from mdmem.semantic.local import POOLING_FILE, TOKENIZER_FILE, WEIGHT_FILES, holds_model
from mdmem.semantic.model import DEFAULT_MODEL, EMBED_COMMAND, INSTALL_HINT, ModelError

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# The weights that the benchmarks measured. A branch could be given other weights at any time.
_REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}


def model_folder(model: str, cache_folder: Path, *, download: bool) -> Path:
    """Where `model` is on this machine. Only with `download`, and only if it is not here yet, is the network used."""
    if not _HUB_NAME.fullmatch(model):
        return Path(os.path.expanduser(model))
    # Importing the hub's client takes longer than loading the model, so its answer is kept.
    pointer = cache_folder / f"{model.replace('/', '--')}.path"
    with contextlib.suppress(OSError, ValueError):
        folder = Path(pointer.read_text("utf-8"))
        if folder.is_absolute() and holds_model(folder):
            return folder
    folder = _ask_hub_client(model, download)
    with contextlib.suppress(OSError):
        write_atomically(pointer, str(folder.absolute()).encode(), durable=False)
    return folder


def _ask_hub_client(name: str, download: bool) -> Path:
    try:
        from huggingface_hub import try_to_load_from_cache
    except ImportError as error:
        raise ModelError(f"search by meaning needs huggingface_hub. {INSTALL_HINT}.") from error
    try:
        tokenizer = try_to_load_from_cache(name, TOKENIZER_FILE, revision=_REVISIONS.get(name))
        if isinstance(tokenizer, str) and holds_model(Path(tokenizer).parent):
            return Path(tokenizer).parent
        folder = _download(name) if download else None
    except Exception as error:  # The client passes on the errors of its HTTP library, which varies by version.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"the model {name} could not be downloaded ({reason}). Check its name and the network, "
            "or set semantic.model to a folder that holds it."
        ) from error
    if folder is None:
        raise ModelError(Message(f"the model {name} is not on this machine. Run ", EMBED_COMMAND, " to fetch it."))
    if not holds_model(folder):
        raise ModelError(f"the model {name} has no ONNX weights. Set semantic.model to one that has.")
    return folder


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files

    revision = _REVISIONS.get(name)
    folder = Path(hf_hub_download(name, TOKENIZER_FILE, revision=revision)).parent
    offered = list_repo_files(name, revision=revision)
    weights = [file for file in WEIGHT_FILES if file in offered][:1]
    # The weights come last: with them in place, the model counts as complete.
    for file in [POOLING_FILE, *(f"{file}_data" for file in weights), *weights]:
        if file in offered:
            hf_hub_download(name, file, revision=revision)
    return folder
