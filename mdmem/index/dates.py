"""When the memories' files were written. A walk of a long history takes seconds, so the last one is kept."""

from contextlib import suppress

from mdmem.cache import Cache, digest
from mdmem.git.edits import commit_graph, is_line_from, shallow_commits
from mdmem.git.history import ContentDates, content_dates
from mdmem.git.repo import Repo
from mdmem.model.errors import GitError
from mdmem.workspace import Workspace


def dates_written(workspace: Workspace, repo: Repo, index: str, commit: str) -> dict[str, list[str]]:
    """Return, for each path, the dates on which it got each of its contents, oldest first, through renames.

    Each `index` keeps its own walk, since the work tree and the base of a review move on from different commits.
    """
    cache, folders = Cache(workspace.index_dir), workspace.shared_folders
    subject, signature = f"dates for the {index} index", digest(folders, shallow_commits(repo))
    kept = cache.get(subject, signature)
    dates: ContentDates = kept.get("dates", {})
    if kept.get("commit") != commit:
        if kept and _only_adds_commits(repo, kept["commit"], commit):
            dates = content_dates(repo, [commit, f"^{kept['commit']}"], folders, dates)
        else:
            dates = content_dates(repo, [commit], folders, {})
        cache.put(subject, signature, {"commit": commit, "dates": dates})
    return {path: list(by_blob.values()) for path, by_blob in dates.items()}


def _only_adds_commits(repo: Repo, old: str, new: str) -> bool:
    """A merge may put its commits before known ones, and a clean-up may have removed `old`."""
    with suppress(GitError):
        return is_line_from(old, list(commit_graph(repo, [new, f"^{old}"], None)))
    return False
