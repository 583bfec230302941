"""Each filter as a test on a row. Options and `field:value` clauses in the query share them."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from mdmem.git.spelling import Spelling
from mdmem.index.analysis import fold
from mdmem.index.document import Row
from mdmem.model.clients import agent_of
from mdmem.model.errors import GitError, InvalidInputError
from mdmem.model.globs import Globs, expand_braces
from mdmem.model.memory import TYPES, canonical_type
from mdmem.model.query import PROMPT_TYPE, Query
from mdmem.model.remedies import Argument, Message, joined
from mdmem.model.stores import LOCAL, RESERVED_NAMES, is_read_only
from mdmem.model.validity import statuses_of
from mdmem.reader.reader import Reader
from mdmem.workspace import Workspace, is_under

if TYPE_CHECKING:
    from mdmem.reader.weak_ties import Naming

Test = Callable[[Row], bool]


class RowFilter(NamedTuple):
    """`label` names the filter in a hint. `values` gives what a row has in its place."""

    label: str
    test: Test
    values: Callable[[Row], tuple[str, ...]] = lambda _: ()
    is_weak: Test | None = None
    """Whether a row that passes only mentions the file, and has no tie to it."""
    namings: Callable[[], Sequence["Naming"]] = tuple
    """Where the memories mention the file, or a symbol that it defines."""


NOT_ARCHIVED = RowFilter(
    Message("being archived (", Argument("all"), " shows them)"), lambda row: row.status != "archived"
)


def known_types(reader: Reader) -> list[str]:
    """The built-in types, the configured ones, and any that a file has."""
    found = sorted({row.type for row in reader.rows.values()})
    return list(dict.fromkeys((*TYPES, *map(canonical_type, reader.workspace.config.types), *found)))


def unknown_type(name: str, known: list[str]) -> InvalidInputError:
    return InvalidInputError(f"unknown type {name!r}. Use one of: {', '.join(known)}.")


def row_filters(query: Query, reader: Reader) -> Iterator[RowFilter]:
    """Every filter of the query but time and `stale`."""
    if not query.all and "archived" not in map(fold, query.status):
        yield NOT_ARCHIVED
    if query.type:
        yield field_filter("type", tuple(query.type), reader)
    for tag in query.tag:
        for each in filter(str.strip, tag.split(",")):
            yield field_filter("tag", (each,), reader)
    if query.file:
        yield field_filter("file", tuple(query.file), reader)
    if query.path:
        yield field_filter("path", tuple(query.path), reader)
    if query.store:
        yield _store_filter(query.store, reader)
    if query.kind:
        records, is_record = (
            {reader.rows[doc].path for doc in reader.records.among(reader.rows)},
            query.kind == "record",
        )
        yield RowFilter(Message(Argument("kind", query.kind)), lambda row: (row.path in records) == is_record)
    if query.source:
        yield field_filter("source", tuple(query.source), reader)
    if query.domain:
        yield field_filter("domain", (query.domain,), reader)
    if query.status:
        yield _status_filter(query.status, reader)
    if query.confidence:
        label = Message(Argument("confidence", query.confidence))
        yield RowFilter(label, lambda row: row.confidence == query.confidence, lambda row: (row.confidence,))
    if query.author:
        yield _author_filter(query.author, reader)
    if query.project:
        wanted, default = fold(query.project), reader.workspace.project
        label = Message(Argument("project", query.project))
        yield RowFilter(
            label, lambda row: fold(row.project or default) == wanted, lambda row: (row.project or default,)
        )


def field_filter(field: str, values: tuple[str, ...], reader: Reader) -> RowFilter:
    """Passes a row that has any of `values`."""
    label = joined(" ", [Argument(field, value) for value in values])
    wanted = {fold(value.strip()) for value in values}
    match field:
        case "type":
            types = set(map(canonical_type, values))
            return RowFilter(label, lambda row: row.type in types, lambda row: (row.type,))
        case "tag":
            # A tag covers those nested under it: `db` finds `db/postgres`.
            tags = tuple(f"{tag.lstrip('#').rstrip('/')}/" for tag in wanted)
            return RowFilter(
                label, lambda row: any(f"{fold(tag)}/".startswith(tags) for tag in row.tags), lambda row: row.tags
            )
        case "path":
            is_meant = cache(_path_test(values, reader.workspace))
            if reader.holds_commits:
                return RowFilter(label, lambda row: any(map(is_meant, row.files)))
            return RowFilter(label, lambda row: is_meant(row.path), lambda row: (os.path.dirname(row.path),))
        case "source":
            # An agent's memories have its MCP client's name, such as `codex-mcp-client`.
            is_wanted = cache(lambda source: fold(source) in wanted or (agent_of(source) or None) in wanted)
            return RowFilter(label, lambda row: is_wanted(row.source), lambda row: (row.source,))
        case "domain":
            parts = [f"/{domain.strip('/')}/" for domain in wanted]
            return RowFilter(
                label, lambda row: any(part in f"/{fold(row.domain)}/" for part in parts), lambda row: (row.domain,)
            )
    return _file_filter(label, values, reader)


def _path_test(typed: tuple[str, ...], workspace: Workspace) -> Callable[[str], bool]:
    """A path counts from here, from the top or from the store. A name that is none of these counts at any depth."""
    patterns, places = [], []
    for each in (each.strip().replace("\\", "/") for each in typed):
        starts = (workspace.cwd, workspace.root, workspace.root / workspace.store)
        readings = [workspace.relative(start / each) for start in starts]
        if os.path.isabs(each) and "\0" not in each:
            readings = [workspace.relative(workspace.root / os.path.realpath(each))]
        if existing := [path for path in readings if os.path.lexists(workspace.root / path)]:
            places.append(existing[0])
        else:
            patterns += [*readings, *([] if "/" in each.rstrip("/") else [f"**/{each.rstrip('/')}"])]
    globs = Globs(glob for pattern in patterns for glob in expand_braces(pattern))
    return lambda path: any(is_under(path, place) for place in places) or globs.matches(path)


def _store_filter(wanted: Sequence[str], reader: Reader) -> RowFilter:
    names = {fold(name.strip()) for each in wanted for name in each.split(",")}
    known = (*RESERVED_NAMES, *(link.name for link in reader.workspace.config.links))
    if not reader.repo_label and (unknown := names.difference(known)):
        raise InvalidInputError(f"unknown store {min(unknown)!r}. Use one of: {', '.join(known)}.")
    label = joined(" ", [Argument("store", each) for each in wanted])
    return RowFilter(label, lambda row: (row.store or LOCAL) in names, lambda row: (row.store or LOCAL,))


def _status_filter(wanted: Sequence[str], reader: Reader) -> RowFilter:
    superseded = {row.key for doc, row in reader.rows.items() if reader.lineage.is_superseded(doc)}

    def statuses(row: Row) -> tuple[str, ...]:
        return statuses_of(row, superseded=row.key in superseded)

    label, names = joined(" ", [Argument("status", each) for each in wanted]), {fold(each.strip()) for each in wanted}
    return RowFilter(label, lambda row: not names.isdisjoint(map(fold, statuses(row))), statuses)


def _author_filter(wanted: Sequence[str], reader: Reader) -> RowFilter:
    """A file that is not committed yet is the user's own."""
    from mdmem.git.commits import first_authors, own_identity
    from mdmem.git.messages import authors_of

    workspace = reader.workspace
    repo = workspace.require_repo(Argument("author"))
    user, tip = own_identity(repo), reader.checkout.tip
    authors = (
        authors_of(repo, tip)
        if reader.holds_commits and tip
        else first_authors(repo, workspace.shared_folders, reader.commit)
    )
    label, names = joined(" ", [Argument("author", each) for each in wanted]), [fold(each.strip()) for each in wanted]

    def matches(row: Row) -> bool:
        name, email = map(fold, authors.get(row.path, user))
        if is_read_only(row.store):
            return False  # Its history is not here.
        return any(each in name or each in (email, email.partition("@")[0]) for each in names)

    return RowFilter(label, matches, lambda row: (authors.get(row.path, user).name,))


