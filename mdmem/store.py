"""`Store`, the public API. Each method imports its capability when it is called, so a search pays for no other."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from mdmem.model.alerts import checked_severity
from mdmem.model.query import Query
from mdmem.model.results import Hit, IndexReport, Results
from mdmem.workspace import Progress, Workspace, open_workspace

if TYPE_CHECKING:
    from datetime import datetime

    from mdmem.audit.report import Audit
    from mdmem.checks.findings import CheckReport
    from mdmem.checks.repairs import Repair
    from mdmem.files.discovery import FoundNotes
    from mdmem.linking.links import Announce, LinkReport
    from mdmem.model.drafts import Changes, Draft, Written
    from mdmem.model.keywords import ChangeFields, DraftFields, QueryFields
    from mdmem.model.memory import Memory, Tie
    from mdmem.model.rule_matches import RuleMatch, RuleMatches
    from mdmem.reader.reader import Reader
    from mdmem.recall.activity import Activity
    from mdmem.recall.annotations import AnnotatedFile
    from mdmem.recall.briefing import Briefing
    from mdmem.recall.code_map import CodeDetails, CodeMap
    from mdmem.recall.connections import Connections
    from mdmem.recall.details import Details
    from mdmem.recall.overview import Overview
    from mdmem.recall.status import Status
    from mdmem.recall.summary import Summary
    from mdmem.recall.timeline import Timeline
    from mdmem.review.log import Log
    from mdmem.review.memory_history import LogEntry
    from mdmem.review.report import Review
    from mdmem.review.triage import Queue
    from mdmem.search.facets import Browsed
    from mdmem.sessions.paging import SessionPage
    from mdmem.sessions.reports import ImportReport, SyncReport
    from mdmem.ties.diffs import CodeDiff
    from mdmem.why.report import Why
    from mdmem.writing.batches import Batch
    from mdmem.writing.dismissing import Dismissed
    from mdmem.writing.initialising import Initialised
    from mdmem.writing.undoing import UndoList, Undone

DEFAULT_BUDGET = 1500
DEFAULT_WHY_LIMIT = 10
DEFAULT_AUDIT_LIMIT = 20

_Path = str | os.PathLike[str]


class Store:
    """The memories of one repository.

    Every call sees the checkout as it is then. The index and the model stay in memory between calls, and threads may
    share a store. A `reference` is an id, a unique start of one, a path, or a `mdmem://` citation.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._opened = workspace

    @classmethod
    def open(cls, path: _Path = ".", *, progress: Progress | None = None, wait: bool = True) -> Self:
        """The store of the repository, or plain folder, around `path`.

        progress: called during long work with a label, the steps done and the steps in all.
        wait: if false, a read raises `BusyError` rather than wait for a large update of the index.
        """
        return cls(open_workspace(Path(path), progress, wait))

    @property
    def root(self) -> Path:
        """The folder that memories' paths are relative to."""
        return self._opened.root

    @property
    def project(self) -> str:
        """The name in the settings, or else the repository's."""
        return self._workspace().project

    # Finding

    def search(self, query: str | Query = "", **options: Unpack[QueryFields]) -> Results:
        """The most relevant memories first.

        query: words and operators, or a whole `Query`. Without words, the newest memories come first.
        options: filters, order and paging, as `QueryFields` describes them.
        """
        from mdmem.search.find import search

        asked = Query.of(query, dict(options))
        with self._all_stores(thorough=asked.stale) as reader:
            if not asked.file:
                return search(reader, asked, with_pulls=True)
            from mdmem.sessions.reasons import search_by_file

            return search_by_file(reader, asked)

    def fallback_commits(self, results: Results, query: str | Query, **options: Unpack[QueryFields]) -> Results:
        """The few commits to offer beside `results`, which `search` gave for `query` and `options`.

        There are none unless the results are empty or weak. This never waits for a long history to be indexed.
        """
        from mdmem.search.find import fallback_commits

        with self._reader() as reader:
            return fallback_commits(reader, Query.of(query, dict(options)), results)

    def deep(self, query: str | Query = "", **options: Unpack[QueryFields]) -> Results:
        """Everything that matches, archived, superseded and sessions too, ranked by points. Arguments as `search`."""
        from mdmem.search.find import deep

        asked = Query.of(query, dict(options))
        with self._all_stores(thorough=asked.stale) as reader:
            return deep(reader, asked)

    def list(self, **options: Unpack[QueryFields]) -> Results:
        """The memories that pass the filters, newest first. `options` are those of `search`."""
        return self.search("", **options)

    def show(self, *references: str) -> Results:
        """These memories, whatever their state, in the order given. A reference may also name a commit."""
        from mdmem.reader.named import hits_named

        with self._all_stores() as reader:
            return hits_named(reader, references)

    def get(self, reference: str) -> Hit:
        """One memory, with its review state, the state of its ties, and its alerts."""
        return self.show(reference).hits[0]

    def details(self, *references: str, page: int | None = None) -> Details:
        """All that the `show` command prints: each memory with the diffs of its changed code.

        page: the page of a session, from 1. A session is always given a page at a time.
        """
        from mdmem.recall.details import details

        with self._all_stores(thorough=True) as reader:
            return details(reader, references, page)

    def code_diffs(self, reference: str) -> tuple[CodeDiff, ...]:
        """For each changed or missing symbol and span, how the code differs from when it was last stamped."""
        from mdmem.alerts.engine import alerts_of
        from mdmem.ties.diffs import code_diffs

        with self._all_stores(thorough=True) as reader:
            return code_diffs(reader.checkout, alerts_of(reader).ties(reader.locate(reference)[0]))

    def page(self, reference: str, number: int = 1) -> SessionPage:
        """Page `number` of a session. `reference` may also be the session's id, or the start of it."""
        from mdmem.sessions.paging import page

        with self._reader() as reader:
            return page(reader, reference, number)

    def why(self, target: _Path, *, limit: int = DEFAULT_WHY_LIMIT) -> Why:
        """The memories about a piece of code, the commits that shaped it, and the sessions that changed its file.

        target: `PATH`, `PATH:LINE`, `PATH:FIRST-LAST` or `PATH#SYMBOL`. Lines count as in the file on disk.
        limit: the most memories, the most commits and the most sessions.
        """
        from mdmem.why.answer import why

        with self._all_stores() as reader:
            return why(reader, str(target), limit)

    # Recalling

    def context(
        self, *, budget: int = DEFAULT_BUDGET, file: str | Sequence[str] = (), domain: str = "", agent: str = ""
    ) -> Briefing:
        """A briefing for a cold start.

        budget: the most tokens that it may take.
        file: the files to brief on, in place of those that this branch changes.
        domain: only this domain and everything under it.
        agent: who reads it, such as `claude` or `cursor`. The rules that this agent loads by itself are left out.
        """
        from mdmem.recall.briefing import brief

        with self._all_stores() as reader:
            return brief(reader, budget, _paths(file), domain, agent)

    def timeline(
        self,
        anchor: str = "",
        *,
        before: int | None = None,
        after: int | None = None,
        query: str = "",
        pick: bool = False,
        file: str = "",
        all: bool = False,
    ) -> Timeline:
        """Memories, commits, sessions and prompts in order of time.

        anchor: the memory, session, commit or time to look around. Without one, the latest events are given.
        before, after: how many events on each side.
        query: anchor on the best match of these words. With `pick`, list the matches instead.
        file: only the story of this file or folder.
        all: archived memories too.
        """
        from mdmem.recall.timeline import Request, timeline

        with self._reader() as reader:
            return timeline(reader, Request(anchor, before, after, query, pick, str(file), all))

    def summary(self, period: str = "this week") -> Summary:
        """Counts of what was recorded and committed in `period`, which is named as for the `when` filter."""
        from mdmem.recall.summary import summarise

        with self._reader() as reader:
            return summarise(reader, period)

    def recall_files(self, file: str | Sequence[str], *, agent: str = "") -> Results:
        """The few current memories that someone who opens `file`, one path or several, should know.

        agent: as for `context`.
        """
        from mdmem.recall.reminders import for_files

        with self._all_stores() as reader:
            return for_files(reader, _paths(file), agent)

    def recall_prompt(self, prompt: str, *, agent: str = "") -> Results:
        """At most three current memories that match `prompt` strongly.

        agent: as for `context`.
        """
        from mdmem.recall.reminders import for_prompt

        with self._all_stores() as reader:
            return for_prompt(reader, prompt, agent)

    # Browsing

    def reading(
        self, *, published: bool = False, linked: bool = False, thorough: bool = False
    ) -> AbstractContextManager[Store]:
        """For a `with` block of many reads in one thread: a store that looks at the files once, and answers from that.

        published: leave out what must not go on a public site: private and personal memories, sessions, and what
            git ignores.
        linked: with `published`, keep the memories of linked stores.
        thorough: wait for git's history, so that no alert is pending.
        """
        return _held(self, published, linked, thorough)

    def browse(self, query: str | Query = "", **options: Unpack[QueryFields]) -> Browsed:
        """What `search` gives, with counts of all the matches by type, tag, folder, status, day and alert."""
        from mdmem.search.facets import browse

        with self._all_stores() as reader:
            return browse(reader, Query.of(query, dict(options)))

    def connections(self, reference: str) -> Connections:
        """The links to a memory, its chain of reversals, and its tied code as it is now."""
        from mdmem.recall.connections import connections

        with self._all_stores() as reader:
            return connections(reader, reference)

    def marks(self, reference: str) -> tuple[str, ...]:
        """The words to show beside any link to a memory, such as `superseded`, `proposed` and `private`."""
        from mdmem.recall.connections import marks

        with self._all_stores() as reader:
            return marks(reader, reference)

    def resolve_link(self, target: str, *, source: str = "", wiki: bool = False) -> Memory | str | None:
        """The memory that a link leads to, or else the path of the file or folder. None if it leads to neither.

        target: a relative link or a citation or, with `wiki`, what stands between the double brackets.
        source: the path of the file that has the link.
        """
        from mdmem.recall.connections import resolve_link

        with self._all_stores() as reader:
            return resolve_link(reader, source, target, wiki)

    def annotate(self, path: str, *, text: str | None = None) -> AnnotatedFile:
        """A file's lines and its current memories, each at the symbol or the lines that it is about.

        path: from the top of the repository.
        text: what an editor holds, in place of what is saved.
        """
        from mdmem.recall.annotations import annotate

        with self._all_stores() as reader:
            return annotate(reader, path, text)

    def code_map(self, folder: str = "") -> CodeMap:
        """A folder's entries with their memories, alerts and commits, and its often-changed files that have no memory.

        folder: from the top of the repository.
        """
        from mdmem.recall.code_map import code_map

        with self._reader() as reader:
            return code_map(reader, folder)

    def code_details(self, path: str = "", *, limit: int | None = None, offset: int = 0) -> CodeDetails:
        """The memories and the commits behind the counts that `code_map` gives for a file or a folder.

        path: from the top of the repository.
        limit, offset: one page of each list.
        """
        from mdmem.recall.code_map import code_details

        with self._reader() as reader:
            return code_details(reader, path, limit, offset)

    def read_file(self, path: str) -> bytes:
        """A file of up to 10 MiB, with its secrets hidden. Refuses one that git ignores, or outside the work tree."""
        from mdmem.recall.annotations import redacted_content

        with self._reader() as reader:
            return redacted_content(reader, path)

    def activity(self, *, limit: int = 10) -> Activity:
        """The memories' files that are not committed, and the last `limit` memories that commits added or changed."""
        from mdmem.recall.activity import activity

        with self._reader() as reader:
            return activity(reader, limit)

    # Writing

    def init(
        self, *, project: str = "", include: Sequence[str] = (), exclude: Sequence[str] = (), adopt: bool = False
    ) -> Initialised:
        """Create the settings file, the store's folder and its README, where they are missing.

        project: the project's name, if not the repository's.
        include: folders, files or globs of existing notes to search too.
        exclude: globs of files to leave out.
        adopt: also include all that `find_notes` finds.
        """
        from mdmem.writing.initialising import init

        return init(self._workspace(), project, include, exclude, adopt=adopt)

    def find_notes(self) -> tuple[FoundNotes, ...]:
        """The decision records, agents' rules and notes, vaults and docs that are not searched yet."""
        from mdmem.files.discovery import find_notes

        return find_notes(self._workspace())

    def overview(self) -> Overview:
        """How many memories and commits there are, how many memories name code that is gone, and commands to try."""
        from mdmem.recall.overview import overview

        with self._reader() as reader:
            return overview(reader)

    def add(self, title: str | Draft, body: str | None = None, **values: Unpack[DraftFields]) -> Written:
        """Write a new memory.

        title: the fact in one line, or a whole `Draft`.
        body: its text, in markdown. If it starts with a memory's frontmatter, those keys are applied.
        values: its other fields, as `DraftFields` describes them. With `supersedes`, the type, tags, domain and ties
            that are not given are inherited.
        """
        from mdmem.model.drafts import Draft, filled
        from mdmem.writing.adding import add

        draft = title if isinstance(title, Draft) else Draft(title)
        given = [name for name, value in values.items() if value is not None]
        with self._all_stores() as reader:
            return add(reader, filled(draft, {"body": body, **values}), given)

    def propose_ties(self, reference: str, *, since: str = "", began: datetime | None = None) -> tuple[Tie, ...]:
        """For a memory that is tied to no symbol: up to three changed symbols that it may be about.

        since: the commit at which the work began. Without one, only uncommitted changes count.
        began: the time at which it began. If a changed file was written after that, older changes do not count.
        """
        from mdmem.recall.proposed_ties import proposed_ties

        with self._reader() as reader:
            return proposed_ties(reader, reference, since, began)

    def edit(self, reference: str, changes: Changes | None = None, **values: Unpack[ChangeFields]) -> Written:
        """Change only the lines that must change.

        changes, values: the edit, as a `Changes` or as the keywords that `ChangeFields` describes.
        """
        from mdmem.model.drafts import Changes, filled
        from mdmem.writing.editing import edit

        with self._all_stores() as reader:
            return edit(reader, reference, filled(changes or Changes(), values))

    def archive(self, reference: str) -> Written:
        """Hide a memory from searches, and keep its file."""
        from mdmem.writing.editing import set_archived

        with self._all_stores() as reader:
            return set_archived(reader, reference, True)

    def edit_each(
        self, references: Sequence[str], changes: Changes | None = None, **values: Unpack[ChangeFields]
    ) -> Batch:
        """The same `edit` to several memories. One that is refused does not stop the rest, as with `confirm`."""
        from mdmem.model.drafts import Changes, filled
        from mdmem.writing.batches import edit_each

        with self._all_stores() as reader:
            return edit_each(reader, references, filled(changes or Changes(), values))

    def archive_each(self, references: Sequence[str]) -> Batch:
        """`archive` several memories. One that is refused does not stop the rest, as with `confirm`."""
        from mdmem.writing.batches import archive_each

        with self._all_stores() as reader:
            return archive_each(reader, references)

    def restore(self, reference: str) -> Written:
        """Undo `archive`."""
        from mdmem.writing.editing import set_archived

        with self._all_stores() as reader:
            return set_archived(reader, reference, False)

    def remove(self, reference: str) -> Written:
        """Delete a memory's file."""
        from mdmem.writing.editing import remove

        with self._all_stores() as reader:
            return remove(reader, reference)

    def promote(self, reference: str) -> Written:
        """Move a private or personal memory into the repository, or draft one from a commit or a pull request."""
        from mdmem.why.drafting import promote_named

        with self._all_stores() as reader:
            return promote_named(reader, reference)

    def read_source(self, reference: str, *, repairing: bool = False) -> str:
        """The whole text of a memory's file, for an editor.

        repairing: also give a file that has broken frontmatter or a merge conflict.
        """
        from mdmem.writing.editing import read_source

        with self._all_stores() as reader:
            return read_source(reader, reference, repairing=repairing)

    def rewrite(self, reference: str, text: str, *, was: str, repairing: bool = False) -> Written:
        """Save `text`, which an editor made of `was`, the result of `read_source`. Refuses if the file has changed.

        repairing: as for `read_source`. The new text must not be broken.
        """
        from mdmem.writing.editing import rewrite

        with self._all_stores() as reader:
            return rewrite(reader, reference, text, was, repairing=repairing)

    def confirm(self, *references: str, agent: str = "") -> Batch:
        """Say that these memories still hold: stamp their ties with the code as it is now.

        If one is refused, the rest are still written, and the `InvalidInputError` has them as its `batch`.

        agent: the agent that says so, if it is not a person. `review` tells reviewers.
        """
        from mdmem.writing.confirming import confirm

        with self._all_stores(thorough=True) as reader:
            return confirm(reader, references, agent)

    def undo(self, step: str = "") -> Undone:
        """Reverse the last write of any front end, and with each further call the one before it.

        If a file has changed since, nothing is undone, and the `InvalidInputError` says where its old text is.

        step: the id of the step to reverse instead, from `undo_list` or `one_step`.
        """
        from mdmem.writing.undoing import undo

        return undo(self._workspace(), step)

    def undo_list(self, *, limit: int | None = None) -> UndoList:
        """The steps that `undo` can reverse, the newest first, and at most `limit` of them."""
        from mdmem.writing.undoing import list_steps

        return list_steps(self._workspace(), limit)

    def one_step(self) -> tuple[Self, str]:
        """A store whose writes, however many calls make them, form one step for `undo`, and the id of that step."""
        grouped, caller = copy(self), self._opened.caller or self._workspace()
        grouped._opened = replace(self._opened, caller=caller)
        return grouped, caller.step

    # Reviewing

    def log(self, reference: str) -> Log:
        """The commits that added and changed a memory, and its chain of reversals."""
        from mdmem.review.log import log

        with self._all_stores() as reader:
            return log(reader, reference)

    def logs(self) -> dict[str, tuple[LogEntry, ...]]:
        """The `commits` of `log` for every memory, by its path: far quicker than one by one. Empty without git."""
        from mdmem.review.log import logs

        with self._reader() as reader:
            return logs(reader)

    def check(
        self,
        paths: _Path | Sequence[_Path] = (),
        *,
        fix: bool = False,
        strict: bool = False,
        severity: str = "low",
        matches: bool = False,
    ) -> CheckReport:
        """What is wrong with the shared memories.

        paths: check these markdown files and folders instead, memories or not. They start from the opened folder.
        fix: first rewrite the paths of code that moved, in the store or else in the files that `paths` names.
        strict: let warnings fail the check too.
        severity: `high` leaves out all but errors and high alerts.
        matches: list the old matches of each rule, and do not only count them.
        """
        from mdmem.checks.run import check

        with self._reader(thorough=True) as reader:
            return check(
                reader,
                _listed(paths),
                fix=fix,
                strict=strict,
                severity=checked_severity(severity),
                matches=matches,
            )

    def repairs(self, paths: _Path | Sequence[_Path]) -> Sequence[Repair]:
        """What `check` with `fix` would change in those of these files that are outside the store."""
        from mdmem.checks.repairs import repairs

        with self._reader(thorough=True) as reader:
            return repairs(reader.shared(), _listed(paths))

    def audit(
        self, paths: _Path | Sequence[_Path] = (), *, limit: int | None = DEFAULT_AUDIT_LIMIT, since: str | None = None
    ) -> Audit:
        """The claims that no rule can settle, the likeliest to be wrong first, each with the code that bears on it.

        paths: audit these markdown files and folders, and not all the shared notes.
        limit: the most claims to give. All are counted.
        since: keep the claims whose code has changed since this revision.
        """
        from mdmem.audit.queue import audit

        with self._reader(thorough=True) as reader:
            return audit(reader, _listed(paths), limit, since)

    def confirm_claims(self, ids: str | Sequence[str], *, seen: str = "") -> Sequence[str]:
        """Keep claims out of the audit until their words or their evidence change. Returns the files that say so.

        ids: as `audit` gives them.
        seen: for one claim, its `seen`. If its evidence has changed since, nothing is done.
        """
        from mdmem.audit.queue import confirm_claims

        with self._reader(thorough=True) as reader:
            return confirm_claims(reader, _paths(ids), seen)

    def review(self, base: str | None = None, *, severity: str = "low", private: bool = False) -> Review:
        """What the work tree's change means for the memories.

        base: the change starts at the merge base with this revision, or else with the default branch.
        severity: `high` leaves low alerts and findings out.
        private: also report where your private rules are broken. The review is then for your eyes alone.
        """
        from mdmem.review.review import review

        with self._reader(thorough=True) as reader:
            return review(reader, base, checked_severity(severity), private=private)

    def rule_matches(self, reference: str, *, limit: int | None = None) -> RuleMatches:
        """Where the code has what a memory forbids, whether the memory holds or not.

        limit: the most matches to give. All are counted.
        """
        from mdmem.forbidding.survey import survey

        with self._all_stores() as reader:
            return survey(reader, [reader.memory(reader.resolve(reference))], limit)[0]

    def rules_broken_by(self, texts: Mapping[str, str]) -> tuple[RuleMatch, ...]:
        """The matches of forbidden patterns that an edit would add. Private rules count too.

        texts: what each file would hold, by its path from the top of the repository.
        """
        from mdmem.forbidding.edits import broken_by

        with self._reader() as reader:
            return tuple(broken_by(reader, texts))

    def triage(
        self,
        *,
        severity: str = "low",
        skip: Collection[str] = (),
        limit: int | None = None,
        offset: int = 0,
        memory: str = "",
        path: str = "",
    ) -> Queue:
        """The alerts of the current memories, worst first, each with its claim, its evidence and what can be done.

        severity: `high` leaves the low ones out.
        skip: the keys of alerts to leave out.
        limit, offset: one page of the queue.
        memory: only the alerts of the memory that this reference names.
        path: only the alerts about this file or folder, from the top of the repository.
        """
        from mdmem.review.triage import queue

        with self._reader(thorough=True) as reader:
            return queue(reader, checked_severity(severity), skip, limit, offset, memory, path)

    def settle(self, action: str, keys: Collection[str], *, seen: str = "") -> Batch:
        """Act on alerts of the `triage` queue.

        action: `confirm`, `archive`, `follow` (the rename) or `dismiss`.
        keys: the alerts' keys. Those that the action does not fit are passed over.
        seen: the `seen` of the item that was shown, or its `all_seen`. If its code has changed since, nothing is done.
        """
        from mdmem.review.triage import settle

        with self._reader(thorough=True) as reader:
            return settle(reader, action, keys, seen)

    def confirm_edit(self, reference: str, *, seen: str) -> Batch:
        """After editing a memory beside an alert's diff: confirm that code, if it now raises only a low alert.

        seen: the `seen` of the `triage` item that was shown.
        """
        from mdmem.review.triage import confirm_edit

        with self._reader(thorough=True) as reader:
            return confirm_edit(reader, reference, seen)

    def dismiss(self, reference: str, rule: str = "", subject: str = "") -> Dismissed:
        """Silence a finding of `check` for good. For a file that mdmem never writes, this goes into the settings.

        reference: a memory, or the path of any file that is checked.
        rule: the finding's rule. Without one, `reference` is the finding's place, as `PATH:LINE`.
        subject: its subject. Without one, the rule is silenced for the whole file.
        """
        from mdmem.checks.dismissing import dismiss_finding

        with self._reader(thorough=True) as reader:
            return dismiss_finding(reader, str(reference), rule, subject)

    # Taking in

    def sync_sessions(self, paths: _Path | Sequence[_Path] = ()) -> SyncReport:
        """Write a private extract of each of this repository's agent sessions, or of the transcripts at `paths`."""
        from mdmem.sessions.syncing import sync

        with self._reader() as reader:
            return sync(reader, [Path(path) for path in _listed(paths)])

    def import_from(
        self,
        kind: str,
        path: _Path | None = None,
        *,
        project: str = "",
        all_projects: bool = False,
        dry_run: bool = False,
    ) -> ImportReport:
        """Take in the records of another memory tool.

        kind: the tool, as the `import` command names it.
        path: its store, if that is not in the usual place.
        project: this project's name there, if it differs. With `all_projects`, every record is taken.
        dry_run: report, and write nothing.
        """
        from mdmem.importers.importing import import_from

        source = Path(path) if path else None
        with self._reader() as reader:
            return import_from(reader, kind, source, project=project, all_projects=all_projects, dry_run=dry_run)

    # Linked stores

    def link(self, url: str, *, name: str = "", path: str = "") -> LinkReport:
        """Fetch another repository's memories with the user's own git, and record the link in the settings.

        url: its address, or its folder. One that holds a password is refused.
        name: what to call it, if not by the repository's name.
        path: the folder of its memories, if that is not its store.
        """
        from mdmem.linking.links import add_link

        return add_link(self._workspace(), str(url), name, path)

    def links(self) -> LinkReport:
        """The linked stores, and when each was fetched. This calls no host."""
        from mdmem.linking.links import list_links

        return list_links(self._workspace())

    def update_links(self, *names: str, announce: Announce | None = None) -> LinkReport:
        """Fetch the linked stores with these `names`, or all. One that fails has an `error`, and keeps its last copy.

        announce: called with each name and address, before that is fetched.
        """
        from mdmem.linking.links import update_links

        return update_links(self._workspace(), names, announce)

    def unlink(self, name: str) -> LinkReport:
        """Take the link with this `name` out of the settings, and delete its copy."""
        from mdmem.linking.links import remove_link

        return remove_link(self._workspace(), name)

    # Upkeep

    def index(self, *, rebuild: bool = False, embed: bool = False, pulls: bool = False) -> IndexReport:
        """Bring the index up to date, as every read does by itself.

        rebuild: start again from the files.
        embed: also fetch the embedding model and embed every memory. From then on, searches are hybrid.
        pulls: also read the merged pull requests through the user's `gh`, from where the last reading stopped.
        """
        from mdmem.reader.indexing import update_index

        with self._reader() as reader:
            if not pulls:
                return update_index(reader, rebuild=rebuild, embed=embed)
            from mdmem.pulls.reading import update_index_with_pulls

            return update_index_with_pulls(reader, rebuild=rebuild, embed=embed)

    def status(self, *, alerts: bool = True) -> Status:
        """Counts, the types, tags and domains in use, and any problems.

        alerts: also count the alerts. If that would take long, a warning says that some are pending.
        """
        from mdmem.recall.status import status

        with self._reader() as reader:
            return status(reader, with_alerts=alerts)

    def _workspace(self) -> Workspace:
        """Read anew for each call, since a switch of branch can change the settings."""
        opened = self._opened
        return replace(open_workspace(opened.cwd, opened.progress, opened.wait), caller=opened.caller)

    def _reader(self, *, thorough: bool = False) -> AbstractContextManager[Reader]:
        from mdmem.alerts.engine import open_reader

        return open_reader(self._workspace(), thorough=thorough)

    @contextmanager
    def _all_stores(self, *, thorough: bool = False) -> Iterator[Reader]:
        """Read the personal and the linked memories too. What speaks of the repository alone uses `_reader`."""
        with self._reader(thorough=thorough) as reader:
            yield reader.with_stores()


class _HeldStore(Store):
    """Answers every call from one open reader."""

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader.workspace)
        self._held = reader

    def _reader(self, *, thorough: bool = False) -> AbstractContextManager[Reader]:
        return nullcontext(self._held)


@contextmanager
def _held(store: Store, published: bool, linked: bool, thorough: bool) -> Iterator[Store]:
    with store._reader(thorough=published or thorough) as reader:
        yield _HeldStore((reader.with_stores() if linked else reader).published() if published else reader)


def _listed(paths: _Path | Sequence[_Path]) -> list[_Path]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _paths(given: str | Sequence[str]) -> list[str]:
    return [str(path) for path in (given if isinstance(given, list | tuple) else [given]) if path]
