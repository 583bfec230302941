"""What sessions add to a search by file: which of them changed it, and why."""

from collections.abc import Callable
from dataclasses import replace

from mdmem.model.query import Query
from mdmem.model.results import Hit, Passage, Results
from mdmem.reader.filters import field_filter
from mdmem.reader.reader import Reader
from mdmem.search.find import search, sessions_left_out
from mdmem.sessions.changes import shorten
from mdmem.text.turns import changed_files, write_file_entry

_MOST_PASSAGES = 2
_REASON_BYTES = 300


def search_by_file(reader: Reader, query: Query) -> Results:
    """A session's hit opens with its reason for changing `query.file`. Sessions that were not listed are counted."""
    results = search(reader, query)
    if not query.type and not query.text.strip():
        count = search(reader, replace(query, type="session", limit=0)).total
        return replace(results, warnings=(*results.warnings, *sessions_left_out(count, "list")))
    if not any(hit.memory.type == "session" for hit in results):
        return results
    row = next(iter(reader.rows.values()), None)
    if row is None:
        return results
    # The filter tests rows, so it is shown one that has a single file.
    is_tied = field_filter("file", tuple(query.file), reader).test

    def is_asked(path: str) -> bool:
        return is_tied(row._replace(type="session", files=(path,)))

    hits = (_explained(hit, is_asked, query) if hit.memory.type == "session" else hit for hit in results)
    return replace(results, hits=tuple(hits))


def _explained(hit: Hit, is_asked: Callable[[str], bool], query: Query) -> Hit:
    memory = hit.memory
    entries = list(changed_files(memory.body).items())
    reasons = []
    for path, why in [entry for entry in entries if is_asked(entry[0])][:_MOST_PASSAGES]:
        start = memory.body.find(write_file_entry(path, why).rstrip())
        line = memory.body_line + memory.body.count("\n", 0, max(start, 0))
        reasons.append(Passage(write_file_entry(path, shorten(why, _REASON_BYTES)).rstrip(), line))
    if not reasons:
        return hit
    matched = [each for each in hit.passages if each.highlights and each.line != reasons[0].line]
    passages = [reasons[0], *(matched if query.text.strip() else []), *reasons[1:]]
    # Only a few files are shown, and the one that was asked for must be among them.
    ties = sorted(hit.ties, key=lambda status: not is_asked(status.tie.path))
    return replace(hit, passages=tuple(passages[:_MOST_PASSAGES]), ties=tuple(ties))
