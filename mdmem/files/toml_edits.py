"""Changing the values of a TOML text down to single items and nested keys. tomlkit keeps comments and layout."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, String, StringType

from mdmem.files.alignment import align
from mdmem.files.compose import as_read


def edit_toml(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """`text`, which reads as `old`, changed to read as `new`. Raises `ValueError` if its form cannot hold that."""
    document = tomlkit.parse(text)
    try:
        _change_table(document, old, new)
    except TOMLKitError as error:
        raise ValueError(str(error)) from error
    return tomlkit.dumps(document)


def _change_table(table: Any, old: dict[str, Any], new: Mapping[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if key in old:
            _change(table, key, old[key], value)
        else:
            table[key] = _item(value)


def _change_array(array: Array | AoT, old: list[Any], new: list[Any]) -> None:
    if isinstance(array, AoT) and not all(isinstance(item, dict) for item in new):
        raise ValueError("an array of tables can hold nothing else")
    kept, added = align(old, new)
    for index in reversed(range(-1, len(old))):
        for offset, value in enumerate(added.get(index, ()), 1):
            array.insert(index + offset, _item(value) if isinstance(array, Array) else as_read(value))
        if index in kept:
            _change(array, index, old[index], kept[index])
        elif index >= 0:
            del array[index]


def _change(container: Any, place: str | int, old: Any, new: Any) -> None:
    item = container[place]
    if as_read(new) == old:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        _change_table(item, old, new)
    elif isinstance(old, list) and isinstance(new, list):
        _change_array(item, old, new)
    elif isinstance(item, String) and item.type is StringType.SLL and _fits_in_single_quotes(new):
        container[place] = tomlkit.string(new, literal=True)
    else:
        container[place] = _item(new)


def _fits_in_single_quotes(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and "'" not in value


def _item(value: Any) -> Any:
    """Mappings are inline, since a `[table]` among plain keys would take in those below it."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return as_read(value) if isinstance(value, str | tuple) else value
