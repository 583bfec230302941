"""The memories about a piece of code, the most exact first."""

from enum import IntEnum

from mdmem.alerts.engine import alerts_of
from mdmem.code.code_file import pins_code
from mdmem.code.fingerprint import overlap
from mdmem.code.paths import covers
from mdmem.history.renames import renames_of
from mdmem.model.memory import TieStatus
from mdmem.model.query import SESSION_TYPES
from mdmem.model.results import Hit
from mdmem.reader.filters import field_filter
from mdmem.reader.quoting import LISTS, Quote, best_quote, quoted_hit
from mdmem.reader.reader import Reader
from mdmem.reader.weak_ties import Naming, WeakTies, by_note
from mdmem.why.target import CodeTarget

_MOST_PASSED_OVER = 30


class Closeness(IntEnum):
    EXACT = 0
    OVERLAPPING = 1
    NAMES_SYMBOL = 2
    FILE = 3
    NAMES_FILE = 4
    FOLDER = 5


def memories_about(reader: Reader, target: CodeTarget) -> dict[int, list[Naming]]:
    """Each with the places where it names the code.

    Archived ones are left out, as are those about other parts of the file. Records follow the guidance that is as
    close, and those that no longer hold come last.
    """
    rows = {doc: row for doc, row in reader.rows.items() if row.type not in SESSION_TYPES and row.status != "archived"}
    if not rows:
        return {}
    # From the top, wherever the user stands.
    about_file = field_filter("file", (str(reader.workspace.root / target.path),), reader)
    docs = [doc for doc, row in rows.items() if about_file.test(row)]
    paths = [target.path, *renames_of(reader.checkout).former_paths(target.path)]
    mentions = WeakTies(reader, [target.path, *(path for path in paths[1:] if not reader.checkout.is_file(path))])
    found: dict[int, list[tuple[Closeness, int]]] = {doc: [] for doc in docs}
    source = reader.checkout.source(target.path) if target.blocks else None
    named = mentions.naming_symbols([each.names for each in source.symbols_at(target.blocks)]) if source else []
    of_symbols, of_file = by_note(named), by_note(mentions.naming_paths() if target.blocks else mentions.namings)
    for doc in of_symbols.keys() & rows.keys():
        found.setdefault(doc, []).append((Closeness.NAMES_SYMBOL, 0))
    for doc in of_file.keys() & found.keys():
        found[doc].append((Closeness.NAMES_FILE, 0))
    alerts_of(reader).load(doc for doc in docs if rows[doc].files)
    for doc in docs:
        # A personal memory's ties are not checked, but they still say which code it is about.
        ties = reader.hit(doc).ties if rows[doc].store else alerts_of(reader).ties(doc)
        found[doc] += filter(None, (_closeness(reader, target, paths, status) for status in ties))
    about = [doc for doc in rows if found.get(doc)]
    records = reader.records.among(about)
    about.sort(key=lambda doc: (not reader.snapshot.is_current(doc), min(found[doc]), doc in records))
    return {doc: of_symbols.get(doc) or of_file.get(doc, []) for doc in about}


def best_hits(reader: Reader, about: dict[int, list[Naming]], limit: int) -> tuple[Hit, ...]:
    """A note is quoted where it speaks of the code. An adopted page that only lists it follows the others."""
    quotes: dict[int, Quote | None] = {}
    listing: list[int] = []
    for doc, namings in about.items():
        if len(quotes) - len(listing) == limit or len(listing) == _MOST_PASSED_OVER:
            break
        quote = quotes[doc] = best_quote(reader, doc, namings)
        listing += (
            [doc] if quote and quote.weight == LISTS and reader.is_included(doc) and not reader.rows[doc].files else []
        )
    docs = [*(doc for doc in quotes if doc not in listing), *listing, *(doc for doc in about if doc not in quotes)]
    docs = _successors_first(reader, docs, quotes)[:limit]
    alerts_of(reader).load(docs)
    return tuple(
        quoted_hit(reader, doc, quotes.get(doc) or best_quote(reader, doc, about.get(doc, ()))) for doc in docs
    )


def _successors_first(reader: Reader, docs: list[int], quotes: dict[int, Quote | None]) -> list[int]:
    """Where a quotation is of a superseded section, what holds takes its place, and the note goes to the end."""
    replaced = {
        doc: [new for each in found for new in each.current]
        for doc, quote in quotes.items()
        if quote and (found := [each for each in reader.superseded.at(doc, quote.naming.line) if each.in_effect])
    }
    return list(dict.fromkeys([*(new for doc in docs for new in replaced.get(doc, [doc])), *replaced]))


def _closeness(reader: Reader, target: CodeTarget, paths: list[str], status: TieStatus) -> tuple[Closeness, int] | None:
    """Return how closely a tie fits the target, and a distance that orders ties of equal closeness."""
    tie = status.tie._replace(path=status.moved_to or status.tie.path)
    if tie.path not in paths and not covers(target.path, tie.path):
        return (Closeness.FOLDER, -len(tie.path)) if any(covers(tie.path, path) for path in paths) else None
    if not target.blocks or not pins_code(tie):
        return Closeness.FILE, int(pins_code(tie) or tie.path not in paths)
    source = reader.checkout.source(target.path)
    place = source.find(tie) if source else None
    if place is None or not overlap(place.blocks, target.blocks):
        return None
    sizes = [sum(stop - first for first, stop in blocks) for blocks in (place.blocks, target.blocks)]
    return Closeness.EXACT if place.blocks == target.blocks else Closeness.OVERLAPPING, abs(sizes[0] - sizes[1])
