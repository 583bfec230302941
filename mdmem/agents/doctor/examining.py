"""From each agent's settings to its checks."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, partial
from itertools import dropwhile, pairwise
from pathlib import Path

from mdmem.agents import calls, capture
from mdmem.agents.doctor.probes import probe_hook, probe_server
from mdmem.agents.doctor.report import AgentHealth, Checkup, Diagnosis
from mdmem.agents.hooks.formats import EVENTS
from mdmem.agents.setup import installed as settings
from mdmem.agents.setup import jsonc
from mdmem.agents.setup.catalog import AGENTS, CAPTURE_EVENT, SERVER_NAME, Agent, Hook
from mdmem.agents.setup.plan import plan_install
from mdmem.model.errors import ConfigError
from mdmem.model.remedies import Argument, Command, Message
from mdmem.processes import find_program
from mdmem.store import Store
from mdmem.workspace import Workspace, open_workspace, real_path_inside

_CALLS = (calls.SERVER, calls.TOOL, *EVENTS)
_Program = tuple[str, ...]


def examine(directory: str, only: str = "") -> Diagnosis:
    workspace = open_workspace(Path(directory))
    root = workspace.config_path.parent
    names = [only] if only else [name for name, agent in AGENTS.items() if _is_set_up(root, agent)]
    if not names:
        setup = Command("setup", "AGENT")
        return Diagnosis([], [Message("run ", setup, f", where AGENT is one of: {', '.join(AGENTS)}.")])
    # A hook does not wait for a large update of the index.
    Store(workspace).index()
    server = cache(partial(probe_server, folder=root))
    agents = [
        AgentHealth(name, list(_checks(workspace, name, server)), _last(workspace, name, *_CALLS)) for name in names
    ]
    return Diagnosis(agents, list(workspace.warnings))


def _is_set_up(root: Path, agent: Agent) -> bool:
    """Tell whether the agent's settings have mdmem. A server entry that agents share counts for the first only."""
    try:
        found = settings.installed(root, agent)
    except ConfigError:
        has_hooks = bool(agent.hook_file and _mentions_mdmem(root, agent.hook_file.path))
        has_server = _mentions_mdmem(root, settings.server_path(root, agent))
    else:
        has_hooks, has_server = bool(found.handlers), found.server is not None
    first = next(each for each in AGENTS.values() if each.server_paths == agent.server_paths)
    return has_hooks or (has_server and agent is first and not settings.sharers_of_server(root, agent))


def _mentions_mdmem(root: Path, path: str) -> bool:
    try:
        return "mdmem" in settings.settings_text(root, path)
    except ConfigError:
        return True


def _checks(workspace: Workspace, name: str, server: Callable[[_Program, _Program], Checkup]) -> Iterator[Checkup]:
    root, agent = workspace.config_path.parent, AGENTS[name]
    try:
        found = settings.installed(root, agent)
        yield _settings(root, name, found)
    except ConfigError as error:
        yield Checkup("settings", "failed", str(error).partition(". Nothing")[0], "Correct the file.")
        return
    if not (settings.runs_mdmem(found.server) or found.handlers):
        return
    command, program = _command(root, found)
    yield command
    if program and settings.runs_mdmem(found.server):
        words = settings.command_words(found.server)
        yield _missing_folder(root, words) or server(program, tuple(words[words.index("mcp") + 1 :]))
    hooks: dict[str, Hook] = {}
    for hook in found.handlers if program else ():
        hooks.setdefault(hook.event, hook)
    for hook in hooks.values():
        yield _capture(workspace, name) if hook.event == CAPTURE_EVENT else probe_hook(program, workspace, name, hook)
    if agent.starts_at_top and workspace.cwd != root:
        yield Checkup("folder", "warning", "started in this subfolder, it runs no hooks", f"Start it in {root}.")
    yield from _last_calls(workspace, name, found)


def _settings(root: Path, name: str, found: settings.Installed) -> Checkup:
    agent = AGENTS[name]
    changes, remedy = plan_install(root, agent), Message("Run ", Command("setup", name), ".")
    if found.server is None:
        return Checkup("settings", "failed", f"{changes[0].path} has no mdmem server", remedy)
    if not settings.runs_mdmem(found.server):
        cause = f"the mdmem server in {changes[0].path} does not run `mdmem mcp`"
        return Checkup("settings", "failed", cause, Message("Delete that entry. ", remedy))
    if found.server.get("enabled") is False or found.server.get("disabled") is True:
        return Checkup("settings", "failed", f"the server is switched off in {changes[0].path}", "Switch it on there.")
    if outdated := [change.path for change in changes if change.action != "unchanged"]:
        return Checkup("settings", "failed", f"incomplete or out of date: {', '.join(outdated)}", remedy)
    current = Checkup("settings", "ok", f"current: {', '.join(change.path for change in changes)}")
    return next(_switched_off(root, agent), current)


