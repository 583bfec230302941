"""The commit that removed the last of something, and what took its place."""

import re
from collections import Counter
from difflib import SequenceMatcher

from mdmem.code.checkout import Checkout
from mdmem.git.edits import FileEdit, common_ancestor, titles_and_days
from mdmem.history.renames import RenameTracker
from mdmem.ties.mentions.history import BLOBS_PER_STEP, CodeHistory
from mdmem.ties.mentions.matching import DEFINED
from mdmem.ties.mentions.model import PATH_KINDS, Probe, Removal
from mdmem.ties.mentions.sources import SourceText
from mdmem.workspace import Progress, is_under

Dead = tuple[Probe, str]
"""A probe that the checkout lacks, and a commit that had it."""

_TRACING = "Finding the commits that removed names"
_MOST_MOVES = 12
_SIMILAR_NAMES = 0.6
_MOST_LINES = 50


def find_removals(history: CodeHistory, checkout: Checkout, dead: set[Dead], progress: Progress) -> dict[Dead, Removal]:
    renames = RenameTracker(checkout)
    unknown = {each for each in dead if each not in history.removals}
    at_tip = history.holders(history.tip, {probe for probe, _ in unknown})
    _trace(history, {each for each in unknown if not at_tip[each[0]]}, progress)
    found = {}
    for each in sorted(dead):
        probe = each[0]
        if each in history.removals:
            found[each] = Removal(*history.removals[each])
        else:
            path = _main_holder(at_tip[probe])
            old, new = history.read([blob := history.files.get(path, "")]).get(blob, b""), checkout.source(path)
            guess = _new_name(probe, path, old, "\n".join(new.lines).encode() if new else b"")
            found[each] = Removal(None, path, guess, committed=False)
        removal = found[each]
        # A path can be renamed again and again, so the cached name is kept only while it is there.
        is_traced = (each, removal.replacement) in history.values
        if probe[0] in PATH_KINDS and not (
            is_traced and (not removal.replacement or checkout.holds(removal.replacement))
        ):
            if removal.committed:
                history.budget.step()
            found[each] = removal._replace(replacement=renames.trace(removal.path).path or "")
            if removal.committed:
                history.removals[each] = tuple(found[each])
                history.values[each, found[each].replacement] = True
    return found


def _trace(history: CodeHistory, dead: set[Dead], progress: Progress) -> None:
    """Follow the files that had each probe until they lose it. If other files have it by then, follow those."""
    starts = {each: each[1] for each in dead}
    losses: dict[Dead, list[FileEdit]] = {each: [] for each in dead}
    homes: dict[Dead, str] = {}
    for _ in range(_MOST_MOVES):
        holders = {
            each: history.holders(commit, _probes_at(starts, commit))[each[0]] for each, commit in starts.items()
        }
        holders = {each: paths for each, paths in holders.items() if paths}
        progress(_TRACING, len(dead) - len(holders), len(dead))
        if not holders:
            break
        homes |= {
            each: _main_holder(paths)
            for each, paths in holders.items()
            if each not in homes or DEFINED in paths.values()
        }
        since = common_ancestor(history.repo, {starts[each] for each in holders})
        found = _last_losses(history, holders, since, merges=False)
        if rest := {each: paths for each, paths in holders.items() if each not in found}:
            found |= _last_losses(history, rest, since, merges=True)
        # Two branches can each remove a part, and then each one's commit points to the other's.
        found = {each: edit for each, edit in found.items() if edit not in losses[each]}
        for each, edit in found.items():
            losses[each].append(edit)
        starts = {each: edit.commit for each, edit in found.items()}
    titles = titles_and_days(history.repo, {edits[-1].commit for edits in losses.values() if edits})
    contents = history.read(
        [b for each, edits in losses.items() if each[0][0] not in PATH_KINDS for e in edits for b in e[2:]]
    )
    for each, edits in losses.items():
        guesses = (_new_name(each[0], e.path, contents.get(e.old_blob, b""), contents.get(e.blob, b"")) for e in edits)
        commit = edits[-1].commit if edits else None
        title, day = titles.get(commit or "", ("", ""))
        history.removals[each] = tuple(
            Removal(commit, homes.get(each, ""), next(filter(None, guesses), ""), title, day)
        )


