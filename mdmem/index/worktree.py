"""The index of the files as they are on disk.

When HEAD has moved, git's diff names what the commits touched and renamed. The sweep covers what git cannot see:
untracked, ignored and edited files.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property, partial

from mdmem.files.last_sweep import LastSweep, keep_last_sweep, last_sweep, stop_early_recheck
from mdmem.files.signatures import is_settled, signature_of
from mdmem.files.sweep import all_included, read_memory_file, sweep
from mdmem.git.trees import blob_id
from mdmem.index.catalog import Catalog, Signature
from mdmem.index.document import Row
from mdmem.index.refresh import refresh
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import UNTRUSTED_SIGNATURE, Content, Hints, Source, SourceFile, parsed_content
from mdmem.index.unseen import unseen_folders
from mdmem.model.errors import GitError
from mdmem.model.results import Problem
from mdmem.workspace import Workspace

WORKTREE_INDEX = "worktree"
_WEEK_SECONDS, _WEEKS_OF_WRITING = 7 * 24 * 3600, 2


def open_index(workspace: Workspace, *, rebuild: bool = False) -> Snapshot:
    """The index, brought up to date with the files. Close it after use."""
    source = _WorkTree(workspace)
    snapshot = refresh(workspace, WORKTREE_INDEX, source, rebuild=rebuild)
    stop_early_recheck()
    snapshot.report.warnings += source.warnings
    snapshot.moved_paths = partial(_moved_paths, workspace, snapshot.catalog)
    if workspace.unsaved:
        from mdmem.index.unsaved import take_in_unsaved

        take_in_unsaved(workspace, snapshot)
    return snapshot


def _moved_paths(workspace: Workspace, catalog: Catalog) -> dict[str, str]:
    from mdmem.index.renamed import moved_paths

    return moved_paths(workspace, catalog, in_work_tree=True)


class _WorkTree(Source):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.private = f"{workspace.private}/" if workspace.private else None
        self.warnings: list[str] = []

    def listing(self) -> Mapping[str, Signature]:
        unseen = self._find_commit_and_includes()
        self._sweep = sweep(self.workspace, self._included)
        self._report(unseen, self._sweep.problems)
        return self._sweep.signatures

    def matches(self, catalog: Catalog) -> bool | None:
        root, record = self.workspace.root, last_sweep(self.workspace.index_dir)
        if not record or record.edition != catalog.edition:
            return None
        unseen = self._find_commit_and_includes()
        if self.commit != catalog.commit:
            return False
        if record.subject != self._subject() or not record.has_same_names(root):
            return None
        self._report(unseen, [Problem(*each) for each in record.problems])
        return record.has_same_files(root)

    def note_match(self, catalog: Catalog) -> None:
        signatures, problems, folders, links = self._sweep
        record = LastSweep(catalog.edition, self._subject(), folders, links, [], [tuple(each) for each in problems])
        keep_last_sweep(self.workspace.index_dir, record, signatures)

    def _find_commit_and_includes(self) -> list[Problem]:
        """Find the commit and the included files, and return the folders that are not all there."""
        self.commit = self.workspace.repo.head() if self.workspace.repo else None
        vars(self).pop("_dates_written", None)
        unseen = unseen_folders(self.workspace)
        self._included = all_included(self.workspace)
        return unseen

    def _subject(self) -> object:
        workspace, (files, links, problems) = self.workspace, self._included
        unread = [tuple(each) for each in problems]
        return workspace.store, workspace.private, workspace.excludes, "\0".join(files), links, unread

    def _report(self, unseen: list[Problem], problems: list[Problem]) -> None:
        self.problems = [*unseen, *(each for each in problems if all(each.path != other.path for other in unseen))]

    def read(self, keys: Sequence[str]) -> Iterator[SourceFile]:
        for path in keys:
            try:
                raw, status = read_memory_file(self.workspace, path)
            except FileNotFoundError:
                continue
            except OSError as error:
                yield SourceFile(path, UNTRUSTED_SIGNATURE, "", partial(_unreadable, path, error))
                continue
            signature = signature_of(status) if is_settled(status) else UNTRUSTED_SIGNATURE
            private = self.private is not None and path.startswith(self.private)
            content = partial(parsed_content, path, raw, self.workspace.config.redact_patterns, private=private)
            yield SourceFile(path, signature, blob_id(raw), content)

    def hints(self, catalog: Catalog) -> Hints:
        repo = self.workspace.repo
        if catalog.commit == self.commit:
            return Hints()
        if not (repo and catalog.commit and self.commit):
            return Hints(redate_all=True)
        from mdmem.git.changes import diff_commits

        try:
            diff = diff_commits(repo, catalog.commit, self.commit, self.workspace.shared_folders)
        except GitError:
            # The signatures and blob ids still tell what changed.
            return Hints(redate_all=True)
        return Hints(diff.touched, diff.renames, redate_all=not diff.fast_forward)

    def dates(self, rows: Sequence[Row]) -> Sequence[str]:
        written = self._dates_written if any(not row.private for row in rows) else {}
        return [written[row.path][0] if row.path in written else self._modified(row) for row in rows]

    def upkeep(self, rows: Sequence[Row]) -> Mapping[str, tuple[float, int]]:
        is_needed = any(self.workspace.is_included(row.path) for row in rows)
        return {path: _upkeep(dates) for path, dates in self._dates_written.items()} if is_needed else {}

    @cached_property
    def _dates_written(self) -> dict[str, list[str]]:
        from mdmem.index.dates import dates_written

        if not (self.workspace.repo and self.commit):
            return {}
        try:
            return dates_written(self.workspace, self.workspace.repo, WORKTREE_INDEX, self.commit)
        except GitError as error:
            self.warnings.append(f"files that name no date are dated by their last change, because {error}")
            self.commit = None  # so that git is asked again next time
            return {}

    def _modified(self, row: Row) -> str:
        try:
            seconds = int(os.stat(self.workspace.root / row.path).st_mtime)
            return datetime.fromtimestamp(seconds).astimezone().isoformat()
        except (OSError, ValueError, OverflowError):
            return row.created_text


def _upkeep(dates: list[str]) -> tuple[float, int]:
    """Return when a note was added, and in how many later weeks it was revised.

    Edits in the first weeks are part of writing it, and do not count.
    """
    added, *later = (datetime.fromisoformat(date).timestamp() for date in dates)
    weeks = {int((moment - added) // _WEEK_SECONDS) for moment in later}
    return added, sum(week >= _WEEKS_OF_WRITING for week in weeks)


def _unreadable(path: str, error: OSError) -> Content:
    return [], [Problem(path, 1, f"skipped: cannot be read: {error.strerror}.")]
