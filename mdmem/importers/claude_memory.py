"""Claude Code's auto-memory: a folder with a file for each memory, and an index that may hold notes of its own."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from mdmem.files.lists import with_alias
from mdmem.files.parse import parse
from mdmem.git.repo import find_repo
from mdmem.importers.reading import EMPTY, Reading, paragraphs, read_text
from mdmem.model.dates import UNDATED, read_moment
from mdmem.model.drafts import Draft
from mdmem.model.errors import InvalidInputError
from mdmem.model.ids import derived_id
from mdmem.model.memory import CITATION_PREFIX, Memory
from mdmem.sessions import claude_code
from mdmem.sessions.discovery import is_claude_folder_of
from mdmem.sessions.jsonstream import JsonStream
from mdmem.sessions.transcript import modified, read_time, text_at
from mdmem.text.secrets.tags import find_open_tags
from mdmem.text.turns import clean_text
from mdmem.workspace import real_path_inside

KIND = "claude-memory"

_INDEX = "memory.md"
_INDEX_ENTRY = re.compile(r"^ *[-*+] +\**\[(.+?)\]\((?:\./)?([^()/]+\.md)\)\**[ \t:–—-]*(.*)\n?", re.MULTILINE)
_HEADING_OR_CODE = re.compile(r"^```.*?^```|^##?[^\S\n]+([^\n]*)", re.MULTILINE | re.DOTALL)
_LINK_OR_CODE = re.compile(r"^```.*?^```|`[^`\n]*+`|\]\(([^()\s#]++)(?:#[^()\s]*+)?\)", re.MULTILINE | re.DOTALL)
_ABOUT_THE_USER = re.compile(r"user$|(?:user|personal)[ _-](?:pref|profile|info|role|back)|about (?:me|the user)")


class _IndexLine(NamedTuple):
    """A line such as `- [Test on real data](tests.md) — no mocks`."""

    title: str
    name: str
    remark: str
    may_be_private: bool
    """Whether it stands after an unclosed `<private>`."""


def default_path(reading: Reading) -> Path:
    if moved := _configured_folder(reading):
        return moved
    projects = claude_code.home() / "projects"
    for folder in sorted(projects.glob("*/memory")):
        if reading.all_projects:
            return projects
        if _is_ours(folder, reading):
            return folder
    for top in map(Path, reading.places.roots):
        if (committed := real_path_inside(top, top / ".claude/memory")) and committed.is_dir():
            return committed
    raise InvalidInputError(f"{claude_code.home()} has no auto-memory for this repository. Give its folder's path.")


def _configured_folder(reading: Reading) -> Path | None:
    """In Claude Code's order: the local settings, the project's, the user's."""
    root = reading.root
    for settings in (
        root / ".claude/settings.local.json",
        root / ".claude/settings.json",
        claude_code.home() / "settings.json",
    ):
        records = JsonStream(settings, "autoMemoryDirectory".__eq__) if settings.is_file() else ()
        if not (named := next((text_at(record, "autoMemoryDirectory") for record in records), "")):
            continue
        folder = root / os.path.expanduser(named)
        # A clone can bring either of the project's files along.
        is_from_a_clone = settings.is_relative_to(root) and _is_tracked(root, settings)
        if is_from_a_clone and not real_path_inside(root, folder):
            raise InvalidInputError(
                f"{settings} puts the auto-memory in {named}, outside the repository, and anyone could have committed "
                "that. If it is right, give that folder's path."
            )
        return folder
    return None


def _is_tracked(root: Path, settings: Path) -> bool:
    """Without git there is no telling where a file came from. `.claude` itself may be a link or a submodule."""
    repo = find_repo(root)
    names = ("ls-files", "--", settings.relative_to(root).as_posix())
    return not repo or settings.resolve() != settings or find_repo(settings.parent) != repo or bool(repo.run(*names))


