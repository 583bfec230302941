"""Stopping an edit that breaks a rule. Each match stops it once, so that an agent is never trapped."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from mdmem.agents.hooks.formats import HookInput
from mdmem.agents.hooks.pending_edits import texts_after
from mdmem.agents.hooks.seen import Seen
from mdmem.code.checkout import MAX_SOURCE_BYTES
from mdmem.code.fingerprint import source_lines
from mdmem.store import Store
from mdmem.workspace import Workspace, real_path_inside

if TYPE_CHECKING:
    from mdmem.model.rule_matches import RuleMatch

_MOST_MATCHES, _LONGEST_LINE = 8, 700
_OPENING = "This edit was not made, because it adds what the project's recorded decisions forbid:"
_CLOSING = (
    "The same edit will go through if it is sent again, and mdmem's review will then report it. A line that is a true "
    "exception takes an `mdmem-ignore` comment."
)


def before_edit(workspace: Workspace, given: HookInput, seen: Seen) -> str:
    """Return the reason to refuse the edit, or nothing."""

    def inside(path: str) -> Path | None:
        folder = Path(given.folders[0]) if given.folders else workspace.cwd
        return real_path_inside(workspace.root, folder / path.replace("\\", "/").replace("\0", ""))

    pending = texts_after(given, lambda path: _read(inside(path))) if given.edits else {}
    texts = {workspace.relative(file): text for path, text in pending.items() if (file := inside(path))}
    matches = Store(workspace).rules_broken_by(texts) if texts else ()
    lines = {path: source_lines(texts[path].encode(errors="replace")) for path in {each.path for each in matches}}
    marks = {_mark(each, lines[each.path]) for each in matches}
    # A refusal that cannot be recorded would be repeated for ever.
    new = {mark for mark in marks if seen.claim(mark) and seen.has(mark)}
    return _refusal([each for each in matches if _mark(each, lines[each.path]) in new]) if new else ""


def _mark(match: "RuleMatch", lines: list[str]) -> str:
    code = "".join("".join(lines[match.place.line : match.line]).split())
    return "\n".join(("rule", match.memory.id, match.entry.pattern, match.path, code))


def _refusal(matches: list["RuleMatch"]) -> str:
    from mdmem.render.terminal import short_line

    listed = [
        f"- {short_line(f'{each.path}:{each.line}: {each.alert.message}', _LONGEST_LINE)} ({each.memory.uri})"
        for each in matches[:_MOST_MATCHES]
    ]
    more = [f"- and {len(matches) - len(listed):,} more."] if len(matches) > len(listed) else []
    return "\n".join([_OPENING, *listed, *more, _CLOSING])


def _read(file: Path | None) -> str:
    with contextlib.suppress(OSError):
        if file and os.path.isfile(file) and file.stat().st_size <= MAX_SOURCE_BYTES:
            return "".join(f"{line}\n" for line in source_lines(file.read_bytes()))
    return ""
