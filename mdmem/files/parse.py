"""A file's bytes as a memory. No key is required, and broken frontmatter keeps what can be recovered."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from mdmem.files.conventions import is_index_page, is_placeholder, is_template, opening_line, title_of
from mdmem.files.header import Header, canonical_key, entries, find_header, split_lines
from mdmem.files.imports import imports_of
from mdmem.files.moments import signs_of_a_moment
from mdmem.files.naming import SKILL_FILE, read_name
from mdmem.files.places import RULE_TYPE, SKILL_TYPE, rule_place, skill_folder
from mdmem.files.records import read_record
from mdmem.files.scope import read_scope
from mdmem.files.values import HeaderError, HeaderLimitError, read_values, recover_values, strings_in
from mdmem.files.wikis import MAY_HAVE_TAGS, inline_tags, page_properties, split_aliases, split_tags
from mdmem.model.dates import UNDATED, read_moment
from mdmem.model.ids import derived_id
from mdmem.model.memory import CITATION_PREFIX, CONFIDENCES, MAX_MEMORY_BYTES, Memory, Tie, canonical_type
from mdmem.model.query import SESSION_TYPES
from mdmem.model.results import Problem, ProblemKind
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.text.markdown import Markdown
from mdmem.text.markup import as_markdown
from mdmem.text.merge_conflicts import conflict_lines
from mdmem.text.outline import cut_into_pieces, outline
from mdmem.text.sections import find_parts, parse_needed

KEYS = (
    *("id", "title", "type", "created", "description", "tags", "domain", "project", "source", "session"),
    *("confidence", "status", "pinned", "stale_after", "supersedes", "files"),
)
FORMER_STATUS = "former_status"
"""Where `archive` keeps a status that the file had, for `restore`."""
CONFIRMED_BY = "confirmed_by"
"""The agent that confirmed the memory last. A person's `confirm` takes the key out."""
# How other tools say when a note was written, the surest first. Such keys may also hold `true` or a name.
_OTHER_DATE_KEYS = tuple(
    re.compile(rf"(?:date|time)?_?(?:{word})_?(?:at|on|date|time)?")
    for word in ("created?|creation", "timestamp|datetime", "pub|publish(?:ed)?")
)
# Causes that an editor does not show, or that the parser's own message does not name.
_HEADER_REMEDIES = (
    (r"^ *\t", "Indent the line with spaces, not with a tab."),
    (r"[\x00-\x08\x0b-\x1f\x7f]", "Remove the invisible character from the line."),
    (r"=\xa0|\xa0=", "Replace the line's no-break space with a plain one."),
    (r"^```", "Remove the code fence."),
)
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
    is_boilerplate: bool = False
    """True for a template or an index page, which is not searched."""
    signs: int = 0
    """The `Sign`s that the note is a record."""


def parse(path: str, raw: bytes, *, private: bool = False) -> Parsed:
    def skipped(reason: str, kind: ProblemKind = "unreadable") -> Parsed:
        return Parsed(None, (Problem(path, 1, f"skipped: {reason}", kind),), broken=True)

    if len(raw) > MAX_MEMORY_BYTES:
        return skipped("it is larger than 1 MiB. Split it into smaller memories.")
    decoded = decode(raw)
    text = with_line_feeds(decoded.text)
    if text.count("\0") > len(text) / 100 + 1:
        return skipped("it is not text. Move it away, or list it under `exclude` in .mdmem.toml.")
    lines = split_lines(text)
    header = find_header(lines)
    try:
        values, error = _read_or_recover(lines, header)
    except HeaderLimitError as limit:
        return skipped(f"its frontmatter cannot be read safely: {limit}. Simplify it.", "frontmatter")
    fields = _HeaderFields(path, lines, header, values)
    if header and error:
        fields.problems.append(_broken_header(path, lines, header, error))
    if decoded.lossy:
        message = f"some bytes are not valid {decoded.encoding_name}. Save the file as UTF-8."
        fields.problems.append(Problem(path, 1, message))
    memory, superseded_by = fields.memory(private)
    # People paste conflicts to their agents, so in a session's dialogue they are a quotation.
    conflict = next(conflict_lines("".join(lines[: memory.body_line - 1]) if memory.type == "session" else text), 0)
    if conflict and all(each.kind != "conflict" for each in fields.problems):
        message = "it holds a merge conflict. Resolve the conflict or, to quote one, put it in a `text` fence."
        fields.problems.append(Problem(path, conflict, message, "conflict"))
    return Parsed(
        replace(memory, in_conflict=True) if conflict else memory,
        tuple(fields.problems),
        bool(error or conflict) or decoded.lossy,
        superseded_by,
        bool(fields.title()),
        fields.is_boilerplate,
        fields.signs,
    )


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
    index = min(header.start + error.line, header.end)
    line = "".join(lines[index : index + 1])
    remedies = (remedy for pattern, remedy in _HEADER_REMEDIES if re.search(pattern, line))
    remedy = next(remedies, "Correct the line; its value may need quotes.")
    return Problem(path, index + 1, f"broken frontmatter: {error}. {remedy}", "frontmatter")


