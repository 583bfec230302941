"""The change under review: all that the work tree has over the merge base."""

from functools import cached_property

from mdmem.code.paths import covers, is_glob
from mdmem.git.log import touched_since
from mdmem.git.messages import commit_ids
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.review.base import Base
from mdmem.review.evidence import Explainer
from mdmem.workspace import is_under


class Change:
    """The change under review. `origins` maps each memory of `after` to its earlier version in `before`."""

    def __init__(self, base: Base, before: Reader, after: Reader) -> None:
        self.base, self.before, self.after = base, before, after
        self.repo = after.workspace.require_repo("review")
        self.touched = dict.fromkeys(touched_since(self.repo, base.commit, base.head))
        self.origins = _origins(before, after)
        self.explainer = Explainer(after)

    def earlier(self, doc: int) -> Memory | None:
        return self.before.snapshot.document(self.origins[doc]).memory if doc in self.origins else None

    def may_touch(self, pattern: str) -> bool:
        """Git lists no files inside a submodule, so one that is checked out may have changed anywhere."""
        if pattern in self.touched or pattern.rstrip("/") in self._touched_folders:
            return True
        if is_glob(pattern) and any(covers(pattern, path) for path in self.touched):
            return True
        return any(is_under(pattern, path) and (inner or path in self.touched) for path, inner in self._submodules)

    @cached_property
    def commits(self) -> set[str]:
        return set(commit_ids(self.repo, [self.base.head, f"^{self.base.commit}"]))

    @cached_property
    def _touched_folders(self) -> set[str]:
        return {".", *(path[:at] for path in self.touched for at, each in enumerate(path) if each == "/")}

    @cached_property
    def _submodules(self) -> list[tuple[str, bool]]:
        return [(path, inner is not None) for path, inner in self.repo.submodules().items()]


def _origins(before: Reader, after: Reader) -> dict[int, int]:
    """Find each memory's earlier version: by path or, for a renamed file, by id or by content."""
    origins = {doc: before.by_path[path] for path, doc in after.by_path.items() if path in before.by_path}
    gone = [doc for path, doc in before.by_path.items() if path not in after.by_path]
    by_id = {before.rows[doc].id: doc for doc in gone}
    by_blob = {before.rows[doc].blob: doc for doc in gone}
    for doc, row in after.rows.items():
        if doc not in origins and (origin := by_id.get(row.id, by_blob.get(row.blob))) is not None:
            origins[doc] = origin
    return origins
