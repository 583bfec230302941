"""Listing the memory files on disk, each with a signature that changes whenever the file may have."""

import os
import stat
import time
from typing import NamedTuple

from mdmem.files.naming import EXTENSIONS
from mdmem.model.memory import MAX_MEMORY_BYTES
from mdmem.model.results import Problem
from mdmem.workspace import Workspace, is_under, real_path_inside

_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_000_000_000


class Sweep(NamedTuple):
    signatures: dict[str, int]
    problems: list[Problem]


def signature_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def is_settled(status: os.stat_result) -> bool:
    """Whether the signature can be trusted. A second write within the same clock tick would not change it."""
    changed = max(status.st_mtime_ns, status.st_ctime_ns) if os.name == "nt" else status.st_ctime_ns
    tick = _FINE_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    return abs(time.time_ns() - changed) > tick


def is_memory_path(workspace: Workspace, path: str) -> bool:
    """Whether a file at this path of the repository would be a memory."""
    in_a_folder = any(is_under(path, folder) for folder in workspace.shared_folders)
    return in_a_folder and path.lower().endswith(EXTENSIONS) and path != store_readme(workspace)


def read_memory_file(workspace: Workspace, path: str) -> tuple[bytes, os.stat_result]:
    """The content, cut just past the size limit, and the file's status from before it was read."""
    with open(os.path.join(workspace.root, path), "rb") as file:
        status = os.fstat(file.fileno())
        return file.read(min(status.st_size, MAX_MEMORY_BYTES) + 1), status


def sweep(workspace: Workspace) -> Sweep:
    found = Sweep({}, [])
    for folder in dict.fromkeys(workspace.shared_folders):
        if os.path.isfile(workspace.root / folder) and folder.lower().endswith(EXTENSIONS):
            found.signatures[folder] = signature_of(os.stat(workspace.root / folder))
        elif os.path.exists(workspace.root / folder):
            _walk(workspace, folder, found)
        elif folder != workspace.store:
            found.problems.append(Problem(folder, 1, "skipped: this include folder does not exist.", "folder"))
    if workspace.private:
        _walk(workspace, workspace.private, found)
    found.signatures.pop(store_readme(workspace), None)
    return found


def store_readme(workspace: Workspace) -> str:
    return f"{workspace.store}/README.md".removeprefix("./")


def _walk(workspace: Workspace, top: str, found: Sweep) -> None:
    folders = [top]
    while folders:
        folder = folders.pop()
        try:
            folders += _list_folder(workspace, folder, found)
        except FileNotFoundError:
            continue
        except OSError as error:
            found.problems.append(Problem(folder, 1, f"skipped: cannot list this folder: {error.strerror}."))


def _list_folder(workspace: Workspace, folder: str, found: Sweep) -> list[str]:
    """Record the signatures of the folder's files and return its subfolders."""
    prefix, signatures, subfolders = "" if folder == "." else folder + "/", found.signatures, []
    location = os.path.join(workspace.root, folder)
    # Through a descriptor, the system need not walk the whole path again for each file.
    descriptor = os.open(location, os.O_RDONLY) if os.scandir in os.supports_fd else None
    try:
        with os.scandir(location if descriptor is None else descriptor) as listing:
            for entry in listing:
                name = entry.name
                if entry.is_file(follow_symlinks=False):
                    if name.endswith(".md") or name.lower().endswith(EXTENSIONS):
                        try:
                            signatures[prefix + name] = signature_of(entry.stat() if descriptor else os.stat(entry))
                        except FileNotFoundError:
                            continue
                elif entry.is_symlink():
                    _follow_link(workspace, prefix + name, found)
                elif entry.is_dir() and name != ".git":
                    subfolders.append(prefix + name)
    finally:
        if descriptor is not None:
            os.close(descriptor)
    return subfolders


def _follow_link(workspace: Workspace, path: str, found: Sweep) -> None:
    link = workspace.root / path
    if os.path.isdir(link):
        message = "skipped: links to folders are not followed. Use store.include."
        found.problems.append(Problem(path, 1, message, "folder"))
    elif path.lower().endswith(EXTENSIONS):
        target = real_path_inside(workspace.root, link)
        if target and os.path.exists(target) and stat.S_ISREG((status := os.stat(target)).st_mode):
            found.signatures[path] = signature_of(status)
        else:
            found.problems.append(Problem(path, 1, "skipped: the link leads outside the repository, or to no file."))
