"""`changed-value` for a count: a folder that is named after the things held so many of them, and no longer does."""

import posixpath
import re
from collections import Counter

from mdmem.alerts.inquiry import Inquiry, alert_at
from mdmem.claims.kind import stem_key
from mdmem.code.paths import is_test
from mdmem.code.roles import folder_members

# A noun that names more folders than this could mean any of them.
_MOST_FOLDERS = 4
# Many a folder holds three or five things, so a small count needs a second sign that it means this one.
_BEYOND_CHANCE = 7


def find(inquiry: Inquiry) -> None:
    finder, suspects = inquiry.finder, {}
    for note, claim in inquiry.cases("count"):
        folders = [each for each in finder.paths.named(claim.name) if finder.paths.children(each)]
        folders = [each for each in folders if not is_test(f"{posixpath.dirname(each)}/")]
        if int(claim.owner) < _BEYOND_CHANCE:
            folders = [each for each in folders if _is_spoken_of(claim.sentence, each, finder.names_in(each))]
        inquiry.results[note].files.update(folders)
        fits = any(int(claim.owner) in _sizes(finder.names_in(each)).values() for each in folders)
        if 0 < len(folders) <= _MOST_FOLDERS and not fits:
            suspects[note, claim] = _nearest(note.path, folders)
            inquiry.results[note].needs_history = True
    for (note, claim), commits in inquiry.written(suspects).items():
        for folder, commit in ((folder, commit) for folder in suspects[note, claim] for commit in commits):
            then, now = _sizes(inquiry.history.names_in(commit, folder)), _sizes(finder.names_in(folder))
            way = next((way for way, size in then.items() if size == int(claim.owner)), "")
            # If over half of the entries are gone, they have probably moved into subfolders, so the count may hold.
            if way and 2 * now[way] >= then[way]:
                alert = alert_at(claim, "changed-value", "high", "count differs", path=folder, label=claim.name)
                inquiry.add(note, alert._replace(subject=f"{claim.text} {claim.name}", new=str(now[way])))


def _nearest(path: str, folders: list[str]) -> list[str]:
    """Return the folders that share the longest start with the note's path."""
    shared = {each: len(posixpath.commonpath([path, each])) for each in folders}
    return [each for each in folders if shared[each] == max(shared.values())]


def _is_spoken_of(text: str, folder: str, names: list[str]) -> bool:
    words = set(map(stem_key, re.findall(r"[\w.-]+", text)))
    return f"{posixpath.basename(folder)}/" in text or len(words.intersection(map(stem_key, names))) > 1


def _sizes(names: list[str]) -> Counter[str]:
    """Count a folder in each way that its things may be kept: as subfolders, as files of one suffix, or as either."""
    members = folder_members(names)
    tests = [each for each in names if is_test(each) and not each.endswith("/")]
    sizes = Counter("/" if each.endswith("/") else posixpath.splitext(each)[1] or "." for each in members)
    return Counter({"all": len(members), "tests": len(tests)} | dict(sizes.most_common(1)))
