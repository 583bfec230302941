"""The memories that a teammate would see, with the code around them: in the work tree, or at a commit."""

from collections.abc import Iterable
from functools import cached_property

from mdmem.files.header import canonical_key, entries, find_header, split_lines
from mdmem.files.sweep import read_memory_file
from mdmem.git.trees import read_blobs, tracked_files_named
from mdmem.index.document import Row
from mdmem.index.lineage import Lineage
from mdmem.index.snapshot import Snapshot
from mdmem.model.memory import TieStatus
from mdmem.model.query import SESSION_TYPES
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.ties.checkout import Checkout
from mdmem.ties.code_file import pins_code
from mdmem.ties.states import tie_states
from mdmem.workspace import Workspace

_RETIRED = ("archived", "rejected", "deprecated")


class Shared:
    """Private memories are left out, so that the verdict is the same on every machine."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot, commit: str | None = None) -> None:
        self.workspace, self.snapshot, self.commit = workspace, snapshot, commit
        self.checkout = Checkout(workspace.root, workspace.repo, workspace.index_dir, commit)
        self.rows = dict(sorted(((d, row) for d, row in snapshot.rows.items() if not row.private), key=_by_path))
        self.docs = {row.path: doc for doc, row in self.rows.items()}
        self.lineage = Lineage(self.rows)

    @cached_property
    def standing(self) -> dict[int, None]:
        """The memories that still claim to be true, in order. The others are a history of the past."""
        return dict.fromkeys(
            doc
            for doc, row in self.rows.items()
            if row.type not in SESSION_TYPES and row.status not in _RETIRED and not self.lineage.is_superseded(doc)
        )

    def absence(self) -> list[str]:
        """A job that runs in the wrong folder finds nothing wrong, and would pass for ever."""
        workspace, repo = self.workspace, self.workspace.repo
        if self.rows or (workspace.root / workspace.store).is_dir():
            return []
        here = workspace.relative(workspace.config_path)
        others = (
            [path for path in tracked_files_named(repo, workspace.config_path.name) if path != here] if repo else []
        )
        remedy = f"Run this in the folder of {others[0]}, or name it with -C." if others else "`mdmem init` makes one."
        return [f"there is no store at {workspace.store}/. {remedy}"]

    def is_included(self, doc: int) -> bool:
        return self.workspace.is_included(self.rows[doc].path)

    def ties(self, docs: Iterable[int]) -> dict[int, list[TieStatus]]:
        """In an included file, a plain `files` key may mean something else."""
        ties = {
            doc: [tie for tie in self.snapshot.memory(doc).files if pins_code(tie) or not self.is_included(doc)]
            for doc in docs
            if self.rows[doc].files
        }
        statuses = iter(tie_states(self.checkout, [tie for each in ties.values() for tie in each]))
        return {doc: [next(statuses) for _ in each] for doc, each in ties.items()}

    def text(self, doc: int) -> str:
        row, repo = self.rows[doc], self.workspace.repo
        if self.commit and repo:
            raw = next(read_blobs(repo, [row.blob]))
        else:
            try:
                raw, _ = read_memory_file(self.workspace, row.path)
            except FileNotFoundError:
                return ""
        return with_line_feeds(decode(raw).text)

    def line_of(self, doc: int, key: str, *values: str | None) -> int:
        """The line under a frontmatter key that has the first of `values` to be there; else the key's own."""
        lines = split_lines(self.text(doc))
        header = find_header(lines)
        entry = (
            next((each for each in entries(lines, header) if canonical_key(each.key) == key), None) if header else None
        )
        searched = range(entry.start, entry.end) if entry else range(len(lines))
        found = (index for value in values if value for index in searched if value in lines[index])
        return next(found, entry.start if entry else 0) + 1


def _by_path(item: tuple[int, Row]) -> str:
    return item[1].path
