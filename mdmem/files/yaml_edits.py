"""Changing the values of a YAML text down to single items and nested keys. All other characters stay."""

import re
from typing import Any

from mdmem.files.alignment import align
from mdmem.files.compose import as_read, entry_lines, inline, item_lines, scalar
from mdmem.files.yaml_spans import Member, Span, comments_in, find_spans

_COMMA = re.compile(r"(?:\s|#.*+)*+,")
_REST_OF_LINE = re.compile(r"[ \t]*+,?[ \t]*+(?:#.*+)?\n")


def edit_yaml(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """`text`, which ends in a line feed and reads as `old`, changed to read as `new`."""
    root = find_spans(text, old)
    if root is None:
        return text + "".join(f"{line}\n" for key, value in new.items() for line in entry_lines(key, value))
    editor = _Editor(text)
    editor.change_members(root, old, new)
    return editor.text


class _Editor:
    """Works from the end of the text to its start, so that the spans still to be edited stay where they are."""

    def __init__(self, text: str) -> None:
        self.text = text

    def change_members(self, span: Span, old: Any, new: Any) -> None:
        keys = list(old) if isinstance(old, dict) else None
        if keys is None:
            kept, added = align(old, new)
        else:
            kept = {index: new[key] for index, key in enumerate(keys) if key in new}
            added = {len(keys) - 1: [(key, value) for key, value in new.items() if key not in old]}
        is_flow = span.style == "flow"
        for index in reversed(range(-1, len(span.members))):
            if items := added.get(index):
                (self._add_in_flow if is_flow else self._add_in_block)(span, index, items, keys is not None)
            if index in kept:
                key = keys[index] if keys else None
                self._change(span.members[index], key, old[index if key is None else key], kept[index], is_flow)
            elif index >= 0:
                (self._remove_in_flow if is_flow else self._remove_in_block)(span, index)

    def _change(self, member: Member, key: str | None, old: Any, new: Any, in_flow: bool) -> None:
        span = member.value
        if as_read(new) == old:
            return
        if span.style in ("flow", "block") and isinstance(new, type(old)) and new:
            self.change_members(span, old, new)
            return
        margin, below = self._margin(member.start), list[str]()
        if isinstance(new, str) and span.style in ("'", '"'):
            written = scalar(new, quote=span.style)
        elif in_flow or not isinstance(new, list | dict) or not new:
            written = inline(new, in_flow=in_flow)
        elif key is None:
            first, *below = item_lines(new, "")
            written = first.removeprefix("- ")
        else:
            first, *below = entry_lines(key, new)
            written = first.removeprefix(f"{scalar(key)}:").lstrip()
        # Lines that follow must be indented under the key or the dash, and a block list may stand at the key's margin.
        start = span.start
        if span.style == "block" or (below and key is None) or not written:
            start = self.text.index(":", member.label_end) + 1 if key is not None else member.label_end
        below += [*re.findall("#.*", self.text[start : span.start]), *comments_in(self.text, span)]
        self._insert_lines(span.end, [margin + line for line in below])
        gap = " " if written and not in_flow and not self.text[start - 1].isspace() else ""
        self._replace(start, span.end, gap + written)

    def _add_in_block(self, span: Span, index: int, items: list[Any], are_pairs: bool) -> None:
        member = span.members[max(index, 0)]
        margin = self._margin(member.start)
        lines = [line for item in items for line in (entry_lines(*item) if are_pairs else item_lines(item, ""))]
        if index < 0:
            self._replace(member.start, member.start, "".join(f"{line}\n{margin}" for line in lines))
            return
        # Comments that are indented under the member belong to it.
        trailing = re.compile(rf".*+(?:\n{margin} ++#.*+)*+").match(self.text, member.value.end)
        assert trailing
        self._insert_lines(trailing.end(), [margin + line for line in lines])

    def _add_in_flow(self, span: Span, index: int, items: list[Any], are_pairs: bool) -> None:
        texts = [inline(dict([item]))[1:-1] if are_pairs else inline(item, in_flow=True) for item in items]
        if not span.members:
            opening = self.text.index("{" if are_pairs else "[", span.start) + 1
            self._replace(opening, opening, ", ".join(texts))
            return
        member = span.members[max(index, 0)]
        end, margin, is_alone = member.value.end, self._margin(member.start), self._is_alone(member)
        if index < 0:
            separator = f",\n{margin}" if is_alone else ", "
            self._replace(member.start, member.start, "".join(text + separator for text in texts))
        elif is_alone and self.text.startswith(",", end + _spaces_at(self.text, end)):
            self._insert_lines(end, [f"{margin}{text}," for text in texts])
        elif is_alone and not _COMMA.match(self.text, end):
            self._insert_lines(end, [margin + f",\n{margin}".join(texts)])
            self._replace(end, end, ",")
        else:
            self._replace(end, end, "".join(f", {text}" for text in texts))

    def _remove_in_block(self, span: Span, index: int) -> None:
        """A comment on the member's own lines goes with it, and one that has a line to itself stays."""
        member = span.members[index]
        start, end = self._line_start(member.start), self.text.index("\n", member.value.end) + 1
        inner = set(comments_in(self.text, Span(member.start, end, "block", (member,))))
        kept = "".join(line for line in self.text[start:end].splitlines(keepends=True) if line.strip() in inner)
        if lead := self.text[start : member.start].rstrip():
            # The first key of `- path: a.py` shares its line with the dash, which the next key takes over.
            if not kept and re.compile(r" ++[^\s#]").match(self.text, end):
                start, end = member.start, end + member.start - start
            else:
                kept = f"{lead}\n{kept}"
        self._replace(start, end, kept)

    def _remove_in_flow(self, span: Span, index: int) -> None:
        member = span.members[index]
        start, end = member.start, member.value.end
        if comma := _COMMA.match(self.text, end):
            self._replace(comma.end() - 1, comma.end(), "")
        if self._is_alone(member):
            self._replace(self._line_start(start), self.text.index("\n", end) + 1, "")
        elif comma:
            is_last_on_line = _REST_OF_LINE.match(self.text, end)
            self._replace(start, end if is_last_on_line else end + _spaces_at(self.text, end), "")
        else:
            before = span.members[index - 1].value.end if index else start
            self._replace(before if self.text[before:start].strip() == "," else start, end, "")

    def _is_alone(self, member: Member) -> bool:
        """Whether no other member, and no bracket, shares a line with this one."""
        lead = self.text[self._line_start(member.start) : member.start]
        return not lead.strip() and bool(_REST_OF_LINE.match(self.text, member.value.end))

    def _insert_lines(self, position: int, lines: list[str]) -> None:
        """Puts them below the line that has `position`."""
        end = self.text.index("\n", position) + 1
        self._replace(end, end, "".join(f"{line}\n" for line in lines))

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def _margin(self, position: int) -> str:
        return " " * (position - self._line_start(position))


def _spaces_at(text: str, position: int) -> int:
    return len(text) - position - len(text[position:].lstrip(" "))
