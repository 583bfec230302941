"""An open memory: the findings of `check`, each at the words that it is about, and what replaced the memory."""

import re
from dataclasses import replace

from mdmem.alerts.engine import alerts_of
from mdmem.checks import near_duplicate
from mdmem.checks.findings import Finding
from mdmem.checks.rules import RULES
from mdmem.checks.run import findings
from mdmem.checks.scan import Scan
from mdmem.editor.model import FileView, PlacedFinding, Span
from mdmem.editor.targets import link_end
from mdmem.reader.reader import Reader
from mdmem.review.triage import actions_for

_RULES = RULES | {"near-duplicate": RULES["near-duplicate"]._replace(find=near_duplicate.find_by_search)}
# A private memory is never checked out on another system.
_PRIVATE_RULES = {name: rule for name, rule in _RULES.items() if name != "name"}
_TOKEN = re.compile(r"[^\s`\"']+")


def with_note(reader: Reader, view: FileView) -> FileView:
    path, private = view.path, not reader.is_shared(view.path)
    is_all_shared = all(reader.is_shared(row.path) for row in reader.rows.values())
    checked = reader if private or is_all_shared else reader.shared()
    found = findings(Scan(checked, read={path}, followed={path}), rules=_PRIVATE_RULES if private else _RULES)
    doc = reader.by_path.get(path)
    placed = tuple(
        PlacedFinding(_span(list(view.lines), each), each, _actions(checked, doc, each))
        for each in found
        if each.path == path
    )
    view = replace(view, is_note=True, findings=placed, is_pending=alerts_of(checked).is_pending)
    if doc is None:
        return view
    return replace(view, note=reader.hit(doc), successors=tuple(map(reader.memory, reader.lineage.current(doc))))


def _actions(reader: Reader, doc: int | None, finding: Finding) -> tuple[str, ...]:
    # A file that cannot be read in full cannot be edited either.
    if doc is None or finding.rule in ("frontmatter", "unreadable", "conflict"):
        return ()
    if finding.alert is None:
        return ("confirm", "dismiss") if finding.rule == "stale-tie" else ("dismiss",)
    # An included note is never written, but its buffer may be edited.
    is_renamed = finding.rule == "dead-mention" and finding.alert.replacement
    return tuple(dict.fromkeys([*(["follow"] if is_renamed else []), *actions_for(reader, doc, finding.alert)]))


def _span(lines: list[str], finding: Finding) -> Span:
    whole = Span.of_line(lines, finding.line - 1)
    text, column = "".join(lines[whole.line : whole.line + 1]), finding.column - 1
    # A tie's subject is `path#symbol`, which stands on two lines of the header.
    for subject in filter(None, (finding.subject, *finding.subject.split("#", 1)[::-1])):
        if (start := text.find(subject, column)) >= 0:
            return Span(whole.line, start, start + len(subject))
    if column > whole.start and (token := _TOKEN.match(text, column)):
        return Span(whole.line, column, max(link_end(text, column), token.end()))
    return whole
