"""A file's bytes as a memory. No key is required, and broken frontmatter keeps what can be recovered."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from mdmem.files.conventions import first_heading, opening_line, read_record
from mdmem.files.header import Header, canonical_key, entries, find_header, split_lines
from mdmem.files.naming import read_name, stem
from mdmem.files.values import HeaderError, HeaderLimitError, read_values, recover_values
from mdmem.model.dates import UNDATED, read_moment
from mdmem.model.ids import derived_id
from mdmem.model.memory import CITATION_PREFIX, CONFIDENCES, MAX_MEMORY_BYTES, Memory, Tie, canonical_type
from mdmem.model.results import Problem, ProblemKind
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.text.markdown import Markdown
from mdmem.text.sections import find_parts, parse_needed

KEYS = (
    *("id", "title", "type", "created", "description", "tags", "domain", "project", "source", "session"),
    *("confidence", "status", "pinned", "stale_after", "supersedes", "files"),
)
FORMER_STATUS = "former_status"
"""Where `archive` keeps a status that the file had, for `restore`."""
_EMPTY = Markdown("")
_ID = re.compile(r"\w[\w.:-]{0,79}")


class Parsed(NamedTuple):
    """`memory` is None for a file that has to be skipped. Its `created` may lack a zone, or be `UNDATED`."""

    memory: Memory | None
    problems: tuple[Problem, ...] = ()
    broken: bool = False
    superseded_by: tuple[str, ...] = ()
    titled: bool = True
    """False where a heading or the file name stands in for a `title` key."""


def parse(path: str, raw: bytes, *, private: bool = False) -> Parsed:
    def skipped(reason: str, kind: ProblemKind = "unreadable") -> Parsed:
        return Parsed(None, (Problem(path, 1, f"skipped: {reason}", kind),), broken=True)

    if len(raw) > MAX_MEMORY_BYTES:
        return skipped("it is larger than 1 MiB. Split it into smaller memories.")
    decoded = decode(raw)
    text = with_line_feeds(decoded.text)
    if text.count("\0") > len(text) / 100 + 1:
        return skipped("it is not text. Move it out of the store.")
    lines = split_lines(text)
    header = find_header(lines)
    try:
        values, error = _read_or_recover(lines, header)
    except HeaderLimitError as limit:
        return skipped(f"its frontmatter cannot be read safely: {limit}. Simplify it.", "frontmatter")
    fields = _Fields(path, lines, header, values)
    if header and error:
        fields.problems.append(_broken_header(path, lines, header, error))
    if decoded.lossy:
        fields.problems.append(Problem(path, 1, "some bytes are not valid text. Save the file as UTF-8."))
    memory, superseded_by = fields.memory(private)
    return Parsed(memory, tuple(fields.problems), bool(error) or decoded.lossy, superseded_by, bool(fields.title()))


def _read_or_recover(lines: list[str], header: Header | None) -> tuple[dict[str, Any], HeaderError | None]:
    if header is None:
        return {}, None
    try:
        return read_values(lines, header), None
    except HeaderLimitError:
        raise
    except HeaderError as error:
        return recover_values(lines, header), error


def _broken_header(path: str, lines: list[str], header: Header, error: HeaderError) -> Problem:
    for index in range(header.start, header.end):
        if lines[index].startswith("<<<<<<< "):
            message = "broken frontmatter: it holds a merge conflict. Resolve the conflict."
            return Problem(path, index + 1, message, "conflict")
    message = f"broken frontmatter: {error}. Correct the line; its value may need quotes."
    return Problem(path, min(header.start + error.line, header.end) + 1, message, "frontmatter")


class _Fields:
    def __init__(self, path: str, lines: list[str], header: Header | None, values: dict[str, Any]) -> None:
        self.path, self.lines, self.header = path, lines, header
        self.values = {canonical_key(key): value for key, value in values.items()}
        self.extra = {key: value for key, value in values.items() if canonical_key(key) not in KEYS}
        self.problems: list[Problem] = []

    def memory(self, private: bool) -> tuple[Memory, tuple[str, ...]]:
        start = self.header.body_start if self.header else 0
        while start < len(self.lines) and not self.lines[start].strip():
            start += 1
        body = "".join(self.lines[start:])
        markdown = parse_needed(body)
        memory_id = self.text("id") if _ID.fullmatch(self.text("id")) else derived_id(self.identity(private))
        name = read_name(self.path, memory_id)
        declared_type = self.text("type") or self.nested("metadata", "type")
        # In mdmem's own files the body is free text: only the keys carry a status or a reversal.
        conventional = _EMPTY if name.generated and self.text("created") else markdown
        record = read_record(conventional, self.text(FORMER_STATUS) or self.text("status"))
        superseded_by = (*record.superseded_by, *self.references("superseded_by"))
        stale_after = self.moment("stale_after")
        memory = Memory(
            id=memory_id,
            path=self.path,
            title=self.title() or first_heading(markdown) or _readable(name.description or stem(self.path)),
            created=self.moment("created") or self.moment("date") or name.moment or record.moment or UNDATED,
            type=canonical_type(declared_type) or "note",
            description=self.text("description"),
            tags=tuple(dict.fromkeys(split_tags(self.values.get("tags")))),
            domain=clean_domain(self.text("domain")),
            project=self.text("project"),
            source=self.text("source"),
            session=self.text("session"),
            confidence=word if (word := self.text("confidence").casefold()) in CONFIDENCES else CONFIDENCES[0],
            status="archived" if self.text("status").casefold() == "archived" else record.status,
            pinned=self.text("pinned").casefold() in ("true", "yes", "on", "1"),
            stale_after=stale_after.date() if stale_after else None,
            supersedes=tuple(dict.fromkeys((*self.references("supersedes"), *record.supersedes))),
            files=tuple(read_ties(self.values.get("files"))),
            body=body,
            body_line=start + 1,
            private=private,
            extra=self.extra,
            parts=find_parts(markdown),
            opening_line=opening_line(markdown),
        )
        return memory, superseded_by

    def identity(self, private: bool) -> str:
        """The way to a private file differs between worktrees; its id must not."""
        return self.path[self.path.rfind("mdmem-private/") :] if private else self.path

    def text(self, key: str) -> str:
        return " ".join(next(_strings(self.values.get(key)), "").split())

    def nested(self, table: str, key: str) -> str:
        inner = self.values.get(table)
        return next(_strings(inner.get(key)), "") if isinstance(inner, dict) else ""

    def title(self) -> str:
        """A template's `{{title}}` is none, but a memory that has an id means what it says."""
        given = (text for key in ("title", "name") if (text := self.text(key)))
        return next((text for text in given if self.text("id") or not _is_placeholder(text)), "")

    def references(self, key: str) -> list[str]:
        found = (part.strip().removeprefix(CITATION_PREFIX) for text in self.texts(key) for part in text.split(","))
        return [reference for reference in found if reference.casefold() not in ("", "none", "n/a", "-")]

    def texts(self, key: str) -> Iterator[str]:
        return _strings(self.values.get(key))

    def moment(self, key: str) -> datetime | None:
        text = self.text(key)
        moment = read_moment(text.strip("[]")) if text else None
        if text and not moment and self.header and not _is_placeholder(text):
            line = next((each.start for each in entries(self.lines, self.header) if canonical_key(each.key) == key), 0)
            message = f"{key} {text!r} is not a clear date. Write YYYY-MM-DD."
            self.problems.append(Problem(self.path, line + 1, message, "date"))
        return moment


