"""The indexes that one query reads: this store's, other repositories', the prompts', and git's past."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from mdmem.index.snapshot import Snapshot
from mdmem.index.worktree import open_index
from mdmem.model.errors import InvalidInputError
from mdmem.model.query import Query
from mdmem.reader.reader import Annotator
from mdmem.workspace import Workspace, open_workspace

_MOST_PROBLEMS = 3


def open_sources(stack: ExitStack, workspace: Workspace, query: Query, *, with_prompts: bool) -> Iterator[Annotator]:
    """This store's own index comes first. `stack` closes them."""
    for each in _workspaces(workspace, query):
        repo = "" if each is workspace else workspace.relative(each.root)
        snapshots = list(_snapshots(stack, each, query, with_prompts))
        commit = snapshots[0].catalog.commit if query.at else None
        yield from (Annotator(each, snapshot, commit, repo) for snapshot in snapshots)


def index_warnings(workspace: Workspace, snapshot: Snapshot) -> list[str]:
    """What a reader of this index must be told: ignored settings, a rebuild, and files that were not read whole."""
    problems = [str(problem) for problem in snapshot.problems]
    if len(problems) > _MOST_PROBLEMS + 1:
        problems[_MOST_PROBLEMS:] = [f"{len(problems) - _MOST_PROBLEMS} more file problems; `mdmem status` lists all."]
    return [*workspace.warnings, *snapshot.report.warnings, *problems]


def _workspaces(workspace: Workspace, query: Query) -> list[Workspace]:
    found = {workspace.config_path: workspace}
    for path in query.repo:
        other = open_workspace((workspace.cwd / path).expanduser(), workspace.progress, workspace.wait)
        if not (other.config_path.exists() or (other.root / other.store).is_dir()):
            raise InvalidInputError(f"--repo {path}: {other.root} has no memories. Name a repository that uses mdmem.")
        found.setdefault(other.config_path, replace(other, cwd=other.root))
    return list(found.values())


def _snapshots(stack: ExitStack, workspace: Workspace, query: Query, with_prompts: bool) -> Iterator[Snapshot]:
    if query.at or query.history or query.branches:
        from mdmem.index import past

        if query.at and (query.history or query.branches):
            raise InvalidInputError("--at answers from one commit. Leave it out to use --history or --branches.")
    present = stack.enter_context(past.open_revision(workspace, query.at) if query.at else open_index(workspace))
    yield present
    if with_prompts:
        from mdmem.index.prompts import open_prompts

        yield stack.enter_context(open_prompts(workspace, present))
    if query.history:
        yield stack.enter_context(past.open_history(workspace, present))
    if query.branches:
        yield stack.enter_context(past.open_branches(workspace, present))
