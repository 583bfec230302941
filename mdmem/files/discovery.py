"""Finding the notes that a repository already has, and the `include` entries that would take them in."""

import json
import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple, get_args

from mdmem.files.imports import with_imports
from mdmem.files.naming import SKILL_FILE, is_plain_guide, may_be_a_note, stem
from mdmem.files.parse import parse
from mdmem.files.places import RECORD_NAME, docs_folder, is_guide, record_folder, rule_place, skill_folder
from mdmem.files.sweep import is_memory_path, read_memory_file
from mdmem.git.ignored import unignored_files
from mdmem.model.memory import Memory
from mdmem.text.encoding import decode
from mdmem.workspace import Workspace, is_clutter, is_under, real_path_inside

Kind = Literal["decisions", "rules", "skills", "agent notes", "vault", "docs", "guides"]

_KINDS: tuple[Kind, ...] = get_args(Kind)
_AGENT_FOLDERS = re.compile(
    r"(?:.*?/)??(?:\.serena/memories|\.claude/memory|memory[-_]bank|cline_docs|basic-memory)(?=/)"
)
_DOCS_FILES = ("ARCHITECTURE.md", "DESIGN.md")
# Such a file at the top is no guide, whatever else stands there in capitals.
_FORMALITIES = re.compile(
    r"licen[cs]e|copying|notice|authors|contributors|thanks|code[-_ ]of[-_ ]conduct|template", re.I
)
# What lies here is a sample for a test or a user, or somebody else's.
_NOT_OURS = re.compile(
    r"(?:^|/)(?:(?:[^/]*[-_.])?(?:tests?|fixtures?)_*|testdata|e2e|examples?|samples?|templates?|vendor|third[-_]?party"
    r"|site-packages|\.?venv|\.claude/worktrees)/",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\d{3,8}[-_]")
_LARGEST_SETTINGS = 10_000


class FoundNotes(NamedTuple):
    """`path` is a folder, a file or a glob. `exclude` has the folders in it that hold templates."""

    kind: Kind
    path: str
    files: int
    exclude: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "path": self.path, "files": self.files}


def find_notes(workspace: Workspace) -> tuple[FoundNotes, ...]:
    """Those that are not searched yet. A file is counted once, under the first kind that fits it."""
    files = sorted(set(unignored_files(workspace.repo) if workspace.repo else _all_files(workspace)))
    finder = _NoteFinder(workspace, files)
    counts = Counter(filter(None, map(finder.place, _candidates(workspace, files))))
    found = (FoundNotes(kind, path, count, finder.templates(path)) for (kind, path), count in counts.items())
    return tuple(sorted(found, key=lambda each: (_KINDS.index(each.kind), each.path)))


def _candidates(workspace: Workspace, files: list[str]) -> Iterator[str]:
    home = workspace.relative(workspace.config_path.parent)
    for path in files:
        if may_be_a_note(path) and is_under(path, home) and not is_clutter(path):
            is_taken = is_under(path, workspace.store) or is_memory_path(workspace, path) or workspace.is_excluded(path)
            if not is_taken and os.path.isfile(workspace.root / path):
                yield path


def _all_files(workspace: Workspace) -> Iterator[str]:
    for folder, subfolders, names in os.walk(workspace.root):
        subfolders[:] = [name for name in subfolders if not is_clutter(f"{name}/")]
        yield from (workspace.relative(workspace.root / folder / name) for name in names)