class _HeaderFields:
    def __init__(self, path: str, lines: list[str], header: Header | None, values: dict[str, Any]) -> None:
        self.path, self.lines, self.header = path, lines, header
        self.values = {canonical_key(key): value for key, value in values.items()}
        self.extra = {key: value for key, value in values.items() if canonical_key(key) not in KEYS}
        self.problems: list[Problem] = []
        self.is_boilerplate = False
        self.signs = 0

    def memory(self, private: bool) -> tuple[Memory, tuple[str, ...]]:
        start = self.header.body_start if self.header else 0
        while start < len(self.lines) and not self.lines[start].strip():
            start += 1
        body = "".join(self.lines[start:])
        memory_id = self.text("id") if _ID.fullmatch(self.text("id")) else derived_id(self.identity(private))
        name = read_name(self.path, memory_id)
        # In mdmem's own files the body is free text: only the keys carry a status, a tag or a reversal.
        is_own = name.generated and bool(self.text("created"))
        translated = as_markdown(self.path, body)
        is_markdown, is_session = translated is body, self.type() in SESSION_TYPES
        has_tags = is_markdown and not is_own and bool(MAY_HAVE_TAGS.search(body))
        markdown = parse_needed(translated) if is_session else Markdown(translated)
        # A session has its own passages and pages.
        headings = () if is_session else outline(markdown, start + 1)
        listed_tags = [tag for key in ("tags", "tag") for tag in split_tags(self.values.get(key))]
        properties = {} if is_own else page_properties(body)
        self.values = properties | self.values
        record = read_record(self.path, _EMPTY if is_own else markdown, self.status())
        written = (*split_tags(properties.get("tags")), *record.tags, *(inline_tags(markdown) if has_tags else ()))
        text_tags = _new_tags(written, listed_tags)
        ties = tuple(read_ties(self.values.get("files")))
        scope = [glob for glob in (() if is_own else read_scope(self.path, self.values)) if Tie(glob) not in ties]
        opening = opening_line(markdown, is_decision=record.is_decision)
        if not is_own and not self.text("id"):
            title, date = self.text("title"), self.text("created") or self.text("date")
            self.is_boilerplate = is_template(self.path, markdown, title, date) or is_index_page(self.path, markdown)
        superseded_by = (*record.superseded_by, *self.references("superseded_by"))
        stale_after = self.moment("stale_after")
        memory = Memory(
            id=memory_id,
            path=self.path,
            title=self.title() or title_of(self.path, name.description, markdown),
            created=self.created() or name.moment or record.moment or self.other_date() or UNDATED,
            type=self.type() or ("decision" if record.is_decision else "note"),
            description=self.text("description"),
            tags=tuple(dict.fromkeys((*listed_tags, *text_tags))),
            domain=clean_domain(self.text("domain")),
            project=self.text("project"),
            source=self.text("source"),
            session=self.text("session"),
            confidence=word if (word := self.text("confidence").casefold()) in CONFIDENCES else CONFIDENCES[0],
            status="archived" if self.text("status").casefold() == "archived" else record.status,
            pinned=self.is_on("pinned"),
            stale_after=stale_after.date() if stale_after else None,
            supersedes=tuple(dict.fromkeys((*self.references("supersedes"), *record.supersedes))),
            files=(*ties, *map(Tie, scope)),
            body=body,
            body_line=start + 1,
            private=private,
            extra=self.extra,
            parts=find_parts(markdown, None if is_own else opening) if is_markdown else (),
            opening_line=opening,
            aliases=tuple(name for key in ("aliases", "alias") for name in split_aliases(self.values.get(key))),
            text_tags=tuple(text_tags),
            scope=tuple(scope),
            imports=() if is_session else imports_of(self.path, markdown),
            headings=headings,
            pieces=() if is_session else cut_into_pieces(markdown, headings, start + 1),
        )
        self.signs = int(signs_of_a_moment(memory, is_own=is_own))
        return memory, superseded_by

    def identity(self, private: bool) -> str:
        """Return the path that an id is derived from. For a private file, it is the same in every worktree."""
        return self.path[self.path.rfind("mdmem-private/") :] if private else self.path

    def text(self, key: str) -> str:
        return " ".join(next(strings_in(self.values.get(key)), "").split())

    def type(self) -> str:
        """Logseq can give a page several, as in `[[Feature]], [[Command]]`."""
        written = self.text("type") or self.nested("metadata", "type")
        declared = canonical_type(next(split_aliases(written), ""))
        is_rule = rule_place(self.path) or self.path.endswith((".mdc", ".instructions.md"))
        is_skill = skill_folder(self.path) or self.path.rpartition("/")[2] == SKILL_FILE
        return declared or (RULE_TYPE if is_rule else SKILL_TYPE if is_skill else "")

    def status(self) -> str:
        former = self.text(FORMER_STATUS) if self.text("status").casefold() == "archived" else ""
        return former or self.text("status") or ("draft" if self.is_on("draft") else "")

    def is_on(self, key: str) -> bool:
        return self.text(key).casefold() in ("true", "yes", "on", "1")

    def created(self) -> datetime | None:
        return self.moment("created") or self.moment("date")

    def other_date(self) -> datetime | None:
        """Keys of other tools, which may hold anything and so earn no warning."""
        keys = (key for pattern in _OTHER_DATE_KEYS for key in self.values if pattern.fullmatch(key))
        return next(filter(None, (read_moment(self.text(key).strip("[]")) for key in keys)), None)

    def nested(self, table: str, key: str) -> str:
        inner = self.values.get(table)
        return next(strings_in(inner.get(key)), "") if isinstance(inner, dict) else ""

    def title(self) -> str:
        """Return the title key. A placeholder such as `{{title}}` is ignored, unless the file has an id."""
        given = (text for key in ("title", "name") if (text := self.text(key)))
        return next((text for text in given if self.text("id") or not is_placeholder(text)), "")

    def references(self, key: str) -> list[str]:
        return read_references(self.values.get(key))

    def moment(self, key: str) -> datetime | None:
        text = self.text(key)
        moment = read_moment(text.strip("[]")) if text else None
        if text and not moment and self.header and not is_placeholder(text):
            line = next((each.start for each in entries(self.lines, self.header) if canonical_key(each.key) == key), 0)
            message = f"{key} {text!r} is not a clear date. Write YYYY-MM-DD."
            self.problems.append(Problem(self.path, line + 1, message, "date"))
        return moment


def _new_tags(tags: Iterable[str], known: list[str]) -> list[str]:
    """Each in its first spelling."""
    spellings = {tag.casefold(): "" for tag in known}
    for tag in tags:
        spellings.setdefault(tag.casefold(), tag)
    return list(filter(None, spellings.values()))


def clean_domain(text: str) -> str:
    return "/".join(part.strip() for part in text.split("/") if part.strip())


def read_references(value: Any) -> list[str]:
    found = (part.strip().removeprefix(CITATION_PREFIX) for text in strings_in(value) for part in text.split(","))
    return [reference for reference in found if reference.casefold() not in ("", "none", "n/a", "-")]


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
