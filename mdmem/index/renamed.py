"""Where memories' files have moved to. A reference to a file without an `id` names its path, or an id made from it."""

from mdmem.cache import Cache, digest
from mdmem.git.renames import renames_between, uncommitted_path_changes
from mdmem.git.repo import Repo
from mdmem.git.trees import is_ancestor, list_tree
from mdmem.index.catalog import Catalog
from mdmem.model.errors import GitError
from mdmem.workspace import Workspace


def moved_paths(workspace: Workspace, catalog: Catalog, *, in_work_tree: bool) -> dict[str, str]:
    """Each former path with the present one. Git is asked again only after a commit or a change to the memories."""
    repo, commit = workspace.repo, catalog.commit
    if not (repo and commit):
        return {}
    cache, folders = Cache(workspace.index_dir), workspace.shared_folders
    subject = "moved memories" if in_work_tree else "moved memories at a revision"
    state = (commit, [segment.name for segment in catalog.segments], len(catalog.rows))
    kept = cache.get(subject, digest(folders))
    if kept.get("state") != state:
        try:
            start = kept["state"][0] if kept and is_ancestor(repo, kept["state"][0], commit) else None
            committed = [*(kept["committed"] if start else ()), *renames_between(repo, start, commit, folders)]
            pending = _uncommitted(workspace, repo, commit, catalog) if in_work_tree else []
        except GitError:
            # The reference then stays dangling, which `check` reports.
            return {}
        kept = {"state": state, "committed": committed, "pending": pending}
        cache.put(subject, digest(folders), kept)
    moved: dict[str, str] = {}
    for old, new in reversed([*kept["committed"], *kept["pending"]]):
        moved.setdefault(old, moved.get(new, new))
    return moved


def _uncommitted(workspace: Workspace, repo: Repo, commit: str, catalog: Catalog) -> list[tuple[str, str]]:
    """Git pairs the names that are staged. A file that was moved by other means is known by its content."""
    changes = uncommitted_path_changes(repo, commit)
    added = set(changes.added)
    by_blob = {row.blob: row.path for row in catalog.rows.values() if row.path in added}
    blobs = list_tree(repo, commit, workspace.shared_folders) if by_blob else {}
    unstaged = [(path, by_blob[blobs[path]]) for path in changes.deleted if blobs.get(path) in by_blob]
    return [*changes.renamed.items(), *unstaged]
