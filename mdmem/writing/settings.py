"""Changing the repository's settings file. Its comments and its layout stay."""

from collections.abc import Iterator
from contextlib import contextmanager

import tomlkit

from mdmem.config import FORMAT
from mdmem.files.endings import retyped
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.workspace import Workspace
from mdmem.writing.disk import writing


def add_to_list(workspace: Workspace, table: str, key: str, values: list[str]) -> None:
    with _changing(workspace) as settings:
        extend_list(settings, table, key, values)


def set_table(workspace: Workspace, parent: str, name: str, values: dict[str, str]) -> None:
    """Write `[parent.name]`, unless it is there."""
    with _changing(workspace) as settings:
        tables = settings.setdefault(parent, tomlkit.table(is_super_table=True))
        tables.setdefault(name, values)


def remove_table(workspace: Workspace, parent: str, name: str) -> None:
    with _changing(workspace) as settings:
        settings.get(parent, {}).pop(name, None)


@contextmanager
def _changing(workspace: Workspace) -> Iterator[tomlkit.TOMLDocument]:
    path = workspace.relative(workspace.config_path)
    with writing(workspace) as disk:
        source = decode(disk.read(path) if disk.exists(path) else f"format = {FORMAT}\n".encode())
        yield (settings := tomlkit.parse(with_line_feeds(source.text)))
        if (text := retyped(source.text, tomlkit.dumps(settings))) != source.text:
            disk.write(path, source.encode(text))


def extend_list(
    settings: tomlkit.TOMLDocument, table: str, key: str, values: list[str], *, multiline: bool = True
) -> None:
    """`multiline` is the layout of a list that is new."""
    section = settings.setdefault(table, tomlkit.table())
    if not isinstance(section.get(key), list):
        section[key] = tomlkit.item([section[key]] if key in section else []).multiline(multiline)
    section[key].extend([value for value in values if value not in section[key]])
