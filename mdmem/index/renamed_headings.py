"""What became of a heading that a note no longer has, according to the note's history."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mdmem.cache import Cache
from mdmem.files.redacted import parse_redacted
from mdmem.git.history import versions
from mdmem.git.trees import read_small_blobs
from mdmem.index.snapshot import Snapshot
from mdmem.model.errors import GitError
from mdmem.model.memory import MAX_MEMORY_BYTES, Memory
from mdmem.model.sections import NoteSection
from mdmem.workspace import Workspace

_MOST_VERSIONS = 200
_LEAST_SHARED_WORDS = 0.4


def present_anchor(workspace: Workspace, snapshot: Snapshot, doc: int, anchor: str) -> str | None:
    """The anchor that the section has now. Empty if it was removed, and None if history does not show it at all."""
    repo, commit, row = workspace.repo, snapshot.catalog.commit, snapshot.rows[doc]
    if not (repo and commit):
        return None
    cache, key = Cache(workspace.index_dir), (row.path, row.blob, anchor, repo.is_shallow())
    known: dict[object, str | None] = cache.table("renamed headings", commit)
    if key not in known:
        try:
            versions = _versions_since(workspace, snapshot, doc, commit, anchor)
        except GitError:
            return None
        known[key] = _follow(anchor, versions) if versions else None
        cache.save()
    return known[key]


def _versions_since(workspace: Workspace, snapshot: Snapshot, doc: int, commit: str, anchor: str) -> list[Memory]:
    """From the last version that had the heading to the present one. Empty if none had it."""
    repo, found = workspace.require_repo("history"), [snapshot.document(doc).memory]
    path = found[0].path
    paths = [path, *(old for old, new in snapshot.moved_paths().items() if new == path)]
    blobs = [version.blob for version in versions(repo, [commit], paths)][-_MOST_VERSIONS:]
    contents = read_small_blobs(repo, blobs, MAX_MEMORY_BYTES)
    for blob in filter(contents.__contains__, reversed(blobs)):
        if memory := parse_redacted(path, contents[blob], workspace.config.redact_patterns).memory:
            found.insert(0, memory)
            if memory.section_named(anchor):
                return found
    return []


def _follow(anchor: str, versions: Sequence[Memory]) -> str:
    """Step by step, so that a section that is renamed and later rewritten is still followed."""
    for before, after in pairwise(versions):
        old = before.section_named(anchor)
        if old and not after.section_named(anchor):
            anchor = new.anchor if (new := _successor(old, before, after)) else ""
    return anchor


def _successor(old: NoteSection, before: Memory, after: Memory) -> NoteSection | None:
    """Of the headings that are new, the one whose text is most like that of `old`."""

    def words(memory: Memory, section: NoteSection) -> set[str]:
        return set(re.findall(r"\w+", memory.text_of(section.start, section.end).casefold()))

    was, anchors = words(before, old), {each.anchor for each in before.headings}
    texts = {each: words(after, each) for each in after.headings if each.anchor not in anchors}
    shared = {each: len(was & now) / max(len(was | now), 1) for each, now in texts.items()}
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best and shared[best] >= _LEAST_SHARED_WORDS else None
