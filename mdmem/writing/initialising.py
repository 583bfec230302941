"""`init`: the settings file, the store's folder, and a note for teammates. Whatever exists is left as it is."""

import json
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit

from mdmem.config import FORMAT
from mdmem.files.naming import EXTENSIONS
from mdmem.files.sweep import store_readme
from mdmem.model.errors import InvalidInputError
from mdmem.text.encoding import decode
from mdmem.workspace import Workspace, is_under, real_path_inside
from mdmem.writing.disk import writing

_USUAL_FOLDERS = (
    *(f"{docs}/{name}" for docs in ("doc", "docs") for name in ("adr", "adrs", "decisions", "architecture/decisions")),
    *("docs/architecture/adr", "docs/solutions", "adr", "decisions", "memory-bank", "basic-memory"),
    *(".serena/memories", ".claude/memory", ".cursor/rules"),
)
_VAULT_MARKS = (".obsidian", ".basic-memory")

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
    """`suggested` are folders of notes that the repository already has, and that `include` could take in."""

    store: str
    created: tuple[str, ...]
    included: tuple[str, ...]
    suggested: tuple[str, ...]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {key: value if isinstance(value, str) else list(value) for key, value in vars(self).items()}


def init(workspace: Workspace, project: str = "", include: Sequence[str] = ()) -> Initialised:
    config_path = workspace.relative(workspace.config_path)
    folders = [_existing_folder(workspace, folder) for folder in include]
    created = []
    with writing(workspace) as disk:
        if disk.exists(config_path):
            source = decode(disk.read(config_path))
        else:
            quoted = {"project": json.dumps(workspace.project, ensure_ascii=False), "path": json.dumps(workspace.store)}
            source = decode(_CONFIG.format(format=FORMAT, **quoted).encode("utf-8", "replace"))
            created.append(config_path)
        text = _with_settings(workspace, source.text, project, folders)
        if created or text != source.text:
            disk.write(config_path, source.encode(text))
        if not disk.exists(readme := store_readme(workspace)):
            disk.write(readme, _README.encode())
            created.append(readme)
    covered = (*workspace.shared_folders, *folders)
    suggested = [folder for folder in _note_folders(workspace) if not any(is_under(folder, each) for each in covered)]
    no_git = () if workspace.repo else ("this folder is not in a git repository: run `git init` to share memories.",)
    included = tuple(dict.fromkeys((*workspace.includes, *folders)))
    return Initialised(workspace.store, tuple(created), included, tuple(suggested), workspace.warnings + no_git)


def _with_settings(workspace: Workspace, text: str, project: str, folders: list[str]) -> str:
    new = [folder for folder in dict.fromkeys(folders) if folder not in workspace.shared_folders]
    if not project and not new:
        return text
    settings = tomlkit.parse(text)
    if project:
        settings["project"] = project
    if new:
        store = settings.setdefault("store", tomlkit.table())
        if not isinstance(store.get("include"), list):
            store["include"] = list(workspace.config.store_include)
        home = workspace.relative(workspace.config_path.parent)
        store["include"].extend(posixpath.relpath(folder, home) for folder in new)
    return tomlkit.dumps(settings)


def _existing_folder(workspace: Workspace, typed: str) -> str:
    for start in (workspace.cwd, workspace.root):
        if (real := real_path_inside(workspace.root, start / typed)) and real.exists():
            return workspace.relative(real)
    raise InvalidInputError(f"{typed!r} is not a folder inside the repository. Name one that holds markdown files.")


def _note_folders(workspace: Workspace) -> Iterator[str]:
    root = workspace.root
    vaults = (mark.parent for name in _VAULT_MARKS for depth in ("", "*/", "*/*/") for mark in root.glob(depth + name))
    adr_dir = real_path_inside(root, root / ".adr-dir")
    named = [root / decode(adr_dir.read_bytes()[:1000]).text.strip()] if adr_dir and adr_dir.is_file() else []
    found = (real_path_inside(root, folder) for folder in (*named, *(root / each for each in _USUAL_FOLDERS), *vaults))
    for folder in dict.fromkeys(filter(None, found)):
        if folder.is_dir() and any(path.suffix.lower() in EXTENSIONS for path in folder.rglob("*")):
            yield workspace.relative(folder)
