"""Marking a note as archived, in a way that `restore` can reverse byte for byte.

The note's own `status` is not rewritten. Its key is renamed to `former_status`, so its value, quotes and comment stay.
"""

import re

from mdmem.files.endings import usual_ending
from mdmem.files.header import Entry, canonical_key, entries, find_header, split_lines
from mdmem.files.parse import FORMER_STATUS
from mdmem.files.splice import header_values, splice, without_empty_header

_PREFIX = "former_"
_STATUS_KEY = re.compile(rf"(?:{_PREFIX})*status")
_MARKS = {False: "status: archived", True: 'status = "archived"'}
# Without this, the result would look like that of a note that had no frontmatter.
_WAS_EMPTY = "  # the frontmatter was empty"


def archived_text(text: str) -> str:
    lines = split_lines(text)
    header = find_header(lines)
    if header is None:
        added = f"---\n{_MARKS[False]}\n---\n" + ("\n" if text else "")
        return added.replace("\n", usual_ending(lines)) + text
    found = entries(lines, header)
    if not found and not header.is_toml and (values := header_values(text)):
        # Its keys are indented or in braces.
        return splice(text, {"status": "archived", FORMER_STATUS: values.get("status")})
    place = header.end if not header.is_toml else found[-1].end if found else header.start
    # A `former_status` of the note's own becomes `former_former_status`.
    for entry in filter(_is_status, found):
        quote = lines[entry.start][0] if lines[entry.start][0] in "\"'" else ""
        lines[entry.start] = quote + _PREFIX + lines[entry.start].removeprefix(quote)
        place = entry.start if canonical_key(entry.key) == "status" else place
    remark = _WAS_EMPTY if header.start == header.end else ""
    lines.insert(place, _MARKS[header.is_toml] + remark + usual_ending(lines))
    return "".join(lines)


def restored_text(text: str) -> str:
    lines = split_lines(text)
    header = find_header(lines)
    found = list(filter(_is_status, entries(lines, header))) if header else []
    starts = {canonical_key(entry.key): entry.start for entry in found}
    mark = starts.get("status")
    if (
        header is None
        or mark is None
        or lines[mark].rstrip("\r\n").removesuffix(_WAS_EMPTY) != _MARKS[header.is_toml]
        or starts.get(FORMER_STATUS, mark + 1) != mark + 1
    ):
        # It was archived by hand, or by a release that rewrote the value.
        return splice(text, {"status": header_values(text).get(FORMER_STATUS), FORMER_STATUS: ""})
    for entry in found:
        lines[entry.start] = re.sub(r"""(?i)^(["']?)former[-_ ]""", r"\1", lines[entry.start])
    was_empty = _WAS_EMPTY in lines.pop(mark)
    return "".join(lines if was_empty else without_empty_header(lines))


def _is_status(entry: Entry) -> bool:
    return bool(_STATUS_KEY.fullmatch(canonical_key(entry.key)))