def _file_filter(label: str, typed: tuple[str, ...], reader: Reader) -> RowFilter:
    """Passes a row that is tied to one of the files, or mentions one."""
    from mdmem.code.paths import covers, file_of, is_glob
    from mdmem.history.renames import renames_of
    from mdmem.reader.weak_ties import WeakTies
    from mdmem.ties.states import tie_states

    typed = (*typed, *filter(None, map(file_of, typed)))
    endings = [os.path.normpath(each).replace("\\", "/") for each in typed]
    present = [path for each in endings for path in paths_meant(reader.workspace, each)]
    paths = [*present, *(old for path in present for old in renames_of(reader.checkout).former_paths(path))]
    root = reader.workspace.root
    # A bare name, or the end of a path, stands for every file and folder that ends so.
    loose = [
        f"/{ending}/"
        for each, ending in zip(typed, endings, strict=True)
        if "/" not in each.replace("\\", "/") or not os.path.lexists(root / ending)
    ]

    @cache
    def files_inside() -> list[str]:
        folders = tuple(f"{path}/" for path in present if reader.checkout.is_folder(path))
        return [file for file in reader.checkout.files if file.startswith(folders)] if folders else []

    @cache
    def matches(tie: str) -> bool:
        return (
            any(part in f"/{tie}/" for part in loose)
            or any(covers(tie, each) or covers(each, tie) for each in paths)
            or (is_glob(tie) and any(covers(tie, file) for file in files_inside()))
        )

    @cache
    def is_gone(tie: str) -> bool:
        return not os.path.lexists(root / tie)

    @cache
    def docs_by_key() -> dict[str, int]:
        return {row.key: doc for doc, row in reader.rows.items()}

    def moved_here(row: Row) -> bool:
        """Without history, as in a shallow clone, only the tie's content can tell where it went."""
        if row.type in ("session", PROMPT_TYPE) or not any(map(is_gone, row.files)):
            return False
        statuses = tie_states(reader.checkout, reader.memory(docs_by_key()[row.key]).listed_files)
        return any(status.moved_to and matches(status.moved_to) for status in statuses)

    if reader.holds_commits:
        return RowFilter(label, lambda row: any(map(matches, row.files)))
    # A mention of a former name that another file has taken is about that file.
    weak = WeakTies(reader, [path for path in paths if path in present or not reader.checkout.is_file(path)])

    def is_tied(row: Row) -> bool:
        return any(map(matches, row.files)) or moved_here(row)

    return RowFilter(
        label,
        lambda row: row.key in weak.keys or is_tied(row),
        is_weak=lambda row: row.key in weak.keys and not is_tied(row),
        namings=lambda: weak.namings,
    )


def paths_meant(workspace: Workspace, typed: str) -> list[str]:
    """The repository paths that a user's path can mean: from here, from the top, or as the end of a tracked path."""
    readings = [workspace.relative(folder / typed) for folder in (workspace.cwd, workspace.root)]
    if os.path.isabs(typed):
        readings = [workspace.relative(workspace.root / os.path.realpath(typed))]
    spelling = Spelling(workspace.root, None)
    readings = [path if os.path.isabs(path) or path.startswith("../") else spelling.of(path) for path in readings]
    existing = [path for path in readings if os.path.lexists(workspace.root / path)]
    if existing and "/" in typed:
        return existing[:1]
    return existing[:1] + _tracked(workspace, typed) or list(dict.fromkeys(readings))


def _tracked(workspace: Workspace, ending: str) -> list[str]:
    from mdmem.git.trees import tracked_files_named

    try:
        return tracked_files_named(workspace.repo, ending) if workspace.repo else []
    except GitError:
        return []
