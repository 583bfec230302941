"""The pages of the code: a folder, a file, the lists behind their counts, and why a line is as it is."""

import posixpath
from collections.abc import Callable

from mdmem.cache import digest
from mdmem.files.naming import EXTENSIONS
from mdmem.model.errors import InvalidInputError
from mdmem.recall.annotations import Annotation
from mdmem.recall.code_map import MapEntry
from mdmem.recall.recent_commits import RECENT_COMMITS
from mdmem.store import Store
from mdmem.web.addresses import IMAGE_TYPES, LINES_A_PAGE, Addresses, quoted, with_query
from mdmem.web.highlighting import highlighted
from mdmem.web.templating import Page, Paging

_ENTRIES_A_PAGE, _DETAILS_A_PAGE = 300, 50
_LINES_A_NOTE = 5
"""About how tall a note beside the code is."""
_ORDERS: dict[str, Callable[[MapEntry], tuple[object, ...]]] = {
    "name": lambda each: (not each.is_folder, each.path.casefold()),
    "memories": lambda each: (-each.memories,),
    "alerts": lambda each: (-each.alerts,),
    "commits": lambda each: (-each.commits,),
}


def folder(store: Store, addresses: Addresses, path: str, number: int, view: str = "", sort: str = "") -> Page:
    """`view` is `gaps`, or empty for the folder's entries."""
    if sort and sort not in _ORDERS:
        raise InvalidInputError(f"unknown order {sort!r}. Use one of: {', '.join(_ORDERS)}.")
    found, sort = store.code_map(path), sort or ("commits" if view else "name")
    listed = found.gaps if view else found.entries
    entries = sorted((each for each in listed if addresses.shows_code or each.memories), key=_ORDERS[sort])
    paging = Paging(number, _ENTRIES_A_PAGE).of(len(entries))
    values = {
        "path": found.folder,
        "map": found,
        "view": view,
        "sort": sort,
        "entries": entries[paging.offset :][: paging.size],
        "most_commits": max((entry.commits for entry in entries), default=0),
        "recent_commits": RECENT_COMMITS,
        "paging": paging,
        "warnings": found.warnings,
    }
    return Page("folder.html", values)


def details(store: Store, path: str, view: str, number: int) -> Page:
    """`view` is `memories` or `commits`."""
    paging = Paging(number, _DETAILS_A_PAGE)
    found = store.code_details(path, limit=paging.size, offset=paging.offset)
    paging = paging.of(found.whole.commits if view == "commits" else found.whole.memories)
    values = {"path": found.whole.path, "details": found, "view": view, "paging": paging, "warnings": found.warnings}
    return Page("code_details.html", values)


def file(store: Store, addresses: Addresses, path: str, number: int) -> Page:
    # Taken first: if the file changes meanwhile, a click on a line is refused, and never answered for another line.
    version = digest(store.read_file(path))[:12]
    found = store.annotate(path)
    paging = Paging(number, LINES_A_PAGE).of(len(found.lines) if addresses.shows_code else 0)
    start, stop = paging.offset, min(paging.offset + paging.size, paging.total)
    # From the top, since a page may start inside a comment or a string.
    lines = highlighted(found.lines[:stop], path=found.path)
    placed = [each for each in found.annotations if each.first and addresses.shows_code]
    unplaced = [each for each in found.annotations if not (each.first and addresses.shows_code)]
    notes = _notes_by_line([each for each in placed if start < each.first <= stop])
    starts = sorted({start + 1, *notes})
    is_image = addresses.shows_code and posixpath.splitext(path)[1].lower() in IMAGE_TYPES
    values = {
        "path": found.path,
        "lines": lines,
        "version": version,
        "address": quoted(found.path),
        "note_page": store.resolve_link(quoted(found.path)) if found.path.lower().endswith(EXTENSIONS) else None,
        "parts_of_file": [
            (range(first, end), notes.get(first, []))
            for first, end in zip(starts, [*starts[1:], stop + 1], strict=True)
        ],
        "covered": {line for each in placed for line in range(each.first, each.last + 1)},
        "places": {each.symbol or f"line {each.first}": each.first for each in placed},
        "others": _each_memory_once(unplaced),
        "count": found.total,
        "image": addresses.image(found.path) if is_image else "",
        "paging": paging,
        "warnings": found.warnings,
    }
    return Page("file.html", values)


def why(store: Store, addresses: Addresses, path: str, line: int | None, limit: int, version: str) -> Page:
    """`version` is that of the file on the page whose line was chosen."""
    content = store.read_file(path)  # This refuses what git ignores.
    if version and version != digest(content)[:12]:
        raise InvalidInputError(
            "the file has changed since this page was drawn, so its lines may have moved. Reload it."
        )
    found = store.why(f"{store.root / path}:{line}" if line else store.root / path, limit=limit)
    more = with_query(f"{addresses.root}/why/{quoted(path)}", line=line, limit=4 * limit, version=version)
    return Page("why.html", {"why": found, "more": more})


def _notes_by_line(annotations: list[Annotation]) -> dict[int, list[Annotation]]:
    """A note joins the stack above it where it would otherwise push the lines apart. A stack has a memory once."""
    stacks: dict[int, dict[str, Annotation]] = {}
    top = 0
    for each in sorted(annotations, key=lambda each: (each.first, not each.tied)):
        if not stacks or each.first >= top + _LINES_A_NOTE * len(stacks[top]):
            top = each.first
        stacks.setdefault(top, {}).setdefault(each.hit.memory.path, each)
    return {line: list(stack.values()) for line, stack in stacks.items()}


def _each_memory_once(annotations: list[Annotation]) -> list[Annotation]:
    """Those that are tied come first."""
    tied_first = sorted(annotations, key=lambda each: not each.tied)
    return list({each.hit.memory.path: each for each in tied_first}.values())
