"""Which memories may be offered unasked, and in what order. Only current guidance is offered."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from mdmem.code.paths import is_glob
from mdmem.files.imports import with_imports
from mdmem.files.places import follows_imports, is_loaded_by, known_agent
from mdmem.model.query import SESSION_TYPES
from mdmem.reader.filters import RowFilter
from mdmem.reader.quoting import ADVISES, LISTS, MENTIONS, Quote, best_quote
from mdmem.reader.reader import Reader
from mdmem.reader.weak_ties import Naming, by_note
from mdmem.recall.claude_rules import unread_by_claude

_GUIDANCE = ("decision", "anti_pattern", "bugfix", "pattern", "discovery")
_FEW_PAGES, _MOST_PAGES_READ, _MOST_PAGES = 2, 20, 2


def offered(reader: Reader, docs: Iterable[int]) -> list[int]:
    """The current guidance among `docs`, in order. A correction takes the place of what it replaces."""
    lineage = reader.lineage
    latest = (new for doc in docs for new in (lineage.current(doc) if doc in lineage.successors else []) or [doc])
    current = list(filter(reader.snapshot.is_current, dict.fromkeys(latest)))
    records = reader.records.among(current)
    return [doc for doc in current if doc not in records]


def new_to(agent: str, reader: Reader, docs: Iterable[int]) -> list[int]:
    """Without the files that the agent loads by itself, and those that they import."""
    rows, docs = reader.rows, list(docs)
    if not any(map(reader.is_included, docs)):
        return [doc for doc in docs if not is_loaded_by(agent, rows[doc].path)]
    by_path = reader.by_path
    loaded = {path for path in by_path if is_loaded_by(agent, path)}
    if known_agent(agent) == "claude":
        loaded -= unread_by_claude(reader.workspace, loaded)
    if follows_imports(agent):
        loaded = with_imports(loaded, lambda path: rows[by_path[path]].imports if path in by_path else ())
    return [doc for doc in docs if rows[doc].path not in loaded]


def offered_for_files(reader: Reader, files: RowFilter, agent: str) -> dict[int, Quote | None]:
    """What is new to the agent, each with the passage that speaks of the files, if it has one.

    Decisions and pitfalls come first, and a tie to one file before a tie to a folder or a glob. Memories that only
    mention a file come after all that are tied.
    """
    rows = reader.rows
    found = [doc for doc, row in rows.items() if row.type not in SESSION_TYPES and files.test(row)]
    weak = {doc for doc in found if files.is_weak and files.is_weak(rows[doc])}

    def order(doc: int) -> tuple[bool, bool]:
        is_broad = all(is_glob(path) or "." not in path.rpartition("/")[2][1:] for path in rows[doc].files)
        return rows[doc].type not in _GUIDANCE, is_broad

    namings = by_note(files.namings())
    tied = sorted((doc for doc in found if doc not in weak), key=order)
    quotes = {doc: best_quote(reader, doc, namings.get(doc, ())) if rows[doc].sections else None for doc in tied}
    quotes = {doc: quote if quote and quote.weight > LISTS else None for doc, quote in quotes.items()}
    records = reader.records.among(weak)
    speaking = new_to(agent, reader, sorted((doc for doc in found if doc in weak and doc not in records), key=order))
    quotes |= _worth_quoting(reader, {doc: namings[doc] for doc in speaking})
    docs = in_force(reader, {doc: quote.naming.line if quote else 0 for doc, quote in quotes.items()})
    return {doc: quotes.get(doc) for doc in new_to(agent, reader, offered(reader, docs))}


def in_force(reader: Reader, lines: Mapping[int, int]) -> Iterator[int]:
    """Each note, but where the line that would be quoted is in a superseded section, what holds in its place."""
    for doc, line in lines.items():
        replaced = [each for each in reader.superseded.at(doc, line) if each.in_effect]
        yield from (new for each in replaced for new in each.current) if replaced else [doc]


def is_page(reader: Reader, doc: int) -> bool:
    """Whether it is an adopted document, which was written to be looked up and not to be remembered."""
    return reader.is_included(doc) and reader.rows[doc].type not in _GUIDANCE


def _worth_quoting(reader: Reader, namings: dict[int, list[Naming]]) -> dict[int, Quote]:
    """A memory counts if it says anything of the file. Of pages, only the best two count.

    A manual uses the names of an API everywhere. So a page must name the file itself, or a symbol that is much of the
    file and that few pages use. Where the file is long or many pages name it, a page must also give advice.
    """
    pages = [doc for doc in namings if is_page(reader, doc)]
    quotes = [best_quote(reader, doc, namings[doc]) for doc in namings if doc not in pages]
    users = Counter(name for doc in pages for name in {each.name for each in namings[doc]})

    def is_telling(naming: Naming) -> bool:
        return naming.is_path or (naming.is_central and users[naming.name] <= _FEW_PAGES)

    def is_useful(quote: Quote) -> bool:
        naming = quote.naming
        return quote.weight >= (MENTIONS if naming.is_central and users[naming.name] <= _FEW_PAGES else ADVISES)

    telling = sorted((list(filter(is_telling, namings[doc])) for doc in pages), key=len, reverse=True)
    found = (best_quote(reader, own[0].doc, own) for own in telling[:_MOST_PAGES_READ] if own)
    useful = [quote for quote in found if quote and is_useful(quote)]
    best = sorted(useful, key=lambda each: (not each.naming.is_path, -each.weight))[:_MOST_PAGES]
    return {quote.naming.doc: quote for quote in (*quotes, *best) if quote and quote.weight > LISTS}
