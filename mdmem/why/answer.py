"""`why`: all that the memories, the commits and the sessions say of one piece of code."""

from mdmem.model.errors import GitError, InvalidInputError
from mdmem.model.query import Query
from mdmem.model.results import Results
from mdmem.reader.reader import Reader
from mdmem.why.history import ShapingCommits, code_history
from mdmem.why.memories import best_hits, memories_about
from mdmem.why.pulls import unread_hint, with_pull_requests
from mdmem.why.report import Why
from mdmem.why.target import CodeTarget, find_target


def why(reader: Reader, typed: str, limit: int) -> Why:
    if not isinstance(limit, int) or limit < 1:
        raise InvalidInputError(f"limit must be a whole number, 1 or more, not {limit!r}.")
    target = find_target(reader, typed)
    docs = memories_about(reader, target)
    memories = best_hits(reader, docs, limit)
    try:
        history = code_history(reader, target, limit)
    except GitError as error:
        history = ShapingCommits()
        reader.notices.append(f"the commits could not be read, because {error}")
    commits = with_pull_requests(reader, target, history.commits) if reader.pulls() else history.commits
    sessions = _sessions(reader, target, limit)
    source = reader.checkout.source(target.path) if target.blocks else None
    first, stop = (target.blocks[0][0], target.blocks[-1][1]) if target.blocks else (0, 0)
    shown = source.line_naming(target.symbol.names[-1], *target.blocks[0]) if source and target.symbol else first
    cut = {"memories": len(docs) > limit, "commits": history.has_older, "sessions": sessions.total > limit}
    return Why(
        target=target.label,
        path=target.path,
        lines=(first + 1, stop) if source else None,
        symbol=_symbol_name(reader, target),
        code="".join(reader.quoted_lines(source)[shown : shown + 1]).strip() if source else "",
        memories=memories,
        commits=commits,
        sessions=sessions.hits,
        uncommitted=history.uncommitted,
        looked_past=history.looked_past,
        cut=tuple(name for name, is_cut in cut.items() if is_cut),
        warnings=tuple(reader.warnings()),
        hints=() if reader.pulls() else unread_hint(commits),
    )


def _sessions(reader: Reader, target: CodeTarget, limit: int) -> Results:
    if not any(row.type == "session" for row in reader.rows.values()):
        return Results((), 0)
    from mdmem.sessions.reasons import search_by_file

    query = Query(type=("session",), file=(str(reader.workspace.root / target.path),), limit=limit)
    return search_by_file(reader, query)


def _symbol_name(reader: Reader, target: CodeTarget) -> str:
    source = reader.checkout.source(target.path) if target.blocks else None
    if source is None:
        return ""
    first, stop = target.blocks[0]
    around = (
        each for each in source.symbols_at(target.blocks) if any(a <= first and stop <= b for a, b in each.blocks)
    )
    symbol = target.symbol or max(around, key=lambda each: len(each.names), default=None)
    return source.outline.name_of(symbol) if symbol else ""
