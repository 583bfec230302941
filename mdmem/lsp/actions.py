"""Code actions. Editors ask at every move of the cursor, so each is only a command, and does its work when chosen."""

from collections.abc import Iterator

from lsprotocol import types

from mdmem.lsp import commands
from mdmem.lsp.diagnostics import alert_diagnostic, finding_diagnostic
from mdmem.lsp.documents import Shown
from mdmem.lsp.lenses import opening, short_title
from mdmem.lsp.positions import Positions
from mdmem.model.memory import Memory
from mdmem.render.terminal import one_line

_MOST_OPENED = 5


def actions(shown: Shown, positions: Positions, params: types.CodeActionParams) -> list[types.CodeAction]:
    start, end = params.range.start, params.range.end
    # A selection of whole lines ends at the start of the next.
    lines = range(start.line, end.line + (end.character > 0 or end.line == start.line))
    found = [*_for_alerts(shown, positions, lines), *_for_findings(shown, positions, lines)]
    # Skip memories that apply everywhere, or the editor would offer an action on every line.
    if params.context.trigger_kind != types.CodeActionTriggerKind.Automatic and not params.context.only:
        found += [types.CodeAction(each.title, command=each) for each in _on_request(shown, lines)]
    only = tuple(params.context.only or [""])
    unique = {(each.title, repr(each.command)): each for each in reversed(found) if (each.kind or "").startswith(only)}
    return list(unique.values())[::-1]


def _for_alerts(shown: Shown, positions: Positions, lines: range) -> Iterator[types.CodeAction]:
    for placed in (each for each in shown.view.alerts if each.span.line in lines):
        memory, alert = placed.hit.memory, placed.alert
        about = _about(shown, memory.path, alert.rule, alert.subject)
        offered = [
            opening(shown.root, "Open memory: ", [memory]),
            *_settle_actions(placed.actions, about, alert.replacement, memory),
        ]
        yield from (_quick_fix(each, alert_diagnostic(shown, positions, placed)) for each in offered)


def _for_findings(shown: Shown, positions: Positions, lines: range) -> Iterator[types.CodeAction]:
    view = shown.view
    for placed in (each for each in view.findings if each.span.line in lines and view.note):
        finding = placed.finding
        about = _about(shown, view.path, finding.rule, finding.subject)
        for command in _settle_actions(placed.actions, about, finding.alert.replacement if finding.alert else "", None):
            yield _quick_fix(command, finding_diagnostic(positions, placed))
    for successor in view.successors if 0 in lines else ():
        command = opening(shown.root, "Open its successor: ", [successor])
        yield types.CodeAction(command.title, types.CodeActionKind.QuickFix, command=command)


def _settle_actions(
    allowed: tuple[str, ...], about: dict[str, str], replacement: str, memory: Memory | None
) -> Iterator[types.Command]:
    """`memory` is None in the memory's own file, where it needs no naming."""
    named = f"memory: {short_title(memory)}" if memory else "this memory"
    subject = f" for {about['subject']}" if about["subject"] else ""
    where = f" in {named}" if memory else ""
    for action, title, command in (
        ("follow", f"Follow the rename to {replacement}{where}", commands.FOLLOW),
        ("confirm", f"Confirm {named}", commands.CONFIRM),
        ("supersede", f"Supersede {named}", commands.SUPERSEDE),
        ("dismiss", f"Dismiss {about['rule']}{subject}{where}", commands.DISMISS),
    ):
        if action in allowed:
            yield types.Command(one_line(title), command, arguments=[about])


def _on_request(shown: Shown, lines: range) -> Iterator[types.Command]:
    view = shown.view
    if view.note and not view.note.superseded:
        yield types.Command("Supersede this memory", commands.SUPERSEDE, arguments=[_about(shown, view.path)])
    if view.is_note or shown.error:
        return
    with_alert = {each.hit.memory.path for each in view.alerts if each.span.line in lines}
    here = {
        hit.memory.path: hit.memory
        for hit, region in view.memories
        if (region.first < lines.stop and lines.start < region.stop if region else 0 in lines)
    }
    for memory in [each for path, each in here.items() if path not in with_alert][:_MOST_OPENED]:
        yield opening(shown.root, "Open memory: ", [memory])
        yield types.Command(
            f"Supersede memory: {short_title(memory)}", commands.SUPERSEDE, arguments=[_about(shown, memory.path)]
        )
    symbol, last = view.symbol_at(lines.start), min(lines.stop, len(view.lines))
    if len(lines) > 1 and not (symbol and (symbol.first, symbol.stop) == (lines.start, last)):
        label, part = f"lines {lines.start + 1}-{last}", f":{lines.start + 1}-{last}"
    else:
        label, part = (symbol.symbol, f"#{symbol.symbol}") if symbol else ("this file", "")
    yield types.Command(
        one_line(f"Record a memory about {label}"), commands.RECORD, arguments=[{"uri": shown.uri, "part": part}]
    )
    if not part and any(view.lines[lines.start : lines.stop]):
        part = f":{lines.start + 1}"
    yield types.Command("Why is this here?", commands.WHY, arguments=[{"uri": shown.uri, "part": part}])


def _about(shown: Shown, path: str, rule: str = "", subject: str = "") -> dict[str, str]:
    return {"uri": shown.uri, "memory": path, "rule": rule, "subject": subject}


def _quick_fix(command: types.Command, diagnostic: types.Diagnostic) -> types.CodeAction:
    return types.CodeAction(command.title, types.CodeActionKind.QuickFix, [diagnostic], command=command)
