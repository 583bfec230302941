"""The lists `tags`, `aliases`, `supersedes` and `files` after an edit.

Each function takes the frontmatter as it is written. An item that stays keeps its place, its spelling and its other
keys, and an item that mdmem does not understand always stays.
"""

from collections.abc import Callable, Sequence
from typing import Any

from mdmem.files.compose import Commented, Quoted
from mdmem.files.header import canonical_key
from mdmem.files.parse import read_references, read_ties
from mdmem.files.wikis import split_aliases, split_tags, tag_items
from mdmem.model.memory import Tie

# Signs that a tie is the new form of an old one, the surest first: it is the same, stamped again, moved or renamed.
_LIKENESSES: tuple[Callable[[Tie], object], ...] = (
    lambda tie: tie,
    lambda tie: (tie.path, tie.symbol, tie.start),
    lambda tie: (tie.symbol, tie.start, tie.hash) if tie.symbol or tie.start or tie.hash else None,
    lambda tie: (tie.path, bool(tie.symbol), bool(tie.start)),
)


def as_items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def with_tags(header: dict[str, Any], tags: Sequence[str]) -> dict[str, Any]:
    """The keys that change. Obsidian also reads `tag`, so a tag may have to leave that one."""
    wanted = {tag.casefold(): tag for tag in tags}

    def kept(items: list[Any]) -> list[Any]:
        result: list[Any] = []
        for item in items:
            if all(name.casefold() in wanted for name in split_tags([item])):
                result.append(item)
            elif len(parts := tag_items(item) if isinstance(item, str) and item[0] == "#" else as_items(item)) > 1:
                result += kept(parts)
        return result

    written = {key: header[key] for key in ("tags", "tag") if key in header} or {"tags": []}
    old = {key: tag_items(value) if isinstance(value, str) else as_items(value) for key, value in written.items()}
    new = {key: kept(items) for key, items in old.items()}
    present = {name.casefold() for name in split_tags(list(new.values()))}
    new[next(iter(new))] += [tag for name, tag in wanted.items() if name not in present]
    return {key: items for key, items in new.items() if items != old[key]}


def with_alias(header: dict[str, Any], *names: str) -> dict[str, Any]:
    written = header.get("aliases")
    return {"aliases": [*(split_aliases(written) if isinstance(written, str) else as_items(written)), *names]}


def with_references(header: dict[str, Any], links: Sequence[Commented]) -> Any:
    written, wanted = header.get("supersedes"), {link.value for link in links}
    if set(read_references(written)) == wanted:
        return written
    items = read_references(written) if isinstance(written, str) else as_items(written)
    kept = [item for item in items if wanted.issuperset(read_references(item))]
    present = read_references(kept)
    return [*kept, *(link for link in links if link.value not in present)]


def with_ties(header: dict[str, Any], ties: Sequence[Tie], *, is_toml: bool = False) -> Any:
    written = header.get("files")
    items = [part.strip() for part in written.split(",")] if isinstance(written, str) else as_items(written)
    old = {index: tie for index, item in enumerate(items) for tie in read_ties([item])}
    successors = _successors(list(dict.fromkeys(old.values())), ties)
    result = [
        _rewritten(item, old[index], successors[old[index]]) if index in old else item
        for index, item in enumerate(items)
        if (old[index] in successors if index in old else item or isinstance(written, list))
    ]
    # TOML's `[[files]]` can hold only tables.
    as_mappings = is_toml and bool(items) and all(isinstance(item, dict) for item in items)
    known = set(successors.values())
    result += [tie_value(tie, as_mapping=as_mappings) for tie in ties if tie not in known]
    return result[0] if isinstance(written, dict) and len(result) == 1 else result


def tie_value(tie: Tie, *, as_mapping: bool = False) -> Any:
    keys = tie.to_dict() | ({"hash": Quoted(tie.hash)} if tie.hash else {})
    return keys if as_mapping or len(keys) > 1 or "#" in tie.path else tie.path


def _successors(old: list[Tie], new: Sequence[Tie]) -> dict[Tie, Tie]:
    """What each old tie has become. One that was removed has no entry."""
    successors: dict[Tie, Tie] = {}
    for likeness in _LIKENESSES:
        taken = set(successors.values())
        free: dict[object, list[Tie]] = {}
        for tie in new:
            if tie not in taken and likeness(tie):
                free.setdefault(likeness(tie), []).append(tie)
        successors |= {tie: alike.pop(0) for tie in old if tie not in successors and (alike := free.get(likeness(tie)))}
    # A moved file that was never stamped has only its place in the list in common with the old one.
    taken = set(successors.values())
    in_place = zip(old, new, strict=True) if len(old) == len(new) else ()
    return successors | {tie: other for tie, other in in_place if tie not in successors and other not in taken}


def _rewritten(item: Any, old: Tie, new: Tie) -> Any:
    if new == old:
        return item
    if not isinstance(item, dict):
        is_short = "#" in item and new == Tie(new.path, old.symbol) and list(read_ties(new.label)) == [new]
        return new.label if is_short else tie_value(new)
    result, values = dict(item), tie_value(new, as_mapping=True)
    names = {canonical_key(key): key for key in item}
    for field in Tie._fields:
        if getattr(new, field) == getattr(old, field):
            continue
        if field in values:
            result[names.get(field, field)] = values[field]
        else:
            del result[names[field]]
    return result
