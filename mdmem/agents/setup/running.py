"""`mdmem setup`, from the agent's name to the report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mdmem.agents import capture as consent
from mdmem.agents.setup.catalog import AGENTS, Agent
from mdmem.agents.setup.installed import allows_tools, sharers_of_server
from mdmem.agents.setup.plan import SettingsChange, apply, plan_install, plan_removal
from mdmem.git.contents import is_ignored
from mdmem.model.errors import GitError, InvalidInputError
from mdmem.processes import find_program
from mdmem.render.terminal import plain
from mdmem.workspace import Workspace, open_workspace

_WOULD = {"created": "Would create", "updated": "Would update", "deleted": "Would delete"}


@dataclass(frozen=True)
class SetupReport:
    agent: str
    dry_run: bool
    changes: list[SettingsChange]
    notes: list[str]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "changes": [change.to_dict() for change in self.changes]}

    def text(self) -> str:
        lines = []
        for change in self.changes:
            if self.dry_run and change.action in _WOULD:
                lines += [f"{_WOULD[change.action]} {change.path}", change.diff]
            else:
                lines.append(f"{change.action.capitalize()} {change.path}")
        return plain("\n".join(lines + self.notes))


def set_up(directory: str, name: str, *, capture: bool, remind: bool, dry_run: bool, remove: bool) -> SetupReport:
    if remove and (capture or remind):
        raise InvalidInputError("--remove takes out everything. Run it alone, then `setup` again.")
    workspace, agent = open_workspace(Path(directory)), AGENTS[name]
    root, notes, warnings = workspace.config_path.parent, [], list(workspace.warnings)
    if capture and not agent.offers("capture"):
        warnings.append(f"mdmem cannot read the sessions of {name}, so --capture does nothing for it.")
        capture = False
    if remind and not agent.offers("remind"):
        warnings.append(f"{name} has no end-of-turn hook, so --remind does nothing for it.")
        remind = False
    if capture:
        workspace.require_repo("Capturing sessions")
    changes = plan_removal(root, agent) if remove else plan_install(root, agent, capture=capture, remind=remind)
    if not dry_run:
        apply(workspace, changes)
        if remove:
            consent.withdraw(workspace, name)
        elif capture:
            consent.allow(workspace, name)
            notes.append("Your sessions are captured privately, in this clone. A teammate's only if they ask too.")
    if remove and all(change.action == "unchanged" for change in changes):
        notes.append(f"mdmem is not set up for {name} here.")
    elif remove:
        notes += [
            f"The server stays in {agent.server_paths[0]}, for {each}." for each in sharers_of_server(root, agent)
        ]
    elif not dry_run:
        if remind:
            notes.append("After substantial work with nothing saved, the agent is asked once a session to save.")
        notes += [_allowed(root, agent), f"Next: {agent.next_step} Commit these files to share the setup."]
        notes.append("`mdmem doctor` checks that it all works.")
    if not remove:
        warnings += _ignored(workspace, [root / change.path for change in changes])
    if not remove and not find_program("mdmem", scripts=True):
        warnings.append("`mdmem` is not on PATH, so the agent cannot start it. Install it with pipx or `uv tool`.")
    return SetupReport(name, dry_run, changes, notes, warnings)


def _allowed(root: Path, agent: Agent) -> str:
    if allows_tools(root, agent):
        return f"Allowed: mdmem's own tools, and nothing else ({agent.allowance})."
    return "Allowed: nothing in advance, so the agent may ask before it uses a tool." + (
        f" Your own settings decide ({agent.allowance})." if agent.allowance else ""
    )


def _ignored(workspace: Workspace, files: list[Path]) -> list[str]:
    """Warn of each settings file that git ignores, since teammates would get only a part of the setup."""
    try:
        paths = [path for path in map(workspace.relative, files) if workspace.repo and is_ignored(workspace.repo, path)]
    except GitError:
        return []
    return [f"git ignores {path}, so teammates will not get it. To share it, use `git add -f`." for path in paths]
