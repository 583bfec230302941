"""`unknown-mention`: a name reads as the repository's own, and the repository has no such thing.

No history can show that such a name was ours. So each case needs something else that does: our folder, command, type
or function that qualifies it, a near match, or the names around it.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator

from mdmem.alerts import unknown_members
from mdmem.alerts.inquiry import Inquiry, unknown_at
from mdmem.alerts.nearest import near_spellings, nearest
from mdmem.alerts.notes import NoteFile
from mdmem.claims.model import Probe
from mdmem.claims.scripts import FILES
from mdmem.claims.spelling import FILE, IN_EVERY_PROJECT, is_distinctive, is_placeholder
from mdmem.claims.wording import refers_to_a_page
from mdmem.code.paths import is_test
from mdmem.files.naming import SKILL_FILE
from mdmem.model.alerts import Alert

Found = Iterator[tuple[NoteFile, Alert]]

# A note that names this many of our scripts or flags speaks of ours.
_FEWEST_KNOWN = 2
# Any program has flags such as `--json`, so most of a note's flags must be ours too.
_LEAST_SHARE_OF_FLAGS = 0.7
_GIVEN_BY_PARSERS = ("--help", "--version", "help", "completion")


def find(inquiry: Inquiry) -> None:
    for rule in _RULES:
        for note, alert in list(rule(inquiry)):
            if not is_placeholder(f"{alert.symbol} {alert.subject}"):
                inquiry.add(note, alert)
    # A name that is wrong in one place of a note is as wrong in the others.
    alerts = ((note, each) for note, result in inquiry.results.items() for each in result.alerts)
    known = {(note, each.subject): each for note, each in alerts if each.rule == "unknown-mention"}
    for note, claim in inquiry.unexplained("name", "flag", "example"):
        if same := known.get((note, claim.text)):
            inquiry.add(note, same._replace(line=claim.line, column=claim.column))


def _paths(inquiry: Inquiry) -> Found:
    """A folder of ours lacks a file that is elsewhere or has a like name. Or the reader is sent to a missing page."""
    paths, found = inquiry.finder.paths, {}
    for note, claim in inquiry.unexplained("path"):
        folder, name = posixpath.split(claim.name.lstrip("/"))
        if not FILE.fullmatch(name) or IN_EVERY_PROJECT.fullmatch(name) or not paths.children(folder):
            continue
        # What a flag is given is the reader's choice.
        if re.search(r"\s--[\w-]+[ =]$", claim.sentence):
            continue
        namesakes = [each for each in paths.named(name) if is_test(each) == is_test(claim.name)]
        beside = nearest(name, paths.children(folder), 0.9)
        new = namesakes[0] if len(namesakes) == 1 else beside and posixpath.join(folder, beside)
        if (new and folder) or refers_to_a_page(claim.sentence, name):
            found[note, claim] = new
    ignored = inquiry.ignored({claim.name.lstrip("/") for _, claim in found})
    written = inquiry.finder.in_code({claim.probe for _, claim in found}, widely=True)
    for (note, claim), new in found.items():
        if claim.name.lstrip("/") not in ignored and claim.probe not in written:
            yield note, unknown_at(claim, new=new)


def _scripts_and_flags(inquiry: Inquiry) -> Found:
    """Others of the note's scripts or flags are ours. Or the repository has no file at all for a task runner."""
    absent, cases = set(inquiry.absent), inquiry.cases("script", "flag")
    distinct = {(note, claim.probe): (note, claim) in absent for note, claim in cases}
    totals = Counter((note, probe.kind, probe.owner) for note, probe in distinct)
    known = Counter((note, probe.kind, probe.owner) for (note, probe), is_absent in distinct.items() if not is_absent)
    foreign = {case for case in inquiry.cases("argument") if case[1].owner not in inquiry.programs}
    subcommands = {(note, claim.name) for note, claim in set(inquiry.cases("argument")) - foreign}
    elsewhere = {(note, claim.name) for note, claim in foreign}
    suspects = []
    for note, claim in inquiry.unexplained("script", "flag"):
        key = note, claim.kind, claim.owner
        # The manual of a task runner is full of other people's tasks, and a skill defines its own flags.
        if claim.owner in inquiry.programs or (claim.kind == "flag" and posixpath.basename(note.path) == SKILL_FILE):
            continue
        # After `shop task list`, a note may say `task list` for short.
        if (note, claim.owner) in subcommands:
            continue
        if claim.sentence and claim.owner in ("task", "just", "make") and not _has_file_for(inquiry, claim.owner):
            yield note, unknown_at(claim)
        elif claim.sentence and known[key] >= _FEWEST_KNOWN:
            is_our_flag = known[key] >= _LEAST_SHARE_OF_FLAGS * totals[key] and (note, claim.name) not in elsewhere
            if claim.kind == "script" or is_our_flag:
                suspects.append((note, claim))
    untraced = inquiry.finder.untraced({claim.name for _, claim in suspects}).difference(_GIVEN_BY_PARSERS)
    yield from ((note, unknown_at(claim)) for note, claim in suspects if claim.name in untraced)


def _has_file_for(inquiry: Inquiry, runner: str) -> bool:
    names = inquiry.finder.paths.names
    return any(FILES[runner].fullmatch(name) or (runner == "make" and name.startswith("configure")) for name in names)


def _arguments(inquiry: Inquiry) -> Found:
    """One of our programs is given a flag or a subcommand that no code spells."""
    absent = {(note, claim.line, claim.column) for note, claim in inquiry.unexplained("argument", "flag")}
    cases = [(note, claim) for note, claim in inquiry.cases("argument") if claim.owner in inquiry.programs]
    suspects = [(note, claim) for note, claim in cases if (note, claim.line, claim.column) in absent]
    untraced = inquiry.finder.untraced({claim.name for _, claim in suspects}).difference(_GIVEN_BY_PARSERS)
    return ((note, unknown_at(claim)) for note, claim in suspects if claim.name in untraced)


def _near_matches(inquiry: Inquiry) -> Found:
    """The code defines a name that differs only in a plural or in a separator."""
    cases = inquiry.unexplained("name", "attribute", "example")
    near = {
        claim.name: near_spellings(claim.name)
        for _, claim in cases
        if is_distinctive(claim.name) or len(claim.name) > 8
    }
    probes = {Probe("name", each) for spellings in near.values() for each in spellings}
    homes = inquiry.finder.definitions_now(probes, 1)
    meant = {name: each for name, spellings in near.items() for each in spellings if homes[Probe("name", each)]}
    untraced = meant.keys() - {each.name for each in inquiry.finder.in_code([Probe("word", name) for name in meant])}
    return ((note, unknown_at(claim, new=meant[claim.name])) for note, claim in cases if claim.name in untraced)


_RULES: tuple[Callable[[Inquiry], Found], ...] = (
    _paths,
    _arguments,
    _scripts_and_flags,
    unknown_members.of_types,
    unknown_members.of_packages,
    unknown_members.of_go_packages,
    unknown_members.of_variables,
    unknown_members.of_functions,
    _near_matches,
)