def _probes_at(starts: dict[Dead, str], commit: str) -> set[Probe]:
    return {probe for (probe, _), start in starts.items() if start == commit}


def _main_holder(holders: dict[str, int]) -> str:
    return min(holders, key=lambda path: (-holders[path], SourceText(path, b"").is_test, path))


def _last_losses(
    history: CodeHistory, holders: dict[Dead, dict[str, int]], since: str | None, *, merges: bool
) -> dict[Dead, FileEdit]:
    """For each probe, the latest edit that took it out of one of these files or folders."""
    edits = history.edits({path for paths in holders.values() for path in paths}, since, merges=merges)
    found: dict[Dead, FileEdit] = {}
    followers: dict[str, list[Dead]] = {}
    for each, paths in holders.items():
        if each[0][0] not in PATH_KINDS:
            for path in paths:
                followers.setdefault(path, []).append(each)
        elif edit := next((e for e in edits if not e.blob and any(is_under(e.path, path) for path in paths)), None):
            found[each] = edit
    while edits := [edit for edit in edits if any(each not in found for each in followers.get(edit.path, ()))]:
        batch, edits = edits[: BLOBS_PER_STEP // 2], edits[BLOBS_PER_STEP // 2 :]
        levels = history.scan([(edit.path, blob) for edit in batch for blob in edit[2:]])
        for edit, old, new in zip(batch, levels[::2], levels[1::2], strict=True):
            for each in followers[edit.path]:
                if old and each[0] in old and new is not None and each[0] not in new:
                    best = found.setdefault(each, edit)
                    if best.commit == edit.commit and edit.path == _main_holder(holders[each]):
                        found[each] = edit
    return found


def _new_name(probe: Probe, path: str, old: bytes, new: bytes) -> str:
    """The one word, new to the file, that stands where the name stood. Another line or its spelling must agree."""
    kind, name, _ = probe
    if kind in PATH_KINDS:
        return ""
    prefix = "--" if kind == "flag" else ""
    name = name.removeprefix(prefix)
    word = r"[\w.:-]*\w" if kind in ("flag", "literal", "script") else r"\w+"
    before, after = (
        [line.strip() for line in SourceText(path, text).code.split("\n") if line.strip()] for text in (old, new)
    )
    kept, known = set(before), set(re.findall(word, "\n".join(before).replace("--", " ")))
    added = [(index, line) for index, line in enumerate(after) if line not in kept]
    split = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").split
    votes: Counter[str] = Counter()
    for index, parts in [(i, parts) for i, line in enumerate(before) if len(parts := split(line)) > 1][:_MOST_LINES]:
        rest = "(?P=new)".join(map(re.escape, parts[1:]))
        same = re.compile(f"{re.escape(parts[0])}(?P<new>{word}){rest}").fullmatch
        alike = re.compile(f"{re.escape(parts[0])}(?P<new>{word}){re.escape(parts[1][:1])}").match
        for at, line in added:
            if (match := alike(line)) and match["new"] not in known:
                has_same_body = len(before) > index + 1 and before[index + 1 : index + 2] == after[at + 1 : at + 2]
                is_similar = SequenceMatcher(None, name, match["new"]).ratio() >= _SIMILAR_NAMES
                is_same = bool(same(line))
                has_value = is_same and bool(re.search(r"[=:] *[\d\"']", parts[-1]))
                votes[match["new"]] += max(is_same + has_same_body + is_similar + has_value - 1, 0)
    best = votes.most_common(2)
    return prefix + best[0][0] if best and best[0][1] > (best[1][1] if len(best) > 1 else 0) else ""
