"""`Reader`: what one request reads through. It opens each index and the checkout once, when first needed."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from mdmem.index.lineage import Lineage
from mdmem.index.records import Records
from mdmem.index.rows import Rows, docs_by_id, docs_by_path
from mdmem.index.snapshot import Snapshot
from mdmem.index.worktree import open_index
from mdmem.model.memory import Memory
from mdmem.model.remedies import Command, Message
from mdmem.model.results import Hit, Passage
from mdmem.model.sections import NoteSection
from mdmem.reader.hits import HitMaker
from mdmem.reader.references import References
from mdmem.reader.superseded import SupersededSections
from mdmem.reader.texts import FileTexts
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.cache import Cache
    from mdmem.code.checkout import Checkout
    from mdmem.code.code_file import CodeFile
    from mdmem.reader.links import Links

_MOST_PROBLEMS = 3
_PER_SNAPSHOT = ("snapshot", "current", "references", "links", "texts", "superseded", "_ignored", "_hits")
_T = TypeVar("_T")


class Reader:
    """The memories of the work tree, with the code around them. A `doc` is a memory's number in this reader.

    Those who use a `thorough` reader wait for slow work, such as reading git's history. `annotate` adds to each hit
    what a higher layer knows of it. Close a reader after use: that also closes the readers made from it.
    """

    holds_commits = holds_pulls = False

    def __init__(
        self,
        workspace: Workspace,
        *,
        thorough: bool = False,
        annotate: "Callable[[Reader, int, Hit], Hit] | None" = None,
    ) -> None:
        self.workspace, self.thorough, self._annotate = workspace, thorough, annotate
        self._attached: dict[object, Any] = {}
        self.commit: str | None = None
        """The commit whose memories and code are read, if it is not the work tree."""
        self.repo_label = ""
        """The path that a hit of another repository is shown under."""
        self.notices: list[str] = []
        """Warnings that came up while reading."""
        self._open: Callable[[], Snapshot] = partial(open_index, workspace)
        self._checkout_owner: Reader | None = None
        self._withheld: set[str] = set()
        """The notes that are not published, even as the code that another note is about."""
        self._derived: list[Reader] = []
        self._unshared: Reader | None = None
        """For the result of `shared`, the reader that it was made from."""
        self._reads_other_stores = True
        """False for the readers of git's past, of another repository, and of what the team or the public may see."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._derived:
            self._derived.pop().close()
        if "snapshot" in vars(self):
            self.snapshot.close()
        for name in _PER_SNAPSHOT:
            vars(self).pop(name, None)
        self._attached.clear()
        if checkout := vars(self).pop("checkout", None):
            checkout.close()

    def refresh(self) -> None:
        """After a write: take the new files into the index, and read from that."""
        self.close()
        self.snapshot = self._open()

    # Sources

    @cached_property
    def snapshot(self) -> Snapshot:
        return self._open()

    @cached_property
    def checkout(self) -> "Checkout":
        from mdmem.code.checkout import Checkout

        owner, workspace = self._checkout_owner, self.workspace
        if owner:
            return owner.checkout.at(self.commit) if self.commit and self.commit != owner.commit else owner.checkout
        patterns = workspace.config.redact_patterns
        checkout = Checkout(workspace.root, workspace.repo, self.cache, None, workspace.unsaved, patterns)
        checkout.budget.progress = workspace.progress or checkout.budget.progress
        return checkout

    @cached_property
    def cache(self) -> "Cache":
        from mdmem.cache import Cache

        return Cache(self.workspace.index_dir)

    def attached(self, make: Callable[["Reader"], _T]) -> _T:
        """Return the one object that `make` builds on this reader. It is dropped when the reader is refreshed."""
        if make not in self._attached:
            self._attached[make] = make(self)
        attached: _T = self._attached[make]
        return attached

    def with_stores(self) -> "Reader":
        """Return a reader that also has the personal and the linked memories. The repository's keep their numbers.

        From a `shared` reader it has no personal ones. A reader of git's past or of a site gets nothing more.
        """
        return self.attached(Reader._joined)

    def _joined(self) -> "Reader":
        if self._unshared and (joined := self._unshared.with_stores()) is not self._unshared:
            reader = joined.shared()
        elif self._reads_other_stores and not self._checkout_owner and self.workspace.has_outside_stores:
            from mdmem.index.outside import open_joined

            reader = self._derive(lambda: open_joined(self.workspace, self.snapshot, self.notices))
            reader._reads_other_stores = True
        else:
            return self
        reader.notices = self.notices
        return reader

    def pulls(self, *, even_if_none: bool = False) -> "Reader | None":
        """Return a reader of the fetched pull requests. Strangers wrote them, so use it only where a user asks."""
        is_wanted = self._reads_other_stores and (even_if_none or os.path.isdir(self.workspace.pulls_dir))
        return self.attached(Reader._pulls) if is_wanted else None

    def _pulls(self) -> "Reader":
        from mdmem.index.outside import open_pulls

        reader = self._derive(lambda: open_pulls(self.workspace, reader.notices))
        reader.holds_pulls = True
        return reader

    def for_reference(self, reference: str) -> "Reader":
        """Return the reader of pull requests if `reference` names one, such as `pr-123`, and otherwise this one."""
        named = re.search(r"(?i)(?:^|/)(pr-\d+)(?:\.md)?(?:[#:].*)?$", str(reference).strip())
        pulls = self.pulls() if named and self.workspace.repo else None
        if not (named and pulls) or named[1].lower() in self.rows.derived(docs_by_id):
            return self
        return pulls if named[1].lower() in pulls.rows.derived(docs_by_id) else self

    def shared(self) -> "Reader":
        """Return a reader without private and git-ignored memories, so that a verdict is the same on every machine."""

        def view() -> Snapshot:
            snapshot = self.snapshot.without({doc for doc, row in self.rows.items() if not self.is_shared(row.path)})
            snapshot.problems = [each for each in snapshot.problems if self.is_shared(each.path)]
            if not snapshot.rows and any(not row.private for row in self.rows.values()):
                shared.notices.append("git ignores every memory, so none was read. Change .gitignore to share them.")
            return snapshot

        shared = self._derive(view)
        shared._unshared = self
        return shared

    def published(self) -> "Reader":
        """Return a reader for a public site: the shared memories, without sessions and notes that opt out."""
        shared, visible = self.shared(), self.checkout.visible
        rows = shared.rows.items()
        unseen = {doc for doc, row in rows if not row.store and row.path not in visible}
        hidden = unseen | {doc for doc, _ in rows if not shared.memory(doc).is_publishable}
        reader = self._derive(lambda: shared.snapshot.without(hidden))
        reader._withheld = {shared.rows[doc].path for doc in hidden}
        return reader

    def prompts(self) -> "Reader":
        """One document for each thing that a user asked in a session."""
        from mdmem.index.prompts import open_prompts

        return self._derive(lambda: open_prompts(self.workspace, self.snapshot))

    def history(self) -> "Reader":
        """Deleted memories and earlier wordings."""
        from mdmem.index.past import open_history

        return self._derive(lambda: open_history(self.workspace, self.snapshot))

    def branches(self) -> "Reader":
        """What unmerged branches have added or changed."""
        from mdmem.index.past import open_branches

        return self._derive(lambda: open_branches(self.workspace, self.snapshot))

    def at(self, revision: str) -> "Reader":
        """The memories and the code of a commit."""
        from mdmem.index.past import open_revision

        reader = self._derive(partial(open_revision, self.workspace, revision))
        reader.commit = reader.snapshot.catalog.commit
        return reader

    def elsewhere(self, workspace: Workspace) -> "Reader":
        """Another repository's memories."""
        reader = Reader(replace(workspace, cwd=workspace.root), thorough=self.thorough, annotate=self._annotate)
        reader.repo_label, reader._reads_other_stores = self.workspace.relative(workspace.root), False
        self._derived.append(reader)
        return reader

    def _derive(self, open_snapshot: Callable[[], Snapshot]) -> "Reader":
        reader = Reader(self.workspace, thorough=self.thorough, annotate=self._annotate)
        reader.commit, reader.repo_label = self.commit, self.repo_label
        reader._open, reader._checkout_owner, reader._reads_other_stores = open_snapshot, self, False
        self._derived.append(reader)
        return reader

    # Lookup

    @property
    def rows(self) -> Rows:
        """The row of each memory, newest first."""
        return self.snapshot.rows

    @property
    def lineage(self) -> Lineage:
        return self.snapshot.lineage

    @property
    def records(self) -> Records:
        """`doc in reader.records` says whether a note tells of a moment, and gives no guidance."""
        return Records(self.workspace, self.rows)

    @property
    def by_path(self) -> dict[str, int]:
        """The number of each memory by its path, in the order of the paths."""
        return self.rows.derived(docs_by_path)

    @cached_property
    def current(self) -> dict[int, None]:
        """The memories that still claim to be true, in the order of their paths."""
        return dict.fromkeys(filter(self.snapshot.is_current, self.by_path.values()))

    @cached_property
    def references(self) -> References:
        return References(self.workspace, self.snapshot)

    @cached_property
    def links(self) -> "Links":
        from mdmem.reader.links import Links

        return Links(self.snapshot, self.checkout.cache)

    @cached_property
    def superseded(self) -> SupersededSections:
        return SupersededSections(self.workspace, self.snapshot, self.notices)

    @cached_property
    def texts(self) -> FileTexts:
        return FileTexts(self.workspace, self.snapshot)

    def resolve(self, reference: str) -> int:
        """The one memory that an id, the start of one, a citation, a path or a session's id names."""
        return self.references.resolve(reference)

    def locate(self, reference: str) -> tuple[int, NoteSection | None]:
        """Resolve a reference that may end in `#anchor`. Return the memory, and the section if one is named."""
        return self.references.locate(reference)

    def memory(self, doc: int) -> Memory:
        return self.snapshot.memory(doc)

    def is_included(self, doc: int) -> bool:
        """Whether the file is one that mdmem reads and never writes."""
        return self.workspace.is_included(self.rows[doc].path)

    def is_shared(self, path: str) -> bool:
        """Whether teammates get this memory's file: it is not private or personal, and git does not ignore it."""
        workspace = self.workspace
        return not (workspace.is_private(path) or workspace.is_personal(path) or path in self._ignored)

    def quoted_lines(self, source: "CodeFile") -> list[str]:
        """A file's lines as they may be shown: with secrets hidden, and none if it is ignored or not published."""
        return [] if source.path in self._withheld else self.checkout.quoted_lines(source)

    def withholds(self, path: str) -> bool:
        """Whether the file is a note that is not published."""
        return path in self._withheld

    def similar(self, memory: Memory) -> list[int]:
        """The current memories that say nearly what `memory` says, the most alike first."""
        from mdmem.reader.similar import similar_docs

        return similar_docs(self.snapshot, memory)

    # Hits

    def hit(
        self, doc: int, passages: tuple[Passage, ...] = (), section: NoteSection | None = None, **ranking: Any
    ) -> Hit:
        hit = self._hits.make(doc, passages, section, repo=self.repo_label, **ranking)
        return self._annotate(self, doc, hit) if self._annotate else hit

    def review_state(self, doc: int) -> str:
        return self._hits.review_states.of(self.rows[doc])

    def warnings(self, *, problems: bool = True) -> list[str]:
        """What the user must be told: ignored settings, a rebuild, files that were not read whole, and `notices`."""
        listed = [str(problem) for problem in self.snapshot.problems] if problems else []
        if len(listed) > _MOST_PROBLEMS + 1:
            more = f"{len(listed) - _MOST_PROBLEMS} more file problems"
            # `status` knows only the work tree's.
            remedy = "." if self.snapshot.origins else Message("; ", Command("status"), " lists all.")
            listed[_MOST_PROBLEMS:] = [Message(more, remedy)]
        return list(dict.fromkeys([*self.workspace.warnings, *self.snapshot.report.warnings, *listed, *self.notices]))

    @cached_property
    def _ignored(self) -> set[str]:
        from mdmem.git.ignored import ignored_files

        repo = None if self.snapshot.origins else self.workspace.repo
        return ignored_files(repo, self.workspace.shared_folders) if repo else set()

    @cached_property
    def _hits(self) -> HitMaker:
        return HitMaker(self.workspace, self.snapshot, self.superseded, self.notices)
