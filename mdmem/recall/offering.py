"""Which memories may be offered unasked, and in what order. Nobody asked, so only current guidance."""

from collections.abc import Iterable

from mdmem.code.paths import is_glob
from mdmem.files.imports import with_imports
from mdmem.files.places import follows_imports, is_loaded_by, known_agent
from mdmem.model.query import SESSION_TYPES
from mdmem.reader.filters import RowFilter
from mdmem.reader.reader import Reader
from mdmem.recall.claude_rules import unread_by_claude

_GUIDANCE = ("decision", "anti_pattern", "bugfix", "pattern", "discovery")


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


def offered_for_files(reader: Reader, files: RowFilter) -> list[int]:
    """Decisions and pitfalls come first, and a tie to one file before a tie to a folder or a glob.

    Memories that only mention a file come after all that are tied.
    """
    rows = reader.rows
    tied = [doc for doc, row in rows.items() if row.type not in SESSION_TYPES and files.test(row)]

    def order(doc: int) -> tuple[bool, bool, bool]:
        is_broad = all(is_glob(path) or "." not in path.rpartition("/")[2][1:] for path in rows[doc].files)
        return bool(files.is_weak and files.is_weak(rows[doc])), rows[doc].type not in _GUIDANCE, is_broad

    return offered(reader, sorted(tied, key=order))
