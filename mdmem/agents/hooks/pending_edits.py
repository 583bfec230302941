"""What files will hold once an agent's editing tool has run, worked out from the tool's arguments."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mdmem.agents.hooks.formats import HookInput, paths_in
from mdmem.text.encoding import with_line_feeds

_WHOLE_TEXT = ("content", "contents", "file_text")
_OLD_TEXT, _NEW_TEXT = ("old_string", "old_str", "oldString"), ("new_string", "new_str", "newString")
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+?)[ \t]*\n(?:\*\*\* Move to: (.+?)[ \t]*\n)?", re.M)


def texts_after(given: HookInput, read: Callable[[str], str]) -> dict[str, str]:
    """Return the new text of each file, by the path that the tool names. `read` gives a file's present text."""
    texts: dict[str, str] = {}
    if given.patch:
        _, *fields = _PATCHED_FILE.split(with_line_feeds(given.patch) + "\n")
        for action, path, new_path, body in zip(*[iter(fields)] * 4, strict=True):
            old = texts.get(path, read(path)) if action == "Update" else ""
            texts |= {path: "", new_path or path: "" if action == "Delete" else _patched(old, body)}
        return texts
    arguments = given.arguments
    several = next((each for key in ("edits", "replacements") if isinstance(each := arguments.get(key), list)), None)
    for edit in (each for each in several or [arguments] if isinstance(each, Mapping)):
        if path := next(paths_in(edit), "") or next(paths_in(arguments), ""):
            texts[path] = _edited(texts[path] if path in texts else read(path), edit)
    return texts


def _edited(text: str, edit: Mapping[str, Any]) -> str:
    whole, old, new = (_first_text(edit, keys) for keys in (_WHOLE_TEXT, _OLD_TEXT, _NEW_TEXT))
    if whole is not None or new is None:
        return text if whole is None else whole
    if not old:
        return text + new
    is_for_all = edit.get("replace_all") or edit.get("allow_multiple") or edit.get("expected_replacements", 1) != 1
    if old in text:
        return text.replace(old, new, -1 if is_for_all else 1)
    return _with_lines(text.split("\n"), [(old.strip("\n").split("\n"), new.strip("\n").split("\n"), "")])


def _first_text(edit: Mapping[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((with_line_feeds(edit[key]) for key in keys if isinstance(edit.get(key), str)), None)


def _patched(text: str, patch: str) -> str:
    """`patch` is one file's part of what Codex's `apply_patch` takes. Its hunks have no line numbers."""
    return _with_lines(text.split("\n") if text else [], list(_hunks(patch)))


def _hunks(patch: str) -> Iterator[tuple[list[str], list[str], str]]:
    """Yield the old lines, the new lines, and a line that stands somewhere above them."""
    pieces = ["", *re.split(r"(?m)^@@(.*)\n", re.split(r"(?m)^\*\*\* End Patch", patch)[0])]
    for heading, body in zip(pieces[::2], pieces[1::2], strict=True):
        lines = [line for line in body.rstrip("\n").split("\n") if body.strip() and not line.startswith("*** ")]
        yield [each[1:] for each in lines if each[:1] != "+"], [each[1:] for each in lines if each[:1] != "-"], heading


def _with_lines(lines: list[str], hunks: list[tuple[list[str], list[str], str]]) -> str:
    """The tools find the old lines whatever their indentation. If they cannot, nothing will be written."""
    bare = "".join(f"\n{line.strip()}" for line in lines) + "\n"
    result, done, offset = list[str](), 0, 0
    for old, new, heading in hunks:
        offset = max(bare.find(f"\n{heading.strip()}\n", offset), offset) if heading.strip() else offset
        if old or new:
            wanted = "".join(f"\n{line.strip()}" for line in old) + "\n"
            if (found := bare.find(wanted, offset) if old else len(bare) - 1) < 0:
                return "\n".join(lines)
            first = bare.count("\n", 0, found)
            result += [*lines[done:first], *new]
            done, offset = first + len(old), found + len(wanted) - 1
    return "\n".join([*result, *lines[done:]])
