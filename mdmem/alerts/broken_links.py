"""`broken-link`: a link, an anchor or a line number leads nowhere, whether or not it ever did.

A link passes if GitHub or a site's generator could follow it.
"""

import posixpath
import re
from urllib.parse import unquote

from mdmem.alerts.dead_mentions import respelled
from mdmem.alerts.inquiry import Inquiry, alert_at
from mdmem.alerts.nearest import nearest
from mdmem.alerts.notes import NoteFile
from mdmem.claims.kind import stem_key
from mdmem.claims.model import Claim, Probe
from mdmem.code.anchors import anchors_in
from mdmem.code.paths import inside_path, is_test
from mdmem.model.alerts import Alert
from mdmem.text.english import name_key

_PAGES = (".md", ".mdx", ".markdown")
_PLACEHOLDER = re.compile(r"[{}<>$*|\\^]|%7B|\.\.\.|path/to/|(?<![A-Za-z])(?:N{3,}|[Xx]{3,}|YYYY)")
_LOCALE = re.compile(r"(?<=/)[a-z]{2}(?:[-_][A-Za-z]{2,4})?/")
_LINE = re.compile(r"L(\d{1,7})(?:C\d+)?(?:-L?[\dC]+)?")
_ALWAYS_THERE = re.compile(r"top|readme|fn.*|(?:user-content|issuecomment)-.*|[:/!].*|.*=.*")


def find(inquiry: Inquiry) -> None:
    cases = [case for case in inquiry.absent if case[1].kind == "link" and inquiry.is_open(*case)]
    cases = [
        (note, claim)
        for note, claim in cases
        if not (_PLACEHOLDER.search(claim.text) or _page(inquiry, note, claim) or _is_served(inquiry, claim))
        and not _falls_back(inquiry, note, claim)
    ]
    ignored = inquiry.ignored({claim.name for _, claim in cases})
    # If the link's text is a path from the top of the repository, it means that file and not an ignored one.
    ignored -= {claim.name for _, claim in cases if inquiry.finder.paths.has(claim.text)}
    # A partial clone may lack a file that the commit has.
    tip = inquiry.checkout.tip or ""
    ignored.update(
        claim.name
        for _, claim in cases
        if posixpath.basename(claim.name) in inquiry.history.names_in(tip, posixpath.dirname(claim.name))
    )
    # A build makes the files that the code names.
    named = inquiry.finder.in_code({Probe("word", posixpath.basename(claim.name)) for _, claim in cases})
    for note, claim in cases:
        name, new = posixpath.basename(claim.name), _meant(inquiry, note, claim)
        is_file = re.search(r"\.(?!html?$)[a-zA-Z]\w{0,7}$", name) and Probe("word", name) not in named
        if (new and claim.name not in ignored) or new.endswith(claim.text) or (is_file and claim.name not in ignored):
            inquiry.add(note, alert_at(claim, "broken-link", "high", "no target", new=new, replacement=new))
    for note, claim in inquiry.cases("anchor"):
        if not _PLACEHOLDER.search(claim.text) and (alert := _lost_place(inquiry, note, claim)):
            inquiry.add(note, alert)


def _is_served(inquiry: Inquiry, claim: Claim) -> bool:
    """`/assets/demo.gif` starts from a site's root, which a build may fill, unless the repository has that folder."""
    is_from_root = claim.text.startswith("/") and not claim.name.endswith(_PAGES)
    return is_from_root and not inquiry.finder.paths.has(claim.name.partition("/")[0])


def _falls_back(inquiry: Inquiry, note: NoteFile, claim: Claim) -> bool:
    """A site serves the original of a file that a translation, such as `docs/ja/`, lacks."""
    original, paths = _LOCALE.sub("", note.path, 1), inquiry.finder.paths
    target = inside_path(posixpath.join(posixpath.dirname(original), unquote(claim.text)))
    return original != note.path and paths.has(original) and paths.has(target or "")


