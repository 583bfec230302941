"""Indexes of what git holds: the memories at a commit, their earlier versions, and those on other branches."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mdmem.files.sweep import is_memory_path
from mdmem.git.filters import Filters
from mdmem.git.history import Version, date_of, unmerged_branches, versions
from mdmem.git.trees import blob_sizes, list_tree, read_blobs, tree_entries
from mdmem.index.catalog import Catalog, Signature, Signatures
from mdmem.index.dates import dates_written
from mdmem.index.document import Row
from mdmem.index.moves import former_stores, store_at
from mdmem.index.refresh import refresh
from mdmem.index.renamed import moved_paths
from mdmem.index.rows import Rows
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import Hints, Source, SourceFile, parsed_content
from mdmem.index.worktree import WORKTREE_INDEX
from mdmem.model.errors import InvalidInputError
from mdmem.model.ids import derived_id
from mdmem.model.memory import MAX_MEMORY_BYTES
from mdmem.model.remedies import Argument
from mdmem.model.results import Problem
from mdmem.workspace import Workspace, is_under

_REVISION_INDEX = "revision"


class _File(NamedTuple):
    path: str
    blob: str
    commit: str
    origin: str = ""
    authored: str = ""


def open_revision(workspace: Workspace, revision: str) -> Snapshot:
    repo = workspace.require_repo(Argument("at"))
    commit = repo.commit_of(revision)
    if commit is None:
        remedy = "This clone is shallow: fetch it first." if repo.is_shallow() else "Name a tag, a branch or a commit."
        raise InvalidInputError(f"unknown revision {revision!r}. {remedy}")
    workspace = replace(workspace, store=store_at(workspace, commit))
    tree = tree_entries(repo, commit, workspace.shared_folders)
    files = (_File(path, entry.id, commit) for path, entry in tree.items() if entry.is_regular)
    snapshot = _open(workspace, _REVISION_INDEX, files, commit)
    snapshot.moved_paths = partial(moved_paths, workspace, snapshot.catalog, in_work_tree=False)
    message = f"skipped at {commit[:12]}: this submodule's commit is not here. `git submodule update --init` gets it."
    snapshot.problems += [Problem(path, 1, message, "unseen") for path, entry in tree.items() if entry.is_submodule]
    return snapshot


def open_history(workspace: Workspace, present: Snapshot) -> Snapshot:
    """Each version that HEAD's history has and the work tree has not."""
    repo = workspace.require_repo(Argument("history"))
    head, paths = repo.head(), {row.path for row in present.rows.values()}
    former = former_stores(workspace, head) if head else []
    workspace = replace(workspace, includes=(*workspace.includes, *former))
    readmes = {f"{folder}/README.md" for folder in former}
    found = (
        [each for each in versions(repo, [head], workspace.shared_folders) if each.path not in readmes] if head else []
    )
    for version in reversed(found):
        if version.path in paths:
            paths.add(version.old_path)
    files = (_version(each, "earlier wording" if each.path in paths else "deleted") for each in found)
    snapshot = _open(workspace, "history", _absent_from(present, files))
    ids = {row.id for row in present.rows.values()}
    for row in snapshot.rows.values():
        # Git takes any two short memories for one renamed file. An id of their own knows better.
        if row.id != derived_id(row.path):
            snapshot.origins[row.key] = snapshot.origins[row.key][0], "earlier wording" if row.id in ids else "deleted"
    snapshot.report.warnings += submodule_warnings(workspace)
    if repo.is_shallow():
        snapshot.report.warnings.append("this clone is shallow, so older history was not searched.")
    return snapshot


def open_branches(workspace: Workspace, present: Snapshot) -> Snapshot:
    """What unmerged branches have added or changed, as it stands at their tips."""
    repo, files = workspace.require_repo(Argument("branches")), []
    head = repo.head()
    for branch, tip in (unmerged_branches(repo, head) if head else {}).items():
        if changed := list(versions(repo, [tip, f"^{head}"], workspace.shared_folders)):
            tree = list_tree(repo, tip, workspace.shared_folders)
            files += [_version(each, f"branch {branch}") for each in changed if tree.get(each.path) == each.blob]
    return _open(workspace, "branches", _absent_from(present, files))


