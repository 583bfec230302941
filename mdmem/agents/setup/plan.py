"""Working out every change that `setup` makes before making any, so that a refusal leaves nothing half done."""

import contextlib
import difflib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tomlkit.exceptions import TOMLKitError

from mdmem.agents.setup import edits
from mdmem.agents.setup.catalog import Agent
from mdmem.files.atomic import write_atomically
from mdmem.model.errors import ConfigError, StorageError
from mdmem.workspace import real_path_inside

MAX_SETTINGS_BYTES = 1024 * 1024
_BOM = "\ufeff"

_Edit = Callable[[str], str]


@dataclass(frozen=True)
class Change:
    """One settings file before and after. None stands for no file."""

    path: str
    before: str | None
    after: str | None

    @property
    def action(self) -> str:
        if self.before == self.after:
            return "unchanged"
        return "created" if self.before is None else "deleted" if self.after is None else "updated"

    @property
    def diff(self) -> str:
        before, after = ((text or "").splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(before, after, f"a/{self.path}", f"b/{self.path}", lineterm=""))

    def to_dict(self) -> dict[str, Any]:
        return {"path": self.path, "action": self.action, "diff": self.diff}


def plan_install(root: Path, agent: Agent, *, capture: bool = False) -> list[Change]:
    existing = [path for path in agent.server_paths if os.path.lexists(root / path)]
    path = existing[-1] if existing else agent.server_paths[0]
    add_server = edits.add_toml_server if path.endswith(".toml") else edits.add_json_server
    steps: dict[str, list[_Edit]] = {path: [partial(add_server, agent=agent)]}
    if file := agent.hook_file:
        steps.setdefault(file.path, []).append(partial(edits.add_hooks, file=file, capture=capture))
    return [_change(root, path, file_steps) for path, file_steps in steps.items()]


def plan_removal(root: Path, agent: Agent) -> list[Change]:
    steps: dict[str, list[_Edit]] = {}
    preambles = dict.fromkeys(agent.server_paths, agent.preamble)
    for path in agent.server_paths:
        remove_server = edits.remove_toml_server if path.endswith(".toml") else edits.remove_json_server
        steps[path] = [partial(remove_server, agent=agent)]
    if file := agent.hook_file:
        steps.setdefault(file.path, []).append(partial(edits.remove_hooks, file=file))
        preambles[file.path] = file.preamble
    changes = (_change(root, path, steps[path]) for path in steps if os.path.lexists(root / path))
    return [_deleted_if_empty(root, change, preambles[change.path]) for change in changes]


def apply(root: Path, changes: list[Change]) -> None:
    for change in changes:
        if change.action == "unchanged":
            continue
        target = _target(root, change.path)
        try:
            if change.after is not None:
                write_atomically(target, change.after.encode())
                continue
            target.unlink()
        except OSError as error:
            raise StorageError(f"cannot write {change.path} ({error.strerror}). Fix that and run it again.") from error
        with contextlib.suppress(OSError):  # The first folder that holds something else ends the tidying.
            for folder in Path(change.path).parents[:-1]:
                (root / folder).rmdir()


def _change(root: Path, path: str, steps: list[_Edit]) -> Change:
    with _refusing(path):
        before = _read(_target(root, path))
        text = (before or "").removeprefix(_BOM)
        for step in steps:
            text = step(text)
    return Change(path, before, (_BOM if (before or "").startswith(_BOM) else "") + text)


def _deleted_if_empty(root: Path, change: Change, preamble: Mapping[str, Any]) -> Change:
    text = (change.after or "").removeprefix(_BOM)
    if change.action == "unchanged" or (root / change.path).is_symlink():
        return change
    empty = not text.strip() if change.path.endswith(".toml") else edits.holds_only(text, preamble)
    return Change(change.path, change.before, None) if empty else change


def _target(root: Path, path: str) -> Path:
    """The file itself, so that a link to it stays a link."""
    if (target := real_path_inside(root, root / path)) is None:
        raise ConfigError(
            f"{path} is a link that leads out of the project's files, so nothing was changed. "
            "Replace the link with a real file or folder."
        )
    return target


def _read(file: Path) -> str | None:
    try:
        size = file.stat().st_size
    except FileNotFoundError:
        return None
    if not file.is_file() or size > MAX_SETTINGS_BYTES:
        raise ValueError("it is not a regular file of at most 1 MiB")
    return file.read_bytes().decode()


@contextlib.contextmanager
def _refusing(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RecursionError, TOMLKitError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ConfigError(f"cannot parse {path}: {reason}. Nothing was changed; fix the file and try again.") from error
