"""For a tie without a hash: its file as it was when the memory was last written."""

import os
import time
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.git.revisions import Revision, blobs_of
from mdmem.git.trees import blob_id
from mdmem.ties.alerts import Note


class Baselines:
    """A committed memory dates from its last commit, and any other from the time of its file."""

    def __init__(self, checkout: Checkout, cases: Sequence[tuple[Note, str]]) -> None:
        """`cases` are all the notes and paths that will be asked about."""
        self._checkout, self._cases = checkout, cases
        self._commits: dict[str, Revision | None] = {}

    def of(self, note: Note, path: str, now: CodeFile) -> Revision | None:
        """None if the file is not known to have changed. One with no blob if git never had the earlier text."""
        past = self._checkout.past
        if last := self._commit_of(note):
            blob = self._blobs.get((last.commit, path))
            if not blob:
                # The file lies in a submodule, or came after the memory and is compared with its first version.
                versions = [each for each in past.revisions(path) if each.blob]
                blob = next((each.blob for each in versions if each.time <= last.time), None)
                blob = blob or (versions[-1].blob if versions else None)
            return last._replace(path=path, blob=blob) if blob and blob != blob_id(now.content, like=blob) else None
        written, edited = self._modified(note.memory.path), self._modified(now.path)
        if not written or edited <= written:
            return None
        for revision in past.revisions(path):
            # Git keeps whole seconds. Within the memory's own, the commit of the present text came after it.
            is_present = revision.blob == blob_id(now.content, like=revision.blob)
            if revision.blob and revision.time <= written - (1 if is_present else 0):
                return revision
        first = [revision for revision in past.revisions(path) if revision.blob][-1:]
        return first[0] if first else Revision("", 0, path, "")

    def after(self, baseline: Revision) -> list[Revision]:
        """Latest first."""
        return list(takewhile(lambda each: each.blob != baseline.blob, self._checkout.past.revisions(baseline.path)))

    def _commit_of(self, note: Note) -> Revision | None:
        path = note.memory.path
        if path not in self._commits:
            last = None if note.memory.private else next(self._checkout.past.revisions(path), None)
            forms = (note.content, note.content.replace(b"\r\n", b"\n"))
            is_committed = last and any(blob_id(form, like=last.blob) == last.blob for form in forms)
            self._commits[path] = last if is_committed else None
        return self._commits[path]

    @cached_property
    def _blobs(self) -> dict[tuple[str, str], str]:
        files = dict.fromkeys((last.commit, path) for note, path in self._cases if (last := self._commit_of(note)))
        blobs = blobs_of(self._checkout.repo, files) if self._checkout.repo else {}
        self._checkout.past.expect(blobs=blobs.values())
        return blobs

    def _modified(self, path: str) -> float:
        if path in self._checkout.unsaved:
            return time.time()
        try:
            return 0 if self._checkout.commit else os.stat(self._checkout.root / path).st_mtime
        except (OSError, ValueError):
            return 0