def _switched_off(root: Path, agent: Agent) -> Iterator[Checkup]:
    for path in (agent.local_path, agent.hook_file.path if agent.hook_file else ""):
        # Worktrees often link to one file of personal settings. Nothing outside the project is read.
        text = settings.settings_text(root, path) if path and real_path_inside(root, root / path) else ""
        with settings.refusing(path):
            values = {} if jsonc.is_blank(text) else jsonc.load(text)
            if not isinstance(values, dict):
                raise ValueError("the top level is not an object")
        if values.get("disableAllHooks"):
            yield Checkup("settings", "failed", f"{path} switches all hooks off", "Delete `disableAllHooks` there.")
        if isinstance(refused := values.get("disabledMcpjsonServers"), list) and SERVER_NAME in refused:
            remedy = f"Take {SERVER_NAME} out of `disabledMcpjsonServers` there."
            yield Checkup("settings", "failed", f"{path} refuses the server", remedy)


def _command(root: Path, found: settings.Installed) -> tuple[Checkup, _Program]:
    """A clone's settings may name any program, so only `mdmem` from PATH, or else this mdmem, is ever started."""
    lines = [settings.command_words(found.server)] if settings.runs_mdmem(found.server) else []
    lines += [_words(handler.settings["command"]) for handler in found.handlers.values()]
    programs = dict.fromkeys(words[0] if words else "" for words in lines)
    for program in programs:
        # An agent fills in variables, and starts a relative path from the project.
        is_path = "/" in program or os.sep in program
        found_at = shutil.which(root / program) if is_path else find_program(program, scripts=True)
        if "$" not in program and not found_at:
            remedy = "Install mdmem with pipx or `uv tool`." if program == "mdmem" else "Install it, or name another."
            return Checkup("command", "failed", f"`{program}` is not on PATH", remedy), ()
    if list(programs) == ["mdmem"] and (path := find_program("mdmem", scripts=True)):
        return Checkup("command", "ok", path), (path,)
    message = f"your own launcher ({', '.join(programs)}) is not run; the checks below use this mdmem"
    return Checkup("command", "warning", message, "Try the command yourself."), (sys.executable, "-P", "-m", "mdmem")


def _missing_folder(root: Path, words: list[str]) -> Checkup | None:
    folder = next((after for word, after in pairwise(words) if word == "-C"), ".")
    if "$" in folder or os.path.isdir(root / folder):
        return None
    return Checkup("server", "failed", f"it is started in {folder}, which is no folder here", "Correct its `-C`.")


def _words(command: str) -> list[str]:
    """Split a command into words, and drop the `NAME=value` assignments at its start."""
    try:
        words = shlex.split(command.replace("\\", "/"))
    except ValueError:
        words = command.split()
    return list(dropwhile(re.compile(r"\w+=").match, words))


def _capture(workspace: Workspace, name: str) -> Checkup:
    if capture.is_allowed(workspace):
        return Checkup(CAPTURE_EVENT, "ok", "your sessions are captured; not run, as that would read them")
    remedy = Message("If you want them kept, run ", Command("setup", name, (Argument("capture"),)), ".")
    return Checkup(CAPTURE_EVENT, "warning", "your sessions are not captured in this clone", remedy)


def _last_calls(workspace: Workspace, name: str, found: settings.Installed) -> Iterator[Checkup]:
    times = {"server started": _last(workspace, name, calls.SERVER, calls.TOOL)}
    times |= {"hook called": _last(workspace, name, *EVENTS)} if found.handlers else {}
    for label, time in times.items():
        if time is None:
            yield Checkup(label, "warning", "never, in this clone", AGENTS[name].next_step)
        else:
            yield Checkup(label, "ok", _shown(time))
    if times["server started"]:
        time = _last(workspace, name, calls.TOOL)
        ask = "Ask the agent to search the team's memory, and allow the tool if it asks."
        yield Checkup("tool called", "ok", _shown(time)) if time else Checkup("tool called", "warning", "never", ask)


def _last(workspace: Workspace, name: str, *kinds: str) -> datetime | None:
    return max(filter(None, (calls.last(workspace, name, kind) for kind in kinds)), default=None)


def _shown(time: datetime) -> str:
    return f"last on {time.astimezone():%Y-%m-%d at %H:%M}"
