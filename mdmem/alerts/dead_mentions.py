"""`dead-mention`: the repository defined a thing when the note named it, and the checkout no longer has it."""

import posixpath
from functools import partial
from itertools import islice

from mdmem.alerts.finder import Home
from mdmem.alerts.inquiry import Case, Inquiry, probes_at
from mdmem.claims.kind import stem_key
from mdmem.claims.kinds import KINDS
from mdmem.claims.model import Claim, Probe
from mdmem.claims.spelling import IN_EVERY_PROJECT
from mdmem.code.occurrences import occurrences, stands_in_code
from mdmem.code.paths import is_test, split_glob
from mdmem.history.removals import Removal, removal_of_name, removal_of_path
from mdmem.model.alerts import Alert

_TRACING = "Finding the commits that removed names"


def find(inquiry: Inquiry) -> None:
    checkout, finder = inquiry.checkout, inquiry.finder
    written = inquiry.written(inquiry.absent)
    dead: dict[Case, tuple[Home, ...]] = {}
    # Most claims that were ever true were so at their last rewording, which spares a look at the earlier commits.
    for commits_of in (slice(-1, None), slice(-1)):
        asked = {case: commits[commits_of] for case, commits in written.items() if case not in dead}
        had = finder.then(probes_at(asked))
        for case, commits in asked.items():
            if latest := next(filter(None, (had[case[1].probe, commit] for commit in commits[::-1])), None):
                dead[case] = tuple(latest)
    for (note, claim), commits in written.items():
        if (note, claim) not in dead:
            inquiry.note_gaps(note, commits)
    still_used = finder.in_code({claim.probe for _, claim in dead if KINDS[claim.kind].wider_spellings}, widely=True)
    for note, _ in dead:
        inquiry.results[note].needs_tree = True
    # A path is still worth following to its new name.
    dead = {case: homes for case, homes in dead.items() if case[1].probe not in still_used or KINDS[case[1].kind].paths}
    finder.candidates_now({Probe("word", claim.name) for _, claim in dead})
    passed_on = {claim.probe for (_, claim), homes in dead.items() if _is_passed_on(inquiry, claim.probe, homes)}
    dead = {case: homes for case, homes in dead.items() if case[1].probe not in passed_on}
    wanted = sorted({(claim.probe, homes) for (_, claim), homes in dead.items()}, key=lambda each: each[::-1])
    removals = {}
    for done, (probe, homes) in enumerate(wanted):
        checkout.budget.progress(_TRACING, done, len(wanted))
        removals[probe, homes] = _removal(inquiry, probe, homes)
    checkout.budget.progress(_TRACING, len(wanted), len(wanted))
    # A file that git now ignores is one that a build or a person makes.
    deleted = {each.path for (probe, _), each in removals.items() if KINDS[probe.kind].paths and not each.replacement}
    ignored = inquiry.ignored(deleted)
    guesses = {each: each[0]._replace(name=removal.replacement) for each, removal in removals.items()}
    alive = finder.in_code({probe for probe in guesses.values() if probe.name and not KINDS[probe.kind].paths})
    for (note, claim), homes in dead.items():
        removal = removals[claim.probe, homes]
        if not KINDS[claim.kind].paths and guesses[claim.probe, homes] not in alive:
            removal = removal._replace(replacement="")
        # "Add it to your `Gemfile`" is as true as ever when the repository moves its own.
        is_anybodys = IN_EVERY_PROJECT.fullmatch(claim.name) and removal.replacement.endswith(f"/{claim.name}")
        # A file that got a new name while the code goes on spelling the old one is one that the program writes.
        has_moved = stem_key(posixpath.basename(removal.path)) in map(stem_key, removal.replacement.split("/"))
        if (
            removal.path not in ignored
            and not (is_anybodys and claim.kind == "path")
            and (has_moved or claim.probe not in still_used)
        ):
            inquiry.add(note, _alert(note.path, claim, removal))


def _is_passed_on(inquiry: Inquiry, probe: Probe, homes: tuple[Home, ...]) -> bool:
    """Recognise a name such as a cipher's, which the code only had as a string and which its tests go on using.

    One test may merely assert that the name is gone, so it takes two.
    """
    finder, word = inquiry.finder, Probe("word", probe.name)

    def was_declared() -> bool:
        sources = filter(None, (inquiry.history.source(*home) for home in homes))
        roles = (each.role for source in sources for each in occurrences(source, probe.name))
        return any(role not in ("string", "sentence") for role in roles)

    def has(path: str) -> bool:
        source = inquiry.checkout.source(path) if finder.has_now(word, path) else None
        return bool(source and stands_in_code(source, probe.name))

    if probe.kind not in ("name", "setting"):
        return False
    tests = filter(has, sorted(filter(is_test, finder.candidates_now([word])[word])))
    is_in_use = len(list(islice(tests, 2))) == 2
    return is_in_use and not inquiry.history.answers.remember(("declared", *probe, homes), was_declared)


def _removal(inquiry: Inquiry, probe: Probe, homes: tuple[Home, ...]) -> Removal:
    if not KINDS[probe.kind].paths:
        return removal_of_name(inquiry.checkout, probe.name, homes, partial(inquiry.finder.defines, probe))
    path = homes[0][0]
    if probe.kind == "glob":
        fixed = split_glob(probe.name)[0]
        folder = path[: f"/{path}".index(f"/{fixed}/") + len(fixed)]
        if inquiry.checkout.holds(folder):
            return removal_of_path(inquiry.checkout, path)._replace(replacement="")
        path = folder
    return removal_of_path(inquiry.checkout, path)


def _alert(note_path: str, claim: Claim, removal: Removal) -> Alert:
    kind, new = KINDS[claim.kind], removal.replacement
    if claim.kind == "stem":
        new = posixpath.basename(new).partition(".")[0]
    elif new and kind.paths:
        new = respelled(claim, removal.path, new, posixpath.dirname(note_path))
    elif new:
        new = claim.text.removesuffix(claim.name) + new
    return Alert(
        "dead-mention",
        "low" if claim.is_example else "high",
        claim.line,
        claim.column,
        claim.text,
        "gone" if removal.is_committed else "gone uncommitted",
        removal.commit,
        new,
        removal.path,
        certain=bool(new and kind.paths and claim.kind != "stem"),
        old=kind.shown(claim.probe, claim.text),
        new=new and kind.shown(claim.probe, new),
    )


def respelled(claim: Claim, old: str, new: str, folder: str) -> str:
    """Return the new path, written in the way that the claim wrote the old one."""
    text, is_link = claim.text, claim.kind == "link"
    if "\\" in text:
        return respelled(claim._replace(text=text.replace("\\", "/")), old, new, folder).replace("/", "\\")
    if claim.kind == "glob":
        text, rest = split_glob(text)
        return f"{respelled(claim._replace(kind='path', text=text), old, new, folder)}/{rest}"
    if text.startswith("/"):
        spelling = f"/{new}"
    elif is_link or text.startswith("../") or (folder and posixpath.normpath(f"{folder}/{text}") == old):
        spelling = posixpath.relpath(f"/{new}", f"/{folder}")
    else:
        spelling = new.removeprefix(old.removesuffix(text.removeprefix("./").rstrip("/")))
    if is_link:
        spelling = "".join(f"%{ord(each):02X}" if each in " ()<>%#?" else each for each in spelling)
    start = "./" if text.startswith("./") and not spelling.startswith("../") else ""
    return start + spelling + ("/" if text.endswith("/") else "")
