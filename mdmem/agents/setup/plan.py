"""Working out every change that `setup` makes before making any, so that a refusal leaves nothing half done."""

import contextlib
import difflib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mdmem.agents.hooks.formats import REMIND_EVENT
from mdmem.agents.setup import edits, toml_edits
from mdmem.agents.setup.catalog import Agent
from mdmem.agents.setup.installed import (
    BOM,
    installed,
    read_settings,
    real_file,
    refusing,
    runs_mdmem,
    server_path,
    sharers_of_server,
)
from mdmem.workspace import Workspace
from mdmem.writing.disk import writing

_Edit = Callable[[str], str]


@dataclass(frozen=True)
class SettingsChange:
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


def plan_install(root: Path, agent: Agent, *, capture: bool = False, remind: bool = False) -> list[SettingsChange]:
    path = server_path(root, agent)
    add_server = toml_edits.add_toml_server if path.endswith(".toml") else edits.add_json_server
    steps: dict[str, list[_Edit]] = {path: [partial(add_server, agent=agent)]}
    if file := agent.hook_file:
        present = installed(root, agent)
        options = {name for name, wanted in (("capture", capture), ("remind", remind)) if wanted}
        options |= {hook.option for hook in present.handlers if hook.event == REMIND_EVENT}
        steps.setdefault(file.path, []).append(partial(edits.add_hooks, file=file, options=options))
        # Another program may be registered under our name, and its tools are not ours to allow.
        if present.server is None or runs_mdmem(present.server):
            steps[file.path].append(partial(edits.add_permission, file=file))
    return [_change(root, path, file_steps) for path, file_steps in steps.items()]


def plan_removal(root: Path, agent: Agent) -> list[SettingsChange]:
    steps: dict[str, list[_Edit]] = {}
    preambles = dict.fromkeys(agent.server_paths, agent.preamble)
    for path in () if sharers_of_server(root, agent) else agent.server_paths:
        remove_server = toml_edits.remove_toml_server if path.endswith(".toml") else edits.remove_json_server
        steps[path] = [partial(remove_server, agent=agent)]
    if file := agent.hook_file:
        removals = (partial(remove, file=file) for remove in (edits.remove_permission, edits.remove_hooks))
        steps.setdefault(file.path, []).extend(removals)
        preambles[file.path] = file.preamble
    changes = (_change(root, path, steps[path]) for path in steps if os.path.lexists(root / path))
    return [_deleted_if_empty(root, change, preambles[change.path]) for change in changes]


def apply(workspace: Workspace, changes: list[SettingsChange]) -> None:
    root = workspace.config_path.parent
    with writing(workspace) as disk:
        for change in changes:
            if change.action != "unchanged":
                disk.put(real_file(root, change.path), None if change.after is None else change.after.encode())
            if change.after is None:
                with contextlib.suppress(OSError):  # The first folder that holds something else ends the tidying.
                    for folder in Path(change.path).parents[:-1]:
                        (root / folder).rmdir()


def _change(root: Path, path: str, steps: list[_Edit]) -> SettingsChange:
    with refusing(path):
        before = read_settings(real_file(root, path))
        text = (before or "").removeprefix(BOM)
        for step in steps:
            text = step(text)
    return SettingsChange(path, before, (BOM if (before or "").startswith(BOM) else "") + text)


def _deleted_if_empty(root: Path, change: SettingsChange, preamble: Mapping[str, Any]) -> SettingsChange:
    text = (change.after or "").removeprefix(BOM)
    if change.action == "unchanged" or (root / change.path).is_symlink():
        return change
    empty = not text.strip() if change.path.endswith(".toml") else edits.holds_only(text, preamble)
    return SettingsChange(change.path, change.before, None) if empty else change