def submodule_warnings(workspace: Workspace) -> list[str]:
    """A submodule's commits are not this repository's, so its history is not read."""
    return [
        f"the history of the submodule {path} is not read. Run mdmem inside it."
        for path in (workspace.repo.submodules() if workspace.repo else ())
        if any(is_under(folder, path) for folder in (workspace.store, *workspace.include_roots))
    ]


def _version(version: Version, origin: str) -> _File:
    return _File(version.path, version.blob, version.commit, origin, version.authored)


def _absent_from(present: Snapshot, files: Iterable[_File]) -> Iterator[_File]:
    seen = {row.blob for row in present.rows.values()}
    for file in files:
        if file.blob not in seen:
            seen.add(file.blob)
            yield file


def _open(workspace: Workspace, name: str, files: Iterable[_File], commit: str | None = None) -> Snapshot:
    by_key = {f"{file.blob} {file.path}": file for file in files if is_memory_path(workspace, file.path)}
    snapshot = refresh(workspace, name, _Blobs(workspace, by_key, commit))
    snapshot.origins = {key: (file.commit, file.origin) for key, file in by_key.items()}
    return snapshot


class _Blobs(Source):
    def __init__(self, workspace: Workspace, files: dict[str, _File], commit: str | None) -> None:
        self.workspace, self.repo, self.commit = workspace, workspace.require_repo("history"), commit
        sizes = blob_sizes(self.repo, [file.blob for file in files.values()])
        self.files = {key: file for key, file in files.items() if 0 <= sizes.get(file.blob, -1) <= MAX_MEMORY_BYTES}
        unfetched = f"this clone has not fetched all files. {self.repo.fetch_advice()}"
        self.problems = [
            Problem(file.path, 1, f"skipped at {file.commit[:12]}: larger than 1 MiB.")
            if file.blob in sizes
            else Problem(file.path, 1, f"skipped at {file.commit[:12]}: {unfetched}", "unseen")
            for key, file in files.items()
            if key not in self.files
        ]

    def listing(self) -> Mapping[str, Signature]:
        return {key: file.blob for key, file in self.files.items()}

    def read(self, keys: Sequence[str]) -> Iterator[SourceFile]:
        filters = Filters(self.repo)
        for key, stored in zip(keys, read_blobs(self.repo, [self.files[key].blob for key in keys]), strict=True):
            file = self.files[key]
            raw = filters.text_of(file.path, file.blob, stored, MAX_MEMORY_BYTES) or stored
            content = partial(parsed_content, file.path, raw, self.workspace.config.redact_patterns)
            yield SourceFile(key, file.blob, file.blob, content)

    def head_start(self, folder: Path) -> Catalog:
        """A commit has most of the work tree's memories, so its index starts as a copy of that one."""
        if self.commit is None:
            return Catalog.empty()
        present = Catalog.load(origin := self.workspace.index_dir / WORKTREE_INDEX)
        rows = {doc: row._replace(key=f"{row.blob} {row.path}") for doc, row in present.rows.items()}
        rows = {doc: row for doc, row in rows.items() if row.key in self.files}
        for segment in present.segments:
            shutil.copytree(origin / segment.name, folder / segment.name, dirs_exist_ok=True)
        problems = {row.key: present.problems.get(row.path, []) for row in rows.values()}
        signatures = Signatures.of({row.key: row.blob for row in rows.values()})
        return Catalog(present.segments, Rows.of(rows), signatures, problems, None)

    def hints(self, catalog: Catalog) -> Hints:
        return Hints(redate_all=True)

    def dates(self, rows: Sequence[Row]) -> Sequence[str]:
        written = dates_written(self.workspace, self.repo, _REVISION_INDEX, self.commit) if self.commit else {}
        dates = [written[row.path][0] if row.path in written else self.files[row.key].authored for row in rows]
        # The log does not tell when a submodule's file was added, but it was there by this commit.
        latest = date_of(self.repo, self.commit) if self.commit and not all(dates) else ""
        return [date or latest or row.created_text for date, row in zip(dates, rows, strict=True)]
