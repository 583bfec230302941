"""Completion in a memory: keys and their values in the header, and links, paths and symbols in the text.

The header is read by its lines and not as YAML, since it is half-typed whenever this is asked.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from mdmem.editor.model import Suggestion
from mdmem.files.header import canonical_key
from mdmem.files.naming import split_anchor
from mdmem.files.parse import KEYS
from mdmem.model.forbidden import FORBID_KEY
from mdmem.model.memory import CITATION_PREFIX, CONFIDENCES, DISMISSED_KEY, DOMAIN_PIN_KEY, Memory
from mdmem.model.query import Query
from mdmem.model.results import Hit
from mdmem.reader.filters import known_types
from mdmem.reader.reader import Reader
from mdmem.search.find import search
from mdmem.text.markdown import Link

_MOST = 100
_MOST_MEMORIES = 20
_ALL_KEYS = (*KEYS, "aliases", DISMISSED_KEY, DOMAIN_PIN_KEY, FORBID_KEY)
_FIXED_VALUES = {
    "confidence": CONFIDENCES,
    "status": ("archived", "draft", "proposed", "accepted", "rejected", "deprecated"),
    "pinned": ("true", "false"),
    DOMAIN_PIN_KEY: ("true", "false"),
}
_KEY = re.compile(r"([\w-]+) *:")
_BEFORE_A_VALUE = re.compile(r"""(?:.*[,\[]|\s*(?:- )?\s*[\w-]+:(?!//)|\s*-)?\s*["']?""")
_TIED_PATH = re.compile(r"""path: *["']?([^"'\n]+)""")
_CITING = re.compile(rf"{CITATION_PREFIX}(\w*)$")
_WIKI_LINKING = re.compile(r"\[\[([^\[\]|#]*)$")
_ANCHORING = re.compile(
    rf"(?:\[\[(?P<wiki>[^\[\]|#]*)|(?P<cited>{CITATION_PREFIX}[\w.:-]+)|\]\((?P<linked>[^()\s#]*))#(?P<typed>[^\[\]()|#]*)$"
)
_UNFIT_FOR_A_WIKI_LINK = re.compile(r"[\[\]|#^/,]")


def suggestions(reader: Reader, path: str, lines: list[str], line: int, column: int) -> list[Suggestion]:
    before = "".join(lines[line : line + 1])[:column]
    fences = [number for number, text in enumerate(lines) if text.rstrip() in ("---", "...")]
    end = fences[1] if len(fences) > 1 else len(lines) + 1
    if fences[:1] == [0] and 0 < line < end:
        return list(islice(_in_header(reader, path, lines[1:end], line - 1, before), _MOST))
    return list(islice(_in_text(reader, path, lines, line, before), _MOST))


def _in_header(reader: Reader, path: str, header: list[str], line: int, before: str) -> Iterator[Suggestion]:
    keys = {number: canonical_key(found[1]) for number, text in enumerate(header) if (found := _KEY.match(text))}
    if re.fullmatch(r"\w*", before):
        yield from (Suggestion("key", key, f"{key}: ", 0) for key in _ALL_KEYS if key not in keys.values())
        return
    key = keys.get(max((number for number in keys if number <= line), default=-1), "")
    opening = _BEFORE_A_VALUE.match(before)
    start = opening.end() if opening else 0
    typed = before[start:]
    if key == "files" and re.fullmatch(r" +\w*", before) and _TIED_PATH.search(header[line - 1]):
        yield Suggestion("key", "symbol", "symbol: ", start)
    elif key == "files" and before.lstrip(" -").startswith("symbol:"):
        paths = _TIED_PATH.findall("\n".join(header[:line]))
        yield from _symbols(reader, paths[-1].strip(), typed, start) if paths else ()
    elif key == "files":
        yield from _files(reader, typed, start)
    elif key == "supersedes" and "#" in typed:
        anchor = typed.rpartition("#")[2]
        docs = reader.references.candidates(split_anchor(typed)[0])
        yield from _headings(reader, path, docs, anchor, len(before) - len(anchor))
    elif key == "supersedes":
        for memory in _memories(reader, path, typed.removeprefix(CITATION_PREFIX)):
            yield Suggestion("memory", memory.title, memory.id, start, memory.id)
    else:
        yield from (Suggestion("value", each, each, start) for each in _having(typed, _values(reader, path, key)))


def _values(reader: Reader, path: str, key: str) -> Iterable[str]:
    """Return the values to offer for a key, the commonest first. This file's are left out, as one is half typed."""
    if key == "type":
        return [each for each in known_types(reader) if each != "session"]
    if key in ("tags", "domain", "project"):
        rows = [row for row in reader.rows.values() if row.path != path and not row.store]
        used = (tag for row in rows for tag in row.tags) if key == "tags" else (getattr(row, key) for row in rows)
        return [value for value, _ in Counter(used).most_common() if value]
    return _FIXED_VALUES.get(key, ())


def _in_text(reader: Reader, path: str, lines: list[str], line: int, before: str) -> Iterator[Suggestion]:
    if (found := _ANCHORING.search(before)) and (found["wiki"] is not None or " " not in found["typed"]):
        is_wiki, target = found["wiki"] is not None, found["wiki"] or found["cited"] or found["linked"]
        link = Link("wiki" if is_wiki or not target else "inline", target or "", 0, 0)
        docs = reader.links.resolve(path, link)
        yield from _headings(reader, path, docs, found["typed"], found.start("typed"), by_title=is_wiki)
    elif found := _CITING.search(before):
        for memory in _memories(reader, path, found[1]):
            yield Suggestion("memory", memory.title, memory.id, found.start(1), memory.id)
    elif found := _WIKI_LINKING.search(before):
        closing = "" if lines[line][len(before) :].startswith("]]") else "]]"
        for memory in _memories(reader, path, found[1]):
            name = memory.id if _UNFIT_FOR_A_WIKI_LINK.search(memory.title) else memory.title
            yield Suggestion("memory", memory.title, name + closing, found.start(1), memory.id)
    elif before.count("`") % 2 and " " not in (typed := before.rpartition("`")[2]) and "```" not in before:
        start, doc = len(before) - len(typed), reader.by_path.get(path)
        for tied in dict.fromkeys(reader.rows[doc].files if doc is not None else ()):
            yield from _symbols(reader, tied, typed, start)
        yield from _files(reader, typed, start)


def as_typed(reader: Reader, typed: str, limit: int) -> tuple[Hit, ...]:
    """A search whose last word may be unfinished."""
    starts = (f"{word}*" for word in re.findall(r"(?<!\S)\w+$", typed))
    return search(reader, Query.of(" ".join([typed, *starts]), {"limit": limit})).hits


def _memories(reader: Reader, path: str, typed: str) -> list[Memory]:
    """By the start of their id, and then by their words. Those whose titles have what was typed come first."""
    by_id = map(reader.memory, reader.links.cited(typed)[:_MOST_MEMORIES] if len(typed) > 2 else ())
    by_words = [hit.memory for hit in as_typed(reader, typed, _MOST_MEMORIES)]
    by_words.sort(key=lambda memory: typed.casefold() not in memory.title.casefold())
    # A link from a shared file would give a private title away, and lead nowhere for the team.
    linkable = (each for each in (*by_id, *by_words) if not each.private or reader.workspace.is_private(path))
    return list({memory.path: memory for memory in linkable if memory.path != path}.values())


def _headings(
    reader: Reader, path: str, docs: list[int], typed: str, start: int, *, by_title: bool = False
) -> Iterator[Suggestion]:
    """Of the first of `docs`, in their order. Vaults name a heading by its title, and all else by its anchor."""
    for memory in map(reader.memory, docs[:1]):
        for each in memory.headings if not memory.private or reader.workspace.is_private(path) else ():
            if typed.casefold() in f"{each.anchor} {each.title}".casefold():
                is_titled = by_title and memory.section_named(each.title) == each
                text = each.title if is_titled and not _UNFIT_FOR_A_WIKI_LINK.search(each.title) else each.anchor
                yield Suggestion("memory", each.title, text, start, f"#{each.anchor}")


def _files(reader: Reader, typed: str, start: int) -> Iterator[Suggestion]:
    path, mark, symbol = typed.partition("#")
    if mark:
        yield from _symbols(reader, path, symbol, start + len(path) + 1)
        return
    store = f"{reader.workspace.store}/"
    files = (file for file in reader.checkout.files if typed.startswith(store) or not file.startswith(store))
    yield from (Suggestion("file", file, file, start) for file in _having(typed, files))


def _symbols(reader: Reader, path: str, typed: str, start: int) -> Iterator[Suggestion]:
    source = reader.checkout.source(path)
    names = map(source.outline.name_of, source.outline.symbols) if source else ()
    yield from (Suggestion("symbol", name, name, start, path) for name in _having(typed, names))


def _having(typed: str, values: Iterable[str]) -> list[str]:
    """Return the values that contain the typed text, with those that start with it first."""
    typed = typed.casefold()
    return sorted(
        (each for each in values if typed in each.casefold()), key=lambda each: not each.casefold().startswith(typed)
    )
