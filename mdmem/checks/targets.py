"""The markdown files that a user asks to have checked, in the store or not."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mdmem.files.naming import EXTENSIONS
from mdmem.files.parse import parse
from mdmem.files.sweep import read_memory_file
from mdmem.model.errors import InvalidInputError
from mdmem.model.validity import is_current
from mdmem.reader.reader import Reader
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.workspace import is_under, real_path_inside


class Targets(NamedTuple):
    memories: set[str]
    others: dict[str, str]
    """The text of each file that is no memory. It is empty for one that claims nothing about the present."""
    records: set[str]
    warnings: list[str]


def find_targets(reader: Reader, typed: Iterable[str | os.PathLike[str]]) -> Targets:
    reader.workspace.require_repo("checking files against the code")
    targets = Targets(set(), {}, set(), [])
    for path in dict.fromkeys(path for each in typed for path in _files(reader, os.fspath(each), targets.warnings)):
        if path in reader.by_path or any(problem.path == path for problem in reader.snapshot.problems):
            targets.memories.add(path)
            continue
        try:
            raw, _ = read_memory_file(reader.workspace, path)
        except OSError as error:
            targets.warnings.append(f"{path} was not checked: {error.strerror}.")
            continue
        parsed = parse(path, raw)
        if parsed.memory is None:
            targets.warnings.extend(map(str, parsed.problems))
        elif reader.records.is_record_text(path, text := with_line_feeds(decode(raw).text)):
            targets.others[path] = ""
            targets.records.add(path)
        elif not parsed.is_boilerplate and is_current(
            parsed.memory, superseded=bool(parsed.superseded_by) or parsed.memory.status == "superseded"
        ):
            targets.others[path] = text
        else:
            targets.others[path] = ""
    return targets


def _files(reader: Reader, typed: str, warnings: list[str]) -> Iterator[str]:
    workspace = reader.workspace
    real = real_path_inside(workspace.root, workspace.cwd / typed)
    if real is None:
        raise InvalidInputError(
            f"{typed} is outside the work tree at {workspace.root}. Check it from its own repository."
        )
    path = workspace.relative(real)
    if os.path.isdir(real):
        listed = dict.fromkeys([*reader.checkout.files, *reader.by_path])
        files = [file for file in listed if is_under(file, path) and file.lower().endswith(EXTENSIONS)]
        if not files:
            warnings.append(f"{typed} holds no markdown file, or only ones that git ignores.")
        yield from files
    elif not os.path.isfile(real):
        raise InvalidInputError(f"there is no file or folder {typed}. Name one from the current folder.")
    elif path.lower().endswith(EXTENSIONS) or real.name.endswith("rules"):
        yield path
    else:
        raise InvalidInputError(
            f"{typed} is not markdown. Name a folder, or a file that ends in {', '.join(EXTENSIONS)}."
        )