def _page(inquiry: Inquiry, note: NoteFile, claim: Claim) -> str:
    """Return the file that a site would serve for the link. It drops suffixes, and may give a page its own folder."""
    paths, written = inquiry.finder.paths, re.split("[#?]", claim.text)[0]
    if written.startswith("/"):
        folder, name = posixpath.split(claim.name)
        found = [each for each in paths.with_stem(stem_key(name)) if f"/{posixpath.dirname(each)}".endswith(folder)]
        return min(found, key=len, default="")
    from_page = inside_path(posixpath.join(posixpath.splitext(note.path)[0], written))
    for target in filter(None, (claim.name, None if written.endswith(_PAGES) else from_page)):
        folder, name = posixpath.split(target.removesuffix(".html"))
        for each in paths.children(folder):
            # Some generators also drop the number in `01-intro.md`, and others make `intro.md` from a notebook.
            stems = {each, posixpath.splitext(each)[0], re.sub(r"^\d+[-_.]", "", posixpath.splitext(each)[0])}
            if name in stems or (name.endswith(".md") and each in (f"{name[:-3]}.ipynb", f"{name}x", f"{name}.in")):
                return posixpath.join(folder, each)
    return ""


def _meant(inquiry: Inquiry, note: NoteFile, claim: Claim) -> str:
    """Return a link that would work: to a file of this name elsewhere or of a like name, or to a heading."""
    paths, (folder, name) = inquiry.finder.paths, posixpath.split(claim.name)
    from_top = inside_path(claim.text) or ""
    beside = [each for each in paths.with_stem(stem_key(name)) if posixpath.dirname(each) == folder]
    namesakes = paths.named(name) if "." in name else []
    for found in ([from_top] if paths.has(from_top) else [], beside, namesakes):
        if len(found) == 1:
            return respelled(claim, claim.name, found[0], posixpath.dirname(note.path)).rstrip("/")
    return f"#{claim.text}" if claim.text in (_anchors(inquiry, note, note.path) or ()) else ""


def _lost_place(inquiry: Inquiry, note: NoteFile, claim: Claim) -> Alert | None:
    checkout, fragment, paths = inquiry.checkout, claim.owner, inquiry.finder.paths
    if line := _LINE.fullmatch(fragment):
        found = [claim.name] if checkout.is_file(claim.name) else paths.ending_with(claim.name)
        found = [each for each in found if each == claim.name or not is_test(each)]
        source = checkout.source(found[0]) if len(found) == 1 else None
        inquiry.results[note].files.update(found[:1])
        is_past = source and int(line[1]) > (count := len(source.lines))
        return alert_at(claim, "broken-link", "high", "no line", path=found[0], new=str(count)) if is_past else None
    path = claim.name if claim.name == note.path or checkout.is_file(claim.name) else ""
    if not path.endswith(_PAGES) or not note.path.endswith(_PAGES) or _ALWAYS_THERE.fullmatch(fragment):
        return None
    inquiry.results[note].files.add(path)
    anchors = _anchors(inquiry, note, path)
    # Generators differ in what they make of punctuation, and in how they number a repeated heading.
    if anchors is None or {name_key(fragment), name_key(re.sub(r"[-_]\d$", "", fragment))} & set(
        map(name_key, anchors)
    ):
        return None
    new = nearest(fragment, (each for each in anchors if " " not in each))
    return alert_at(claim, "broken-link", "high", "no anchor", path=path, old=fragment, new=new and f"#{new}")


def _anchors(inquiry: Inquiry, note: NoteFile, path: str) -> list[str] | None:
    def work_out() -> list[str] | None:
        checkout.budget.step()
        source = None if path == note.path else checkout.source(path)
        text = note.read() if path == note.path else "\n".join(checkout.quoted_lines(source)) if source else ""
        return anchors_in(text) if text else None

    checkout = inquiry.checkout
    version = note.version if path == note.path else inquiry.finder.blob_now(path)
    return checkout.cache.table("anchors").remember((path, version), work_out)