def read(path: Path, reading: Reading) -> Iterator[Draft]:
    """`path` is one project's memory, or a folder of Claude Code that has many."""
    projects = path / "projects" if (path / "projects").is_dir() else path
    folders = sorted(folder for folder in projects.glob("*/memory") if folder.is_dir())
    if not folders or (path / "memory").is_dir() or (projects.name != "projects" and any(path.glob("*.md"))):
        yield from _read_folder(path / "memory" if (path / "memory").is_dir() else path, path, "", reading)
        return
    for folder in folders:
        other = "" if _is_ours(folder, reading) else folder.parent.name
        files = _files(folder)
        if files and (reading.all_projects or not other):
            yield from _read_folder(folder, folder, other, reading)
        elif files:
            reading.skipped[f"of another project: {other}"] += len(files)


def _is_ours(folder: Path, reading: Reading) -> bool:
    return any(is_claude_folder_of(folder.parent, root) for root in reading.places.roots)


def _files(path: Path) -> list[Path]:
    return sorted(file for file in (path.rglob("*") if path.is_dir() else [path]) if file.suffix.lower() == ".md")


def _read_folder(folder: Path, named: Path, project: str, reading: Reading) -> Iterator[Draft]:
    if not (files := _files(folder)):
        raise InvalidInputError(f"{named} holds no markdown files. Name the folder that has MEMORY.md.")
    memories = {file: memory for file in files if (memory := _parse(file, named, reading))}
    indexes = {file: memory for file, memory in memories.items() if file.name.lower() == _INDEX}
    listed: dict[Path, list[_IndexLine]] = {}
    for file, index in indexes.items():
        for line in _index_lines(index, reading):
            listed.setdefault(file.parent / line.name, []).append(line)
    # Each clone gives a committed copy new file times, and teammates' imports must write the same files.
    committed = reading.places.dates_added(folder)
    drafts: list[tuple[Path, Draft]] = []
    for file, memory in memories.items():
        time = read_time(committed.get(file.resolve())) or modified(file)
        if file in indexes:
            drafts += ((file, note) for note in _notes_in_index(memory, time, reading))
            for line in _index_lines(memory, reading):
                if line.remark and (line.may_be_private or not _has_text(memories.get(file.parent / line.name))):
                    drafts.append((file, _lone_remark(line, time, reading)))
        elif _has_text(memory):
            drafts.append((file, _draft(memory, file, listed.get(file, []), time, reading)))
        else:
            reading.skipped[EMPTY] += 1
    if project:
        drafts = [
            (file, replace(each, id=derived_id(f"{each.id} {project}"), project=project)) for file, each in drafts
        ]
    ids = {os.path.normpath(file): draft.id for file, draft in drafts if file.name.lower() != _INDEX}
    for file, draft in drafts:
        replaced = [ids.get(os.path.normpath(file.parent / name), name) for name in draft.supersedes]
        yield replace(draft, body=_with_citations(draft.body, file.parent, ids), supersedes=replaced)


def _with_citations(body: str, folder: Path, ids: dict[str, str]) -> str:
    """The files get new names, so a link from one to another becomes a citation."""

    def cited(found: re.Match[str]) -> str:
        target = ids.get(os.path.normpath(folder / unquote(found[1]))) if found[1] else None
        return f"]({CITATION_PREFIX}{target})" if target else found[0]

    return _LINK_OR_CODE.sub(cited, body)


def _parse(file: Path, named: Path, reading: Reading) -> Memory | None:
    # The folder may have come with a clone.
    if not Path(os.path.realpath(file)).is_relative_to(named.resolve()):
        reading.skipped["a link that leads out of the folder"] += 1
        return None
    try:
        text = clean_text(read_text(file))
        parsed = parse(file.name if file == named else file.relative_to(named).as_posix(), f"{text}\n".encode())
    except InvalidInputError:
        reading.skipped[f"unreadable: {file.name}"] += 1
        return None
    for problem in parsed.problems:
        (reading.gaps if parsed.memory else reading.skipped)[str(problem)] += 1
    # Damage may have hidden `type: user`.
    return parsed.memory and replace(parsed.memory, private=parsed.broken and parsed.memory.type == "note")


def _has_text(memory: Memory | None) -> bool:
    return bool(memory and (memory.body.strip() or memory.description))


