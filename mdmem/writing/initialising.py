"""`init`: the settings file, the store's folder, and a note for teammates. Whatever exists is left as it is."""

import json
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import tomlkit

from mdmem.config import FORMAT
from mdmem.files.discovery import FoundNotes, find_notes
from mdmem.files.endings import retyped
from mdmem.files.naming import EXTENSIONS
from mdmem.files.sweep import store_readme
from mdmem.model.errors import InvalidInputError
from mdmem.model.globs import has_glob_syntax
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.workspace import Workspace, is_under, open_workspace, read_globs, real_path_inside
from mdmem.writing.disk import writing
from mdmem.writing.settings import extend_list

_USUAL_FOLDERS = (
    *(f"{docs}/{name}" for docs in ("doc", "docs") for name in ("adr", "adrs", "decisions", "architecture/decisions")),
    *("docs/architecture/adr", "docs/solutions", "adr", "decisions", "memory-bank", "basic-memory"),
    *(".serena/memories", ".claude/memory", ".cursor/rules"),
)
_VAULT_MARKS = (".obsidian", ".basic-memory")
_MOST_ON_A_LINE = 3

_CONFIG = """\
format = {format}
project = {project}

[store]
path = {path}
"""
_README = """\
# Memories

Decisions, fixes and pitfalls that this team wants to remember, one to a file. They are plain markdown: read, grep,
edit and review them like code. With the `mdmem` command:

    mdmem search why do tokens expire
    mdmem add "Access tokens expire after 15 minutes" --type decision --why "A leaked token stayed usable."

To reverse a decision, add a new memory with `--supersedes ID` and leave the old one as it is.
"""


@dataclass(frozen=True)
class Initialised:
    """`suggested` are the usual folders of notes that the repository has and that are not included."""

    store: str
    created: tuple[str, ...]
    included: tuple[str, ...]
    suggested: tuple[str, ...]
    warnings: tuple[str, ...]

    adopted: tuple[FoundNotes, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        lists = ("created", "included", "suggested", "warnings")
        return {"store": self.store, **{key: list(getattr(self, key)) for key in lists}}


def init(
    workspace: Workspace,
    project: str = "",
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    *,
    adopt: bool = False,
) -> Initialised:
    config_path, home = workspace.relative(workspace.config_path), workspace.config_path.parent
    entries = [_entry(workspace, typed) for typed in include]
    excludes = [glob for each in exclude for glob in read_globs(workspace.root, home, each, "store.exclude")]
    adopted = find_notes(replace(workspace, excludes=(*workspace.excludes, *excludes))) if adopt else ()
    for found in adopted:
        if not any(other.path != found.path and is_under(found.path, other.path) for other in adopted):
            entries.append(_from_home(workspace, found.path))
    templates = [f"/{_from_home(workspace, folder)}" for found in adopted for folder in found.exclude]
    created = []
    with writing(workspace) as disk:
        if disk.exists(config_path):
            source = decode(disk.read(config_path))
        else:
            quoted = {"project": json.dumps(workspace.project, ensure_ascii=False), "path": json.dumps(workspace.store)}
            source = decode(_CONFIG.format(format=FORMAT, **quoted).encode("utf-8", "replace"))
            created.append(config_path)
        text = _with_settings(workspace, source.text, project, entries, [*exclude, *templates])
        if created or text != source.text:
            disk.write(config_path, source.encode(text))
        if not disk.exists(readme := store_readme(workspace)):
            disk.write(readme, _README.encode())
            created.append(readme)
    after = open_workspace(workspace.cwd)
    covered = (after.store, *after.includes)
    suggested = [folder for folder in _note_folders(workspace) if not any(is_under(folder, each) for each in covered)]
    no_git = () if workspace.repo else ("this folder is not in a git repository: run `git init` to share memories.",)
    included = tuple(dict.fromkeys((*after.includes, *after.include_globs)))
    return Initialised(
        workspace.store, tuple(created), included, tuple(suggested), workspace.warnings + no_git, adopted
    )


def _with_settings(workspace: Workspace, text: str, project: str, include: list[str], exclude: list[str]) -> str:
    config = workspace.config
    known = {*config.store_include, *(_from_home(workspace, path) for path in (workspace.store, *workspace.includes))}
    lists = {
        "include": [each for each in dict.fromkeys(include) if each not in known],
        "exclude": [each for each in dict.fromkeys(exclude) if each not in config.store_exclude],
    }
    if not project and not any(lists.values()):
        return text
    settings = tomlkit.parse(with_line_feeds(text))
    if project:
        settings["project"] = project
    for key, values in lists.items():
        if values:
            extend_list(settings, "store", key, values, multiline=len(values) > _MOST_ON_A_LINE)
    return retyped(text, tomlkit.dumps(settings))


def _entry(workspace: Workspace, typed: str) -> str:
    """As the settings file has it. A glob is kept as it was typed."""
    for start in (workspace.cwd, workspace.root):
        if (real := real_path_inside(workspace.root, start / typed)) and real.exists():
            return _from_home(workspace, workspace.relative(real))
    if has_glob_syntax(typed) and list(
        read_globs(workspace.root, workspace.config_path.parent, typed, "store.include")
    ):
        return typed
    raise InvalidInputError(f"{typed!r} is not a folder inside the repository. Name one that holds markdown files.")


def _from_home(workspace: Workspace, path: str) -> str:
    """Without its `./`, a glob beside the settings file would apply at any depth."""
    relative = posixpath.relpath(path, workspace.relative(workspace.config_path.parent))
    return f"./{relative}" if "*" in relative and "/" not in relative else relative


def _note_folders(workspace: Workspace) -> Iterator[str]:
    root = workspace.root
    vaults = (mark.parent for name in _VAULT_MARKS for depth in ("", "*/", "*/*/") for mark in root.glob(depth + name))
    adr_dir = real_path_inside(root, root / ".adr-dir")
    named = [root / decode(adr_dir.read_bytes()[:1000]).text.strip()] if adr_dir and adr_dir.is_file() else []
    found = (real_path_inside(root, folder) for folder in (*named, *(root / each for each in _USUAL_FOLDERS), *vaults))
    for folder in dict.fromkeys(filter(None, found)):
        if folder.is_dir() and any(path.suffix.lower() in EXTENSIONS for path in folder.rglob("*")):
            yield workspace.relative(folder)
