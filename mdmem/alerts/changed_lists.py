"""`changed-list`: a list named the things of a folder, an enum or a type, which has since lost or gained some."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mdmem.alerts.inquiry import Inquiry, alert_at, unknown_at
from mdmem.alerts.nearest import nearest
from mdmem.alerts.notes import NoteFile
from mdmem.cache import digest
from mdmem.claims.kind import stem_key
from mdmem.claims.lists import CODE, KEY, PLAIN
from mdmem.claims.model import Claim, Probe
from mdmem.claims.spelling import UNMISTAKABLE_FILE, is_distinctive, is_placeholder
from mdmem.claims.wording import is_open_list
from mdmem.code.members import Members, collection_with
from mdmem.code.paths import is_test
from mdmem.code.roles import configures_a_tool, folder_members, is_settings
from mdmem.code.signatures import Signatures
from mdmem.model.alerts import Alert, Event
from mdmem.text.english import name_key

# A list is about a source that has this share of its items, and was sure to be if that had the larger share.
_LEAST_SHARE, _SURE_SHARE = 0.5, 0.75
_FEWEST_SIBLINGS = 3
_MOST_FILES, _MOST_ITEMS, _MOST_SHOWN = 4, 100, 5


class _Source(NamedTuple):
    path: str
    is_folder: bool
    members: Members


def find(inquiry: Inquiry) -> None:
    groups = [each for each in inquiry.groups("item") if len(each[1]) <= _MOST_ITEMS]
    # An example shows only some of the keys, so it can be wrong only by a key that the code lacks.
    absent = {(note, claim.line, claim.column) for note, claim in inquiry.unexplained("name")}
    groups = [
        (note, items)
        for note, items in groups
        if items[0].owner != KEY or any((note, each.line, each.column) in absent for each in items)
    ]
    probes = {Probe("word", claim.name) for _, items in groups for claim in items if claim.owner != PLAIN}
    candidates = inquiry.finder.candidates_now(probes)
    for note, items in groups:
        inquiry.checkout.budget.step()
        sources = [*_folders(inquiry, items), *_collections(inquiry, items, candidates)]
        best = max(sources, key=lambda each: (len(_among(items, each)), -len(each.members.names)), default=None)
        if best and len(_among(items, best)) >= max(2, _LEAST_SHARE * len(items)):
            inquiry.results[note].files.add(best.path or ".")
            for alert in _alerts(inquiry, note, items, best):
                inquiry.add(note, alert)


def _alerts(inquiry: Inquiry, note: NoteFile, items: list[Claim], now: _Source) -> Iterator[Alert]:
    present = _among(items, now)
    absent, unlisted = [each for each in items if each not in present], _unlisted(items, now)
    may_be_whole = 0 < len(unlisted) <= 2 * len(items) and items[0].owner != KEY and not is_open_list(items[0].sentence)
    if not (absent or may_be_whole):
        return
    inquiry.results[note].needs_history = True
    written = inquiry.written([(note, each) for each in items])
    untraced = inquiry.finder.untraced([each.name for each in absent])
    line = now.members.line
    for claim in absent:
        olds = (_source_at(inquiry, commit, items, now) for commit in written[note, claim])
        was_there = any(claim in (had := _among(items, old)) and len(had) >= _SURE_SHARE * len(items) for old in olds)
        # A member that the code still has somewhere may only have moved.
        if was_there and (claim.name in untraced or _has_left(inquiry, claim, now)):
            event: Event = "left folder" if now.is_folder else "left collection"
            yield alert_at(claim, "changed-list", "high", event, path=now.path, path_line=line)
        elif claim.name in untraced and claim.owner != PLAIN and is_distinctive(claim.name.replace("-", "_")):
            # A file of settings uses only some of the keys that its reader knows.
            if claim.owner == KEY and is_settings(now.path):
                continue
            new = nearest(claim.name, _quotable(inquiry, now, unlisted))
            # A list with several strangers is another program's, of which the code uses a part.
            is_alone = len(absent) == 1 and len(present) >= _FEWEST_SIBLINGS
            if (new or is_alone) and not is_placeholder(claim.name) and not re.search(r"\.|^--no-", claim.name):
                yield unknown_at(claim, "unlike its siblings", path=now.path, path_line=line, new=new)
    if may_be_whole and not absent:
        latest = min(
            (each for commits in written.values() for each in commits), key=inquiry.history.positions.__getitem__
        )
        old = _source_at(inquiry, latest, items, now)
        # Beside the things themselves, there may be one such as `ALL` or `UNKNOWN` that no list would name.
        passed_over = _unlisted(items, old)
        was_whole = _among(items, old) == items and len(passed_over) <= len(items) // 6
        if was_whole and (gained := _quotable(inquiry, now, [each for each in unlisted if each not in passed_over])):
            shown = ", ".join(f"`{each}`" for each in gained[:_MOST_SHOWN]) + (
                " and more" if gained[_MOST_SHOWN:] else ""
            )
            yield alert_at(
                items[-1], "changed-list", "low", "members lacking", path=now.path, path_line=line, new=shown
            )


def _has_left(inquiry: Inquiry, claim: Claim, source: _Source) -> bool:
    """An ordinary word is always somewhere in the code, so only its own file, or other folders, can tell."""
    if source.is_folder:
        namesakes = (each for each in inquiry.finder.paths.with_stem(claim.name) if not each.endswith(".md"))
        is_link = inquiry.checkout.derived(Signatures).exists(posixpath.join(source.path, claim.name))
        if f"{source.path}/" in claim.sentence:
            return not is_link
        # A thing that lost its file may live on as a case in some table of the code.
        probe = Probe("setting", claim.name.lower())
        return not is_link and all(map(is_test, namesakes)) and not inquiry.finder.definitions_now([probe], 1)[probe]
    return not is_distinctive(claim.name) and not inquiry.finder.has_now(Probe("word", claim.name), source.path)


def _key(claim: Claim, source: _Source) -> str:
    return stem_key(claim.name) if source.is_folder and _is_a_stem(claim) else name_key(claim.name)


def _is_a_stem(claim: Claim) -> bool:
    """`cart` and `cart.test.ts` may name a file, and `sync.project.run` does not."""
    return claim.name.count(".") < 2 or bool(UNMISTAKABLE_FILE.fullmatch(claim.name))


def _among(items: list[Claim], source: _Source) -> list[Claim]:
    keys = source.members.keys()
    return [each for each in items if _key(each, source) in keys]


def _unlisted(items: list[Claim], source: _Source) -> list[str]:
    keys = {_key(each, source) for each in items}
    return sorted({names[-1] for names in source.members.names if keys.isdisjoint(map(name_key, names))})


def _quotable(inquiry: Inquiry, source: _Source, names: list[str]) -> list[str]:
    """A member may be a secret, and is then left out."""
    code = None if source.is_folder or not names else inquiry.checkout.source(source.path)
    text = "\n".join(inquiry.checkout.quoted_lines(code)) if code else ""
    return [each for each in names if source.is_folder or each in text]


def _folders(inquiry: Inquiry, items: list[Claim]) -> Iterator[_Source]:
    paths = inquiry.finder.paths
    homes = ({posixpath.dirname(path) for path in paths.with_stem(stem_key(each.name))} for each in items)
    votes = Counter(folder for each in homes for folder in each) if items[0].owner != KEY else Counter()
    most = max([2, _LEAST_SHARE * len(items), *votes.values()])
    for folder in sorted(each for each, count in votes.items() if count >= most):
        yield _folder(folder, inquiry.finder.names_in(folder), items)


def _folder(path: str, names: list[str], items: list[Claim]) -> _Source:
    keys = {stem_key(each.name) for each in items}
    kept = {*folder_members(names), *(each for each in names if stem_key(each) in keys)}
    # A list of files does not mean to name the subfolders.
    if all(UNMISTAKABLE_FILE.fullmatch(each.name) for each in items):
        kept = {each for each in kept if not each.endswith("/") or stem_key(each) in keys}
    return _Source(path, True, Members(0, [(each.rstrip("/").lstrip(".").partition(".")[0],) for each in kept]))


def _collections(inquiry: Inquiry, items: list[Claim], candidates: dict[Probe, set[str]]) -> Iterator[_Source]:
    """Only the files that have most of the names are parsed, and of those the smallest."""
    finder, probes = inquiry.finder, [Probe("word", each.name) for each in items if each.owner in (CODE, KEY)]
    most = Counter(path for probe in probes for path in candidates[probe])
    found: dict[str, int] = {}
    for path in sorted(most, key=lambda each: (-most[each], each)):
        # The vocabulary may list too many files, but a file has no more of the names than it says.
        if most[path] < max(2, _LEAST_SHARE * len(items), *found.values()):
            break
        if not is_test(path) and not configures_a_tool(path):
            found[path] = sum(finder.has_now(probe, path) for probe in probes if path in candidates[probe])
    best = sorted((path for path in found if found[path] == max(found.values())), key=lambda each: (len(each), each))
    for path in best if len(best) <= _MOST_FILES else ():
        yield _collection(inquiry, path, None, [each.name for each in items])


def _source_at(inquiry: Inquiry, commit: str, items: list[Claim], now: _Source) -> _Source:
    if now.is_folder:
        return _folder(now.path, inquiry.history.names_in(commit, now.path), items)
    return _collection(inquiry, now.path, inquiry.history.blob_at(commit, now.path), [each.name for each in items])


def _collection(inquiry: Inquiry, path: str, blob: str | None, names: Collection[str]) -> _Source:
    """`blob` is None for the checkout's file."""

    def work_out() -> tuple[object, ...]:
        source = inquiry.checkout.source(path) if blob is None else inquiry.history.source(path, blob)
        return tuple((source and collection_with(source, names)) or Members(0, []))

    key = digest("collection", path, inquiry.finder.blob_now(path) if blob is None else blob, names)
    return _Source(path, False, Members._make(inquiry.history.answers.remember(key, work_out)))