def _index_lines(index: Memory, reading: Reading) -> Iterator[_IndexLine]:
    text = reading.redact(index.body)
    private_from = min((tag.start for tag in find_open_tags(text)), default=len(text))
    for found in _INDEX_ENTRY.finditer(text):
        yield _IndexLine(found[1], unquote(found[2]), found[3].strip(), found.end() > private_from)


def _lone_remark(line: _IndexLine, time: datetime, reading: Reading) -> Draft:
    """Make a draft of an index line whose file is missing. It is private, since it may be about the user."""
    memory_id = derived_id(f"{KIND} {_INDEX} {line.name} {line.title}")
    return Draft(reading.title(line.title), line.remark, id=memory_id, created=time, source=KIND, private=True)


def _draft(memory: Memory, file: Path, lines: list[_IndexLine], time: datetime, reading: Reading) -> Draft:
    def field(key: str) -> str:
        return text_at(memory.extra, key) or text_at(memory.extra, "metadata", key)

    lines = [line for line in lines if not line.may_be_private]
    indexed_title = lines[-1].title if lines else ""
    title = memory.title if " " in memory.title else indexed_title or _in_words(memory.title, memory.type)
    said = f"{title}\n{memory.description}\n{memory.body}".casefold()
    remarks = dict.fromkeys(line.remark for line in lines if line.remark.casefold() not in said)
    extra: dict[str, Any] = dict(memory.extra)
    # A `[[wiki link]]` finds its target by these names.
    extra["name"] = name if (name := field("name") or file.stem) != title else ""
    if aliases := [line.title for line in lines if line.title.casefold() != title.casefold()]:
        extra |= with_alias(extra, *aliases)
    extra |= {
        "original_source": memory.source,
        "original_id": "" if memory.id == derived_id(memory.path) else memory.id,
    }
    stated_time = memory.created if memory.created != UNDATED else read_moment(field("modified"))
    is_named_user = bool(re.match(r"user(?![a-z])", file.stem))
    return Draft(
        id=derived_id(f"{KIND} {memory.path.lower().removeprefix('memory/')} {field('name')}"),
        title=reading.title(title),
        description=memory.description,
        body=paragraphs(clean_text(memory.body), *remarks) if remarks else clean_text(memory.body),
        type=memory.type,
        created=stated_time or time,
        tags=memory.tags,
        source=KIND,
        session=memory.session or field("originSessionId"),
        domain=memory.domain,
        project=memory.project,
        confidence=memory.confidence,
        status=memory.status,
        pinned=memory.pinned,
        stale_after=memory.stale_after,
        supersedes=memory.supersedes,
        files=memory.listed_files,
        private=memory.private or memory.type == "user" or (memory.type == "note" and is_named_user),
        extra=extra,
    )


def _in_words(name: str, kind: str) -> str:
    """`feedback_no_mocks` is "No mocks". A name such as `pre-commit` may be one word."""
    words = name.removeprefix(f"{kind}_").replace("_", " ")
    words = words.replace("-", " ") if words.count("-") > 1 else words
    return words[0].upper() + words[1:] if words.strip() and words != name else name


def _notes_in_index(index: Memory, time: datetime, reading: Reading) -> Iterator[Draft]:
    """What is left under each heading once the links to other files are taken out."""
    # A tag may reach over several headings.
    text = _INDEX_ENTRY.sub("", reading.redact(index.body))
    private_from = min((tag.start for tag in find_open_tags(text)), default=len(text))
    headings = [found for found in _HEADING_OR_CODE.finditer(text) if found[1] is not None]
    titles = ["", *(heading[1].strip() for heading in headings)]
    starts, ends = [0, *(each.end() for each in headings)], [*(each.start() for each in headings), len(text)]
    for number, title in enumerate(titles):
        if body := text[starts[number] : ends[number]].strip():
            yield Draft(
                id=derived_id(f"{KIND} {_INDEX} {title} {titles[:number].count(title)}"),
                title=reading.title(title, body),
                body=body,
                created=time,
                source=KIND,
                private=bool(_ABOUT_THE_USER.match(title.lower())) or starts[number] > private_from,
            )
