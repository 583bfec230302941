"""A reader whose documents are the commits of a history."""

from functools import partial
from typing import Any

from mdmem.git.trees import is_ancestor
from mdmem.index.commits import is_treeless, open_commits
from mdmem.model.memory import Memory, TieStatus
from mdmem.model.query import COMMIT_TYPE
from mdmem.model.remedies import Argument
from mdmem.model.results import Hit, Passage
from mdmem.model.sections import NoteSection
from mdmem.reader.passages import opening_passage
from mdmem.reader.reader import Reader

SHALLOW_WARNING = "this clone is shallow, so older commits were not read. `git fetch --unshallow` gets them."


class CommitReader(Reader):
    """A commit records what happened, and so has no alerts. It is closed with `owner`."""

    holds_commits = True

    def __init__(self, owner: Reader, most_new: int | None = None) -> None:
        super().__init__(owner.workspace)
        self.repo = self.workspace.require_repo(Argument("type", COMMIT_TYPE))
        self.commit, self.repo_label, self._checkout_owner = owner.commit, owner.repo_label, owner
        self.tip = owner.commit or self.repo.head()
        self._open = partial(open_commits, self.workspace, self.repo, self.tip, most_new)
        owner._derived.append(self)

    def hit(
        self, doc: int, passages: tuple[Passage, ...] = (), section: NoteSection | None = None, **ranking: Any
    ) -> Hit:
        revert = self._revert_of(doc)
        return commit_hit(self, self.memory(doc), "" if revert is None else self.rows[revert].id, passages, **ranking)

    def warnings(self, *, problems: bool = True) -> list[str]:
        found = [*super().warnings(), *([SHALLOW_WARNING] if self.repo.is_shallow() else [])]
        if self.repo.is_partial() and is_treeless(self.repo, self.tip):
            found.append(f"this clone lacks the paths that commits changed. {self.repo.fetch_advice()}")
        return found

    def _revert_of(self, doc: int) -> int | None:
        """A revert that was itself reverted does not count."""
        return next((each for each in self.lineage.successors.get(doc, ()) if self._revert_of(each) is None), None)


def commit_hit(reader: Reader, memory: Memory, revert: str, passages: tuple[Passage, ...] = (), **ranking: Any) -> Hit:
    return Hit(
        memory=memory,
        passages=passages or (opening_passage(memory),),
        review=_review_state(reader, memory.id),
        ties=tuple(TieStatus(tie, "not checked") for tie in memory.files),
        superseded=bool(revert),
        succeeded_by=(revert,) if revert else (),
        project=reader.workspace.project,
        repo=reader.repo_label,
        commit=memory.id,
        **ranking,
    )


def _review_state(reader: Reader, commit: str) -> str:
    repo, default = reader.workspace.repo, reader.workspace.default_branch()
    if not (repo and default):
        return "branch"
    is_listed = isinstance(reader, CommitReader) and reader.tip == default[1]
    return "merged" if is_listed or is_ancestor(repo, commit, default[1]) else "branch"