class _NoteFinder:
    def __init__(self, workspace: Workspace, files: list[str]) -> None:
        self._workspace = workspace
        self._home = workspace.relative(workspace.config_path.parent)
        self._vault_of = cache(self._find_vault)
        self._record_folders = list(self._configured_record_folders())
        self._numbered_folders: dict[str, bool] = {}
        self._skills = {posixpath.dirname(path) for path in files if posixpath.basename(path) == SKILL_FILE}
        self._imported = with_imports(
            (path for path in files if rule_place(path) and not _NOT_OURS.search(path)), self._imports_of
        )

    def place(self, path: str) -> tuple[Kind, str] | None:
        real = real_path_inside(self._workspace.root, self._workspace.root / path)
        # CLAUDE.md is often a link to AGENTS.md.
        if real is None or (self._workspace.relative(real) != path and not self._is_only_name(path)):
            return None
        found = self._place(path)
        if found is None or _NOT_OURS.search(found[1].removeprefix(f"{self._home}/") + "/"):
            return None
        is_left_out = any(is_under(path, folder) for folder in self.templates(found[1]))
        return None if is_left_out or (found[0] == "decisions" and not self._type_of(path)) else found

    def _place(self, path: str) -> tuple[Kind, str] | None:
        folder, name = posixpath.split(path)
        if is_plain_guide(path):
            return "guides", path
        if rule := rule_place(path):
            return "rules", rule[1] + rule[0].place.rstrip("/")
        if skills := skill_folder(path) or self._plugin_folder(path):
            return "skills", skills
        configured = (each for each in self._record_folders if is_under(path, each))
        if records := next(configured, None) or record_folder(path) or self._numbered_records(path):
            return "decisions", records
        if start := RECORD_NAME.match(name):
            return "decisions", posixpath.join(folder or ".", f"{start[0]}*{posixpath.splitext(name)[1]}")
        if agents := _AGENT_FOLDERS.match(path):
            return "agent notes", agents[0]
        if vault := self._vault_of(folder):
            return "vault", vault
        if docs := docs_folder(path):
            return "docs", docs
        if name in _DOCS_FILES:
            return "docs", path
        if path in self._imported:
            return "rules", path
        is_at_top = (folder or ".") == self._home and stem(path).isupper() and not _FORMALITIES.search(name)
        return ("guides", path) if is_at_top or is_guide(path) else None

    def _plugin_folder(self, path: str) -> str | None:
        """A skill is a folder with a `SKILL.md`. A plugin also has `commands` and `agents` beside its manifest."""
        for folder in PurePosixPath(path).parents[:-1]:
            if str(folder) in self._skills:
                return str(folder.parent if folder.parent.name == "skills" else folder)
            if folder.name in ("commands", "agents") and self._read(str(folder.parent), ".claude-plugin/plugin.json"):
                return str(folder)
        return None

    def _is_only_name(self, link: str) -> bool:
        target = self._workspace.relative((self._workspace.root / link).resolve())
        found = self._place(link)
        return bool(
            found and found[1] == link and not self._place(target) and not is_memory_path(self._workspace, target)
        )

    def _numbered_records(self, path: str) -> str | None:
        """A folder of any name holds records if its first numbered file is one."""
        folder, name = posixpath.split(path)
        if folder and folder not in self._numbered_folders and _NUMBERED.match(name) and (kind := self._type_of(path)):
            self._numbered_folders[folder] = kind == "decision"
        return folder if self._numbered_folders.get(folder) else None

    def _type_of(self, path: str) -> str | None:
        return memory.type if (memory := self._memory(path)) else None

    def _imports_of(self, path: str) -> tuple[str, ...]:
        is_inside = real_path_inside(self._workspace.root, self._workspace.root / path)
        return memory.imports if is_inside and (memory := self._memory(path)) else ()

    def _memory(self, path: str) -> Memory | None:
        """None for a file that would not be searched, such as a template."""
        if not os.path.isfile(self._workspace.root / path):
            return None
        try:
            parsed = parse(path, read_memory_file(self._workspace, path)[0])
        except OSError:
            return None
        return None if parsed.is_boilerplate else parsed.memory

    def _find_vault(self, folder: str) -> str | None:
        root = self._workspace.root
        for each in (PurePosixPath(folder), *PurePosixPath(folder).parents):
            if each.name in ("pages", "journals") and os.path.isfile(root / each.parent / "logseq/config.edn"):
                return str(each)
            if any(os.path.isdir(root / each / mark) for mark in (".obsidian", ".basic-memory")):
                return str(each)
        return None

    def _configured_record_folders(self) -> Iterator[str]:
        """As adr-tools and log4brains name them."""
        log4brains = re.findall(r"(?m)^\s*adrFolder:\s*[\"']?([^\"'#\r\n]+)", self._read(self._home, ".log4brains.yml"))
        for written in filter(None, map(str.strip, (self._read(self._home, ".adr-dir"), *log4brains))):
            if real := real_path_inside(self._workspace.root, self._workspace.root / self._home / written):
                yield self._workspace.relative(real)

    def templates(self, vault: str) -> tuple[str, ...]:
        """The folder that an Obsidian vault names for them, unless it is left out anyway."""
        try:
            folder = json.loads(self._read(vault, ".obsidian/templates.json") or "{}")["folder"].strip("/")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return ()
        path = posixpath.normpath(posixpath.join(vault, folder))
        is_inside = path != vault and real_path_inside(self._workspace.root, self._workspace.root / path)
        return (path,) if is_inside and not is_clutter(f"{path}/") else ()

    def _read(self, folder: str, name: str) -> str:
        path = self._workspace.root / folder / name
        if not os.path.isfile(path) or not real_path_inside(self._workspace.root, path):
            return ""
        with path.open("rb") as file:
            return decode(file.read(_LARGEST_SETTINGS)).text
