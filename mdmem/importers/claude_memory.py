"""Claude Code's auto-memory: a folder with a file for each memory, and an index that may hold notes of its own."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mdmem.dates import UNDATED, read_moment
from mdmem.errors import InvalidInputError
from mdmem.files.parse import parse
from mdmem.ids import derived_id
from mdmem.importers.reading import EMPTY, Reading, read_text
from mdmem.memory import Draft, Memory
from mdmem.sessions import claude_code
from mdmem.sessions.discovery import is_claude_folder_of
from mdmem.sessions.jsonstream import JsonStream
from mdmem.sessions.transcript import modified, text_at
from mdmem.turns import clean_text
from mdmem.workspace import real_path_inside

KIND = "claude-memory"

_INDEX = "memory.md"
_INDEX_ENTRY = re.compile(r"^ *[-*+] +\**\[(.+?)\]\((?:\./)?([^()/]+\.md)\).*\n?", re.MULTILINE)
_HEADING_OR_CODE = re.compile(r"^```.*?^```|^##?[^\S\n]+([^\n]*)", re.MULTILINE | re.DOTALL)
_ABOUT_THE_USER = re.compile(r"user$|(?:user|personal)[ _-](?:pref|profile|info|role|back)|about (?:me|the user)")


def default_path(reading: Reading) -> Path:
    settings = claude_code.home() / "settings.json"
    for record in JsonStream(settings, "autoMemoryDirectory".__eq__) if settings.is_file() else ():
        if moved := text_at(record, "autoMemoryDirectory"):
            return Path(moved)
    for root in reading.places.roots:
        for folder in sorted(claude_code.home().glob("projects/*/memory")):
            if is_claude_folder_of(folder.parent, root):
                return folder
    for top in map(Path, reading.places.roots):
        if (committed := real_path_inside(top, top / ".claude/memory")) and committed.is_dir():
            return committed
    raise InvalidInputError(f"{claude_code.home()} has no auto-memory for this repository. Give its folder's path.")


def read(path: Path, reading: Reading) -> Iterator[Draft]:
    folder = path / "memory" if (path / "memory").is_dir() else path
    files = sorted(file for file in folder.rglob("*") if file.suffix.lower() == ".md") if path.is_dir() else [path]
    if not files:
        raise InvalidInputError(f"{path} holds no markdown files. Name the folder that has MEMORY.md.")
    memories = {}
    for file in files:
        if memory := _parse(file, path, reading):
            memories[file] = memory
    indexes = [memory for file, memory in memories.items() if file.name.lower() == _INDEX]
    titles = {name: title for index in indexes for title, name in _INDEX_ENTRY.findall(index.body)}
    for file, memory in memories.items():
        if file.name.lower() == _INDEX:
            yield from _notes_in_index(memory, file, reading)
        elif memory.body.strip() or memory.description:
            yield _draft(memory, file, titles.get(file.name, ""), reading)
        else:
            reading.skipped[EMPTY] += 1


def _parse(file: Path, named: Path, reading: Reading) -> Memory | None:
    # The folder may have come with a clone.
    if not Path(os.path.realpath(file)).is_relative_to(named.resolve()):
        reading.skipped["a link that leads out of the folder"] += 1
        return None
    try:
        parsed = parse(file.name if file == named else file.relative_to(named).as_posix(), read_text(file).encode())
    except InvalidInputError:
        reading.skipped[f"unreadable: {file.name}"] += 1
        return None
    for problem in parsed.problems:
        (reading.gaps if parsed.memory else reading.skipped)[str(problem)] += 1
    return parsed.memory


def _draft(memory: Memory, file: Path, indexed_title: str, reading: Reading) -> Draft:
    def field(key: str) -> str:
        return text_at(memory.extra, key) or text_at(memory.extra, "metadata", key)

    title = memory.title if " " in memory.title else indexed_title or memory.title.replace("_", " ")
    stated_time = memory.created if memory.created != UNDATED else read_moment(field("modified"))
    return Draft(
        id=derived_id(f"{KIND} {memory.path.lower().removeprefix('memory/')} {field('name')}"),
        title=reading.title(title),
        description=memory.description,
        body=clean_text(memory.body),
        type=memory.type,
        created=stated_time or modified(file),
        tags=memory.tags,
        source=KIND,
        session=field("originSessionId"),
        private=memory.type == "user" or (memory.type == "note" and bool(re.match(r"user(?![a-z])", file.stem))),
    )


def _notes_in_index(index: Memory, file: Path, reading: Reading) -> Iterator[Draft]:
    """What is left under each heading once the links to other files are taken out."""
    text = _INDEX_ENTRY.sub("", index.body)
    headings = [found for found in _HEADING_OR_CODE.finditer(text) if found[1] is not None]
    titles = ["", *(heading[1].strip() for heading in headings)]
    starts, ends = [0, *(each.end() for each in headings)], [*(each.start() for each in headings), len(text)]
    for number, title in enumerate(titles):
        if body := text[starts[number] : ends[number]].strip():
            yield Draft(
                id=derived_id(f"{KIND} {_INDEX} {title} {titles[:number].count(title)}"),
                title=reading.title(title, body),
                body=body,
                created=modified(file),
                source=KIND,
                private=bool(_ABOUT_THE_USER.match(title.lower())),
            )
