"""Listing the memory files on disk, each with a signature that changes whenever the file may have."""

import os
import stat
from typing import NamedTuple

from mdmem.files.included import Included, find_included
from mdmem.files.last_sweep import UNTRUSTED, folder_state, link_state
from mdmem.files.naming import EXTENSIONS, may_be_a_note
from mdmem.files.signatures import signature_of
from mdmem.model.memory import MAX_MEMORY_BYTES
from mdmem.model.results import Problem
from mdmem.workspace import Workspace, is_under, real_path_inside

_TRASH = ".trash"
"""Where Obsidian moves deleted notes."""


class Sweep(NamedTuple):
    signatures: dict[str, int]
    problems: list[Problem]
    folders: dict[str, object]
    """The state of each folder from before it was listed."""
    links: dict[str, object]


def is_memory_path(workspace: Workspace, path: str) -> bool:
    """Whether a file at this path of the repository would be a memory."""
    is_note = path.lower().endswith(EXTENSIONS) or (path in workspace.includes and may_be_a_note(path))
    if not is_note or path == store_readme(workspace) or workspace.is_excluded(path):
        return False
    in_store = is_under(path, workspace.store) and f"/{_TRASH}/" not in "/" + path.removeprefix(f"{workspace.store}/")
    return in_store or workspace.takes_in(path)


def read_memory_file(workspace: Workspace, path: str) -> tuple[bytes, os.stat_result]:
    """The content, cut just past the size limit, and the file's status from before it was read."""
    with open(os.path.join(workspace.root, path), "rb") as file:
        status = os.fstat(file.fileno())
        return file.read(min(status.st_size, MAX_MEMORY_BYTES) + 1), status


def sweep(workspace: Workspace, included: Included | None = None) -> Sweep:
    found = Sweep({}, [], {}, {})
    _walk(workspace, workspace.store, found)
    if workspace.excludes:
        for path in list(filter(workspace.is_excluded, found.signatures)):
            del found.signatures[path]
        found.problems[:] = [each for each in found.problems if not workspace.is_excluded(each.path)]
    _add_included(workspace, included or all_included(workspace), found)
    if workspace.private:
        _walk(workspace, workspace.private, found)
    found.signatures.pop(store_readme(workspace), None)
    return found


def store_readme(workspace: Workspace) -> str:
    return f"{workspace.store}/README.md".removeprefix("./")


def all_included(workspace: Workspace) -> Included:
    """What `include` takes in, with the files that it names one by one."""
    files, _, problems = included = find_included(workspace)
    for path in workspace.includes:
        if not os.path.exists(workspace.root / path) and path != workspace.store:
            problems.append(Problem(path, 1, "skipped: this include folder does not exist.", "folder"))
        elif os.path.isfile(workspace.root / path) and is_memory_path(workspace, path):
            files.append(path)
    return included


def _add_included(workspace: Workspace, included: Included, found: Sweep) -> None:
    files, links, problems = included
    found.problems.extend(problems)
    root = f"{workspace.root}/"
    for path in files:
        try:
            found.signatures[path] = signature_of(os.stat(root + path))
        except OSError as error:
            found.folders[path] = UNTRUSTED
            if not isinstance(error, FileNotFoundError):
                found.problems.append(Problem(path, 1, f"skipped: cannot be read: {error.strerror}."))
    for path in dict.fromkeys(links):
        _follow_link(workspace, path, found)


def _walk(workspace: Workspace, top: str, found: Sweep) -> None:
    folders = [top]
    while folders:
        folder = folders.pop()
        found.folders[folder] = folder_state(os.path.join(workspace.root, folder))
        try:
            folders += _list_folder(workspace, folder, found)
        except FileNotFoundError:
            continue
        except OSError as error:
            found.folders[folder] = UNTRUSTED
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
                elif entry.is_dir() and name not in (".git", _TRASH):
                    subfolders.append(prefix + name)
    finally:
        if descriptor is not None:
            os.close(descriptor)
    return subfolders


def _follow_link(workspace: Workspace, path: str, found: Sweep) -> None:
    link = workspace.root / path
    found.links[path] = link_state(str(link))
    if os.path.isdir(link):
        message = "skipped: links to folders are not followed. Use store.include."
        found.problems.append(Problem(path, 1, message, "folder"))
    elif path.lower().endswith(EXTENSIONS):
        target = real_path_inside(workspace.root, link)
        if target and os.path.exists(target) and stat.S_ISREG((status := os.stat(target)).st_mode):
            found.signatures[path] = signature_of(status)
        else:
            found.problems.append(Problem(path, 1, "skipped: the link leads outside the repository, or to no file."))