def split_tags(value: Any) -> Iterator[str]:
    """Tags from a list, or from one string: `a, b` or `#a #b`."""
    pieces = re.split(r"[,;]|\s#", value.strip("[]")) if isinstance(value, str) else _strings(value)
    for piece in pieces:
        if tag := " ".join(piece.split()).strip("\"'").lstrip("#"):
            yield tag


def clean_domain(text: str) -> str:
    return "/".join(part.strip() for part in text.split("/") if part.strip())


def read_ties(value: Any) -> Iterator[Tie]:
    for item in value.split(",") if isinstance(value, str) else value if isinstance(value, list) else [value]:
        if isinstance(item, str) and item.strip():
            path, _, symbol = item.strip().partition("#") if re.search(r"\.\w+#", item) else (item.strip(), "", "")
            yield Tie(_clean_path(path), symbol or None)
        elif isinstance(item, dict):
            keys = {canonical_key(key): text for key, text in item.items() if isinstance(text, str) and text}
            if "path" in keys:
                length = int(keys["length"]) if re.fullmatch(r"[0-9]{1,9}", keys.get("length", "")) else None
                symbol_name, start, end, digest = map(keys.get, ("symbol", "start", "end", "hash"))
                yield Tie(_clean_path(keys["path"]), symbol_name, start, end, length, digest)


def _clean_path(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _is_placeholder(text: str) -> bool:
    return text.startswith(("{{", "<%")) or (text.startswith("{") and text.endswith("}"))


def _readable(name: str) -> str:
    """A file name as a title. Bytes that are not UTF-8 would break whatever prints it."""
    return name.encode("utf-8", "replace").decode()
