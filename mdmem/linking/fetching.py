"""Making a linked store's copy. The files of a new commit go into a new folder, and the manifest is written last."""

import contextlib
import os
import posixpath
import time
import tomllib
from pathlib import Path

from mdmem.config import CONFIG_NAME, MAX_CONFIG_BYTES, Config
from mdmem.files.atomic import locked, remove_folder, write_atomically
from mdmem.files.copies import StoreCopy, copies_dir, save_manifest
from mdmem.files.naming import EXTENSIONS
from mdmem.git.cloning import clone_tip
from mdmem.git.repo import Repo
from mdmem.git.trees import TreeEntry, blob_sizes, read_blobs, read_small_blobs, tree_entries
from mdmem.model.errors import GitError, InvalidInputError, StorageError
from mdmem.model.memory import MAX_MEMORY_BYTES
from mdmem.model.stores import StoreLink
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.workspace import Workspace

MOST_FILES, MOST_BYTES = 50_000, 256 * 1024 * 1024
_LONGEST_NAME, _LONGEST_PATH = 255, 1000
# Windows cannot remove a file that is read-only.
_FILE_MODE = 0o644 if os.name == "nt" else 0o444


def fetch(workspace: Workspace, link: StoreLink) -> StoreCopy:
    """If this fails or is killed, the last copy stays as it is."""
    place = copies_dir(workspace, link)
    try:
        with locked(place / "lock"):
            # The clone is not kept, so the lock files of a killed git cannot block the next update.
            remove_folder(scratch := place / "clone")
            try:
                copy = _copy(clone_tip(link.url, workspace.config_path.parent, scratch), link, place)
            finally:
                remove_folder(scratch)
            save_manifest(copy)
            for older in (each for each in place.iterdir() if each.is_dir() and each != copy.folder):
                remove_folder(older)
    except OSError as error:
        raise StorageError(f"cannot write in {place}: {error.strerror or error}. Check space and rights.") from error
    return copy


def inner_folder(path: str) -> str | None:
    """`path` as git spells a folder of a repository, or None if it leads outside."""
    folder = posixpath.normpath(path.replace("\\", "/"))
    return folder if folder == "." or _is_safe(folder) else None


def _copy(repo: Repo, link: StoreLink, place: Path) -> StoreCopy:
    commit = repo.commit_of("HEAD")
    if commit is None:
        raise GitError("its default branch has no commit. Push one, or change its default branch.")
    if (folder := inner_folder(link.path or _store_path(repo, commit))) is None:
        raise InvalidInputError(f"its path {link.path!r} leads outside that repository. Correct it in {CONFIG_NAME}.")
    blobs, skipped = _memory_files(repo, tree_entries(repo, commit, [folder]), folder)
    target = place / commit[:10]
    target.mkdir(exist_ok=True)
    for path, content in zip(blobs, read_blobs(repo, list(blobs.values())), strict=True):
        if not (target / path).is_file() or (target / path).read_bytes() != content:
            write_atomically(target / path, content, durable=False, mode=_FILE_MODE)
    written = int(repo.run("log", "-1", "--format=%ct", commit, "--").strip() or 0)
    return StoreCopy(link.name, target, blobs, commit, min(written, time.time()), time.time(), tuple(skipped))


def _store_path(repo: Repo, commit: str) -> str:
    """Where that repository keeps its memories. This is the only one of its settings that is read."""
    entry = tree_entries(repo, commit, [CONFIG_NAME]).get(CONFIG_NAME)
    for content in read_small_blobs(repo, [entry.id] if entry and entry.is_regular else [], MAX_CONFIG_BYTES).values():
        with contextlib.suppress(ValueError, RecursionError, KeyError, TypeError):
            path = tomllib.loads(with_line_feeds(decode(content).text))["store"]["path"]
            if isinstance(path, str) and inner_folder(path):
                return path
    return Config().store_path


def _memory_files(repo: Repo, entries: dict[str, TreeEntry], folder: str) -> tuple[dict[str, str], list[str]]:
    """The blob of each memory by its path, and what was left out."""
    skipped = [f"{path}: links and submodules are not followed" for path, it in entries.items() if not it.is_regular]
    readme = posixpath.normpath(f"{folder}/README.md")
    notes = {
        path: entry.id
        for path, entry in entries.items()
        if entry.is_regular and path.lower().endswith(EXTENSIONS) and path != readme and "/.trash/" not in f"/{path}"
    }
    sizes, blobs = blob_sizes(repo, list(notes.values())) if 0 < len(notes) <= MOST_FILES else {}, {}
    for path, blob in notes.items():
        if not _is_safe(path):
            skipped.append(f"{path[:_LONGEST_NAME]!r}: a file cannot safely have this name")
        elif sizes.get(blob, 0) > MAX_MEMORY_BYTES:
            skipped.append(f"{path}: larger than 1 MiB")
        else:
            blobs[path] = blob
    if len(notes) > MOST_FILES or sum(sizes[blob] for blob in blobs.values()) > MOST_BYTES:
        raise InvalidInputError(f"it has more than {MOST_FILES:,} memories, or 256 MiB. Link one of its folders.")
    return blobs, skipped


def _is_safe(path: str) -> bool:
    """A tree can be made to hold names that git itself would never check out."""
    names = [name.rstrip(". ").lower() for name in path.split("/")]
    fits = len(path) <= _LONGEST_PATH and all(len(os.fsencode(name)) <= _LONGEST_NAME for name in path.split("/"))
    forbidden = "\\:" if os.name == "nt" else "\\"
    return fits and path.isprintable() and {"", ".git"}.isdisjoint(names) and set(forbidden).isdisjoint(path)
