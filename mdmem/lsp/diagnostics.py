"""Diagnostics: alerts on the code that raises them, and the findings of `check` in memories."""

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity

from mdmem.editor.model import CodeAlert, PlacedFinding, PlacedMatch, Span
from mdmem.lsp.documents import Shown
from mdmem.lsp.lenses import short_title
from mdmem.lsp.positions import Positions, start_of, uri_of
from mdmem.model.memory import CITATION_PREFIX
from mdmem.render.terminal import one_line, short_line

_SOURCE = "mdmem"
_LONGEST_CLAIM = 240


def diagnostics(shown: Shown, positions: Positions) -> Iterator[types.Diagnostic]:
    view = shown.view
    top = positions.range(Span.of_line(list(view.lines[:1]), 0))
    if shown.error:
        message = one_line(f"This file was not checked: {shown.error}")
        yield types.Diagnostic(top, message, DiagnosticSeverity.Information, source=_SOURCE)
    if view.note and view.note.superseded:
        titles = ", ".join(f'"{short_title(each)}" ({each.uri})' for each in view.successors)
        related = [_related(shown, each.path, 1, short_title(each)) for each in view.successors]
        message = f"Superseded by {titles}." if titles else "Superseded."
        yield types.Diagnostic(
            top, message, DiagnosticSeverity.Information, "superseded", source=_SOURCE, related_information=related
        )
    for section, ids in view.note.superseded_sections if view.note else ():
        heading = positions.range(Span.of_line(list(view.lines), section.line - 1))
        successors = ", ".join(CITATION_PREFIX + each for each in ids)
        message = f"This section is superseded by {successors}." if ids else "This section is superseded."
        yield types.Diagnostic(heading, one_line(message), DiagnosticSeverity.Information, "superseded", source=_SOURCE)
    for each in view.note.replacements if view.note else ():
        remark = each.remark(CITATION_PREFIX + each.id)
        message = f"{remark[0].upper()}{remark[1:]}."
        yield types.Diagnostic(top, message, DiagnosticSeverity.Information, "replacement", source=_SOURCE)
    yield from (alert_diagnostic(shown, positions, each) for each in view.alerts)
    yield from (_match_diagnostic(shown, positions, each) for each in view.matches)
    yield from (finding_diagnostic(positions, each) for each in view.findings)


def alert_diagnostic(shown: Shown, positions: Positions, placed: CodeAlert) -> types.Diagnostic:
    alert, memory = placed.alert, placed.hit.memory
    claim = short_line(placed.claim, _LONGEST_CLAIM)
    return types.Diagnostic(
        positions.range(placed.span),
        one_line(f'Memory: "{claim}" ({alert.message})'),
        DiagnosticSeverity.Warning if alert.severity == "high" else DiagnosticSeverity.Hint,
        alert.rule,
        source=_SOURCE,
        related_information=[_related(shown, memory.path, alert.line, short_title(memory))],
    )


def _match_diagnostic(shown: Shown, positions: Positions, placed: PlacedMatch) -> types.Diagnostic:
    """An old match passes a review, so it is only a hint."""
    alert, memory = placed.match.alert, placed.match.memory
    return types.Diagnostic(
        positions.range(placed.span),
        one_line(alert.message),
        DiagnosticSeverity.Warning if placed.is_new else DiagnosticSeverity.Hint,
        alert.rule,
        types.CodeDescription(uri_of(shown.root, memory.path)),
        _SOURCE,
        related_information=[_related(shown, memory.path, 1, short_title(memory))],
    )


def finding_diagnostic(positions: Positions, placed: PlacedFinding) -> types.Diagnostic:
    finding = placed.finding
    mild = DiagnosticSeverity.Hint if finding.alert and finding.severity == "low" else DiagnosticSeverity.Warning
    severity = DiagnosticSeverity.Error if finding.level == "error" else mild
    return types.Diagnostic(
        positions.range(placed.span), one_line(finding.message), severity, finding.rule, source=_SOURCE
    )


def _related(shown: Shown, path: str, line: int, message: str) -> types.DiagnosticRelatedInformation:
    location = types.Location(uri_of(shown.root, path), start_of(line - 1))
    return types.DiagnosticRelatedInformation(location, message)
