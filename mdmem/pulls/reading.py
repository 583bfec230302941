"""`index --pulls`: passes over the merged pull requests, from the one that changed last back to what is known.

Each page is saved with its cursor, so a pass that is cut short goes on where it stopped.
"""

import shutil
import time
from dataclasses import replace
from typing import Any

from mdmem.files.atomic import locked, write_atomically
from mdmem.files.pulls import PullsManifest, read_commits, read_manifest, save_commits, save_parts
from mdmem.git.trees import blob_id
from mdmem.model.errors import StorageError
from mdmem.model.remedies import Argument, Command, Message
from mdmem.model.results import IndexReport, PullsReport
from mdmem.pulls import queries
from mdmem.pulls.boilerplate import Boilerplate, past_templates
from mdmem.pulls.gh import GitHub, HostError, OverloadedError, StaleCursorError
from mdmem.pulls.notes import is_by_a_bot, nodes_of, note_of, pull_request
from mdmem.reader.indexing import update_index
from mdmem.reader.reader import Reader
from mdmem.workspace import Workspace

PAGE_SIZE = 50
PAUSE_SECONDS = 1.0
_SMALLER_PAGES = (10, 2)
_LABEL = "Reading pull requests"


def update_index_with_pulls(reader: Reader, *, rebuild: bool, embed: bool) -> IndexReport:
    read = read_pulls(reader.workspace, from_the_start=rebuild)
    return replace(update_index(reader, rebuild=rebuild, embed=embed), pulls=read)


def read_pulls(workspace: Workspace, *, from_the_start: bool) -> PullsReport:
    """If GitHub stops answering, what was read is kept, and the report has the `error`."""
    workspace.require_repo(Argument("pulls"))
    github, folder = GitHub(workspace.root), workspace.pulls_dir
    try:
        with locked(folder.with_name(f"{folder.name}.lock")):
            return _Reading(workspace, github, from_the_start).run()
    except OSError as error:
        raise StorageError(f"cannot write in {folder}: {error.strerror or error}. Check space and rights.") from error


class _Reading:
    def __init__(self, workspace: Workspace, github: GitHub, from_the_start: bool) -> None:
        self._workspace, self._github, self._folder = workspace, github, workspace.pulls_dir
        known = read_manifest(workspace)
        if not known or known.repository != github.url:
            shutil.rmtree(self._folder, ignore_errors=True)
            known = PullsManifest(github.url)
        self._manifest = PullsManifest(github.url, known.blobs) if from_the_start else known
        self._commits, self._boilerplate = read_commits(self._folder), Boilerplate()
        self._boilerplate.learn(past_templates(workspace.require_repo(Argument("pulls"))))
        self._changed, self._bots = set[int](), set[int]()
        self._size = PAGE_SIZE

    def run(self) -> PullsReport:
        error = None
        try:
            if self._manifest.cursor:
                self._resume()
            self._pass()
        except HostError as stop:
            again = Command("index", arguments=(Argument("pulls"),))
            error = Message(f"not all pull requests were read: {stop} ", again, " goes on from here.")
        except (KeyError, TypeError, ValueError, AttributeError) as fault:
            error = Message(f"GitHub's answer does not follow its schema ({fault!r:.100}). Try again later.")
        return PullsReport(self._github.url, len(self._changed), len(self._manifest.blobs), len(self._bots), error)

    def _resume(self) -> None:
        try:
            self._pass()
        except StaleCursorError:
            self._manifest.cursor = self._manifest.newest = ""

    def _pass(self) -> None:
        manifest, progress, cursors = self._manifest, self._workspace.progress or (lambda *_: None), {""}
        while True:
            page = self._page()
            nodes = nodes_of(page)
            fresh = [node for node in nodes if node["updatedAt"] >= manifest.read_until]
            for node in fresh:
                self._take(node)
            manifest.newest = max([manifest.newest, *(node["updatedAt"] for node in nodes)])
            has_more = page["pageInfo"]["hasNextPage"] and len(fresh) == len(nodes)
            if has_more and (page["pageInfo"]["endCursor"] or "") in cursors:
                raise HostError("GitHub named no further page, though it said that there is one.")
            manifest.cursor = page["pageInfo"]["endCursor"] if has_more else ""
            cursors.add(manifest.cursor)
            if not has_more:
                manifest.read_until, manifest.newest = max(manifest.read_until, manifest.newest), ""
            save_commits(self._folder, self._commits)
            manifest.save(self._folder)
            total = page["totalCount"]
            progress(_LABEL, min(len(manifest.blobs) + len(self._bots), total - 1) if has_more else total, total)
            if not has_more:
                return

    def _page(self) -> dict[str, Any]:
        """GitHub gives up on a query that takes it too long, and then a smaller page may do."""
        try:
            answer = self._github.ask(queries.PAGE, size=self._size, after=self._manifest.cursor or None)
        except OverloadedError:
            if not (smaller := [size for size in _SMALLER_PAGES if size < self._size]):
                raise
            self._size = smaller[0]
            time.sleep(PAUSE_SECONDS)
            return self._page()
        self._size = min(2 * self._size, PAGE_SIZE)
        self._boilerplate.learn(each["body"] or "" for each in answer["pullRequestTemplates"] or ())
        page: dict[str, Any] = answer["pullRequests"]
        return page

    def _take(self, node: dict[str, Any]) -> None:
        if is_by_a_bot(node):
            self._bots.add(node["number"])
            return
        patterns = self._workspace.config.redact_patterns
        pull = pull_request(node, self._threads(node), self._github.url, self._boilerplate, patterns)
        note, name = note_of(pull), f"{pull.id}.md"
        write_atomically(self._folder / name, note, durable=False)
        save_parts(self._folder, pull)
        if self._manifest.blobs.get(name) != (blob := blob_id(note)):
            self._manifest.blobs[name] = blob
            self._changed.add(pull.number)
        # A later pull request, such as one into a release branch, may carry the same commits again.
        for commit in (each["commit"]["oid"] for each in nodes_of(node["commits"])):
            self._commits[commit] = min(self._commits.get(commit, pull.number), pull.number)
        self._commits |= {pull.commit: pull.number} if pull.commit else {}

    def _threads(self, node: dict[str, Any]) -> list[dict[str, Any]]:
        page, cursors = node["reviewThreads"], set()
        threads = nodes_of(page)
        while page["pageInfo"]["hasNextPage"] and (cursor := page["pageInfo"]["endCursor"]) not in cursors:
            cursors.add(cursor)
            answer = self._github.ask(queries.MORE_THREADS, number=node["number"], after=cursor)
            threads += nodes_of(page := answer["pullRequest"]["reviewThreads"])
        return threads
