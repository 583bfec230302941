"""Where the store was in earlier commits, according to their settings."""

import posixpath
import tomllib
from collections.abc import Iterator, Sequence

from mdmem.config import MAX_CONFIG_BYTES, Config
from mdmem.git.history import versions
from mdmem.git.repo import Repo
from mdmem.git.trees import list_tree, read_small_blobs, real_path_at
from mdmem.text.encoding import decode
from mdmem.workspace import Workspace


def store_at(workspace: Workspace, commit: str) -> str:
    """The present store, if that commit has no readable settings."""
    repo, settings = workspace.require_repo("history"), workspace.relative(workspace.config_path)
    named = next(_stores(repo, settings, list(list_tree(repo, commit, [settings]).values())), workspace.store)
    return real_path_at(repo, commit, named)


def former_stores(workspace: Workspace, commit: str) -> list[str]:
    repo, settings = workspace.require_repo("history"), workspace.relative(workspace.config_path)
    blobs = [version.blob for version in versions(repo, [commit], [settings])]
    return sorted(set(_stores(repo, settings, blobs)) - {workspace.store})


def _stores(repo: Repo, settings: str, blobs: Sequence[str]) -> Iterator[str]:
    for raw in read_small_blobs(repo, blobs, MAX_CONFIG_BYTES).values():
        try:
            named = tomllib.loads(decode(raw).text).get("store", {}).get("path", Config().store_path)
            folder = posixpath.normpath(posixpath.join(posixpath.dirname(settings), named.replace("\\", "/")))
        except (ValueError, RecursionError, AttributeError):
            continue
        if folder.split("/")[0] not in ("", "..") and "\0" not in folder:
            yield folder
