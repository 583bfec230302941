"""Memories that git tracks but has not put in the work tree: outside a sparse checkout, or in an absent submodule."""

import posixpath
import shlex

from mdmem.cache import Cache, digest
from mdmem.files.signatures import signature_of
from mdmem.files.sweep import is_memory_path
from mdmem.git.repo import Repo
from mdmem.model.errors import ConfigError
from mdmem.model.results import Problem
from mdmem.workspace import Workspace, is_under


def unseen_folders(workspace: Workspace) -> list[Problem]:
    """A problem for each include folder that is not all there. Without the whole store, any answer would mislead."""
    if (repo := workspace.repo) is None:
        return []
    reasons = {
        folder: f"lies in the submodule {path}, which is not checked out. Run `git submodule update --init`."
        for path, inner in repo.submodules().items()
        for folder in (workspace.store, *workspace.include_roots)
        if inner is None and is_under(folder, path)
    }
    for folder in _outside_sparse_checkout(workspace, repo) if repo.is_sparse() else ():
        reasons[folder] = f"is outside this sparse checkout. Run `git sparse-checkout add {shlex.quote(folder)}`."
    if workspace.store in reasons:
        raise ConfigError(f"the store {workspace.store}/ {reasons[workspace.store]}")
    return [Problem(folder, 1, f"skipped: it {reason}", "unseen") for folder, reason in reasons.items()]


def _outside_sparse_checkout(workspace: Workspace, repo: Repo) -> list[str]:
    """Kept between runs, so that a search starts no process."""
    cache, folders = Cache(workspace.index_dir), workspace.shared_folders
    state = [
        signature_of(path.stat())
        for path in (repo.git_dir / "info/sparse-checkout", repo.git_dir / "index")
        if path.exists()
    ]
    signature = digest(state, folders, workspace.excludes)
    if kept := cache.get("outside the sparse checkout", signature):
        return list(kept["folders"])
    from mdmem.git.contents import outside_sparse_checkout

    paths = [path for path in outside_sparse_checkout(repo, folders) if is_memory_path(workspace, path)]
    found = [folder for folder in folders if any(is_under(path, folder) for path in paths)]
    found += sorted(
        {posixpath.dirname(path) or path for path in paths if not any(is_under(path, each) for each in found)}
    )
    cache.put("outside the sparse checkout", signature, {"folders": found})
    return found
