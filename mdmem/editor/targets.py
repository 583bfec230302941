"""Where a file's citations, links and ties lead, and which memories link back to it."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mdmem.alerts.engine import alerts_of
from mdmem.code.code_file import pins_code
from mdmem.code.fingerprint import source_lines
from mdmem.editor.model import Reference, Span, Target
from mdmem.files.header import canonical_key, entries, find_header, split_lines
from mdmem.files.naming import split_anchor
from mdmem.model.memory import CITATION_PREFIX, TieStatus
from mdmem.reader.link_table import ANCHORED_CITATION
from mdmem.reader.links import linked_paths
from mdmem.reader.reader import Reader
from mdmem.reader.references import section_of
from mdmem.text.markdown import Markdown

SHOWN_LINES = 12
_LINK = re.compile(rf"!?\[\[.*?\]\]|!?\[.*?\](?:\(.*?\)|\[.*?\]|: *\S+)?|<\S*>|{ANCHORED_CITATION.pattern}")
_LISTED = re.compile(r"""[^\s,\[\]"']+""")
_COMMENT = re.compile(r"\s#.*")


def link_end(text: str, column: int) -> int:
    """Where the link or the citation that starts at `column` ends."""
    found = _LINK.match(text, column)
    return found.end() if found else column


def citations(reader: Reader, lines: list[str]) -> Iterator[Target]:
    """In any file: a comment in code may cite a memory too."""
    for number, line in enumerate(lines):
        for found in ANCHORED_CITATION.finditer(line) if CITATION_PREFIX in line else ():
            yield from _to_memory(reader, Span(number, *found.span()), reader.links.cited(found[1]), found[2] or "")


def note_targets(reader: Reader, doc: int, lines: list[str]) -> Iterator[Target]:
    yield from _in_header(reader, doc, lines)
    memory = reader.memory(doc)
    for link in Markdown(memory.body).links if "[" in memory.body else ():
        line = memory.body_line - 1 + link.line
        span = Span(line, link.column, link_end(lines[line], link.column))
        name, _, anchor = link.target.partition("#")
        if docs := reader.links.resolve(memory.path, link) if name else [doc]:
            # A wiki link may spell out the path of headings, as in `[[Operations#Deploying#Rolling back]]`.
            yield from _to_memory(reader, span, docs, anchor.rpartition("#")[2])
        else:
            files = filter(reader.checkout.is_file, linked_paths(memory.path, link.target))
            yield from [Target(span, path) for path in files][:1]


def backlinks(reader: Reader, doc: int) -> Iterator[Reference]:
    """The links and citations in other memories, and the reversals that name this one."""
    places = [
        (each, reader.memory(each).body_line - 1 + link.line, link.column)
        for each, link in reader.links.leading_to(doc)
    ]
    for new in reader.lineage.later_links.get(doc, ()):
        places.append((new, reader.texts.line_of(new, "supersedes", reader.rows[doc].id) - 1, -1))
    for source, line, column in places:
        lines = source_lines(reader.texts.of(source).encode())
        text = "".join(lines[line : line + 1])
        span = Span(line, column, link_end(text, column)) if column >= 0 else Span.of_line(lines, line)
        yield Reference(reader.rows[source].path, span, text)


def _in_header(reader: Reader, doc: int, lines: list[str]) -> Iterator[Target]:
    ended = split_lines("\n".join([*lines, ""]))
    header = find_header(ended)
    for entry in entries(ended, header) if header else ():
        key = canonical_key(entry.key)
        words = [
            (Span(number, *found.span()), found[0])
            for number in (range(entry.start, entry.end) if key in ("supersedes", "files") else ())
            for found in _LISTED.finditer(_COMMENT.sub("", lines[number]), entry.column if number == entry.start else 0)
        ]
        if key == "supersedes":
            for span, word in words:
                docs = reader.references.candidates(word) if word != "-" else []
                yield from _to_memory(reader, span, docs, split_anchor(word)[1])
        elif key == "files":
            yield from _ties(reader, doc, lines, words)


def _ties(reader: Reader, doc: int, lines: list[str], words: list[tuple[Span, str]]) -> Iterator[Target]:
    """The ties stand in the header in their order. Each reaches from its path to the next one's."""
    waiting, target = list(alerts_of(reader).ties(doc)), None
    for span, word in words:
        path = word.removeprefix("./").partition("#")[0]
        if status := next((each for each in waiting if each.tie.path.split(" ")[0] == path), None):
            waiting.remove(status)
            target = _to_code(reader, span, status)
            yield from [target] if target else []
        elif target and span.line != target.span.line and not lines[span.line].lstrip().startswith("-"):
            target = target._replace(span=Span.of_line(lines, span.line))
            yield target


def _to_code(reader: Reader, span: Span, status: TieStatus) -> Target | None:
    path = status.moved_to or status.tie.path
    source = reader.checkout.source(path)
    if source is None:
        return None
    found = source.find(status.tie) if pins_code(status.tie) else None
    first, stop = found.blocks[0] if found else (0, 0)
    return Target(span, path, None, first, tuple(reader.quoted_lines(source)[first:stop][:SHOWN_LINES]), status)


def _to_memory(reader: Reader, span: Span, docs: list[int], anchor: str) -> Iterator[Target]:
    """An anchor that names no section leads to the top of its note, as it does in a browser."""
    for doc in docs[:1]:
        section = section_of(reader.memory(doc), unquote(anchor).strip())
        yield Target(span, reader.rows[doc].path, reader.hit(doc, (), section), section.line - 1 if section else 0)
