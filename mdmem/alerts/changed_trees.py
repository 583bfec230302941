"""`changed-list` for a drawn tree: most of it is in one of the repository's folders, and an entry is not."""

import posixpath
import re
from collections import Counter

from mdmem.alerts.dead_mentions import respelled
from mdmem.alerts.inquiry import Inquiry, alert_at
from mdmem.alerts.nearest import nearest
from mdmem.alerts.notes import NoteFile
from mdmem.claims.model import Claim
from mdmem.claims.spelling import IN_EVERY_PROJECT, is_placeholder
from mdmem.claims.trees import ELLIPSIS
from mdmem.code.signatures import Signatures
from mdmem.history.removals import removal_of_path
from mdmem.model.globs import path_test

_FEWEST_FOUND = 3
_LEAST_SHARE = 0.5
# An entry with brackets is a placeholder or a function call, and not a file.
_NAMES_A_FILE = re.compile(r"(?!.*[\[(]).*(?:[./]|[A-Z]{3})")


def find(inquiry: Inquiry) -> None:
    missing: dict[tuple[NoteFile, Claim], str] = {}
    maybe_samples = set()
    for note, entries in inquiry.groups("entry"):
        label, places = _placed(inquiry, [each for each in entries if not each.name.endswith(ELLIPSIS)])
        # A sample layout, drawn under a label such as `project/`, shares a few folders with most repositories.
        if not _names_the_clone(inquiry, label):
            maybe_samples.add((note, entries[0].group))
        inquiry.results[note].files.update(posixpath.dirname(path) or "." for path in places.values())
        lacking = {claim: path for claim, path in places.items() if not _exists(inquiry, path)}
        for claim in places.keys() - lacking.keys():
            inquiry.settle(note, claim)
        # What a missing folder holds needs no alerts of its own.
        gone = set(lacking.values())
        missing |= {(note, claim): path for claim, path in lacking.items() if posixpath.dirname(path) not in gone}
    ignored = inquiry.ignored(set(missing.values()))
    missing = {case: path for case, path in missing.items() if path not in ignored}
    for (note, claim), commits in inquiry.written(missing).items():
        path = missing[note, claim]
        folder, name = posixpath.split(path)
        alert = alert_at(claim, "changed-list", "high", "not in folder", path=folder)
        if any(inquiry.history.has_path(commit, path) for commit in commits):
            removal = removal_of_path(inquiry.checkout, path)
            alert = alert._replace(event="left folder", commit=removal.commit, new=removal.replacement)
            # Only a new name in the same folder can take the old one's place in the drawing.
            if removal.replacement and posixpath.dirname(removal.replacement) == folder:
                new = respelled(claim, path, removal.replacement, "")
                alert = alert._replace(replacement=new, certain=True)
        # A hidden folder, such as `.tool/`, is drawn as the tool's users have it.
        elif path.startswith(".") or is_placeholder(name) or not _NAMES_A_FILE.match(claim.text):
            continue
        else:
            namesakes = inquiry.finder.paths.named(name)
            new = namesakes[0] if len(namesakes) == 1 else nearest(name, inquiry.finder.paths.children(folder))
            alert = alert._replace(severity="low", new=new)
        if alert.event == "left folder" or (note, claim.group) not in maybe_samples:
            inquiry.add(note, alert)


def _placed(inquiry: Inquiry, entries: list[Claim]) -> tuple[str, dict[Claim, str]]:
    """Return the top entry, if it is no folder of ours, and each entry's path. Another project's tree has no paths."""
    paths, votes = inquiry.finder.paths, Counter[tuple[str, str]]()
    tops = {each.name.partition("/")[0] for each in entries}
    # A single top entry may be the name of the clone, which no path has.
    labels = ["", *(f"{top}/" for top in tops if len(tops) == 1)]
    if labels[1:] and is_placeholder(labels[1]) and not paths.named(labels[1][:-1]):
        return "", {}
    for claim, label in ((claim, label) for claim in entries for label in labels):
        if claim.name.startswith(label) and not IN_EVERY_PROJECT.fullmatch(posixpath.basename(claim.name)):
            inner = claim.name.removeprefix(label)
            bases = {path.removesuffix(inner) for path in paths.ending_with(inner)}
            is_clone = _names_the_clone(inquiry, label)
            votes.update((base, label) for base in bases if is_clone or not base)
    # An unnamed top is the repository's or the note's folder. Elsewhere, a sample project may look the same.
    ranked = sorted(votes, key=lambda each: (-votes[each], len(each[0]), each))
    if not ranked or votes[ranked[0]] < _FEWEST_FOUND - 1:
        return "", {}
    base, label = ranked[0]
    places = {each: base + each.name.removeprefix(label) for each in entries if each.name.startswith(label)}
    found = {path for path in places.values() if _exists(inquiry, path)}
    judged = [
        path
        for path in places.values()
        if posixpath.dirname(path) in found or posixpath.dirname(path) not in places.values()
    ]
    return label, places if len(found) >= max(_FEWEST_FOUND, _LEAST_SHARE * len(judged)) else {}


def _names_the_clone(inquiry: Inquiry, label: str) -> bool:
    return label.lower().rstrip("/") in ("", ".", *inquiry.programs)


def _exists(inquiry: Inquiry, path: str) -> bool:
    folder, name = posixpath.split(path)
    if "*" in folder:
        return True
    names = inquiry.finder.paths.children(folder)
    is_listed = name in names or ("*" in name and any(map(path_test(name), names)))
    return is_listed or inquiry.checkout.derived(Signatures).exists(path)
