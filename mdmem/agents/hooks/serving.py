"""Answering hooks from the MCP server's process, over a socket in the git dir. `client` describes the exchange."""

import contextlib
import marshal
import os
import socket
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from pathlib import Path

from mdmem.agents.hooks.answering import VARIABLES, HookCall, answer_hook, catch_up
from mdmem.agents.hooks.client import DEADLINE_SECONDS, END, IDENTITY, REPLY, WORKING, is_private, sockets_folder
from mdmem.git.repo import find_repo

# `session-end` starts a process, which must get the hook's own environment.
_EVENTS = ("session-start", "file", "before-edit", "prompt", "turn-end")
# These decide the settings, the model and the dates, and some agents start a server without them.
_SHARED_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TZ", "HF_HOME", "HF_HUB_CACHE", "CODEX_HOME")
_SIGN_OF_LIFE_SECONDS = 0.25


def serve_hooks(directory: str) -> Callable[[], None]:
    """Starts a thread, if a socket can be had. Call it before other threads run. Returns what removes the socket."""
    repo = find_repo(Path(os.path.realpath(directory)))
    folder, name = sockets_folder(str(repo.git_dir)) if repo else None, f"{time.time_ns()}-{os.getpid()}"
    if not folder:
        return lambda: None
    with contextlib.suppress(OSError):
        Path(folder).mkdir(0o700, exist_ok=True)
        if is_private(folder):
            with contextlib.chdir(folder):
                _remove_dead_sockets()
                listener = socket.create_server(name, family=socket.AF_UNIX)
            threading.Thread(target=_accept, args=(listener,), daemon=True).start()

    def remove() -> None:
        with contextlib.suppress(OSError):
            Path(folder, name).unlink()

    return remove


def _remove_dead_sockets() -> None:
    """A server that was killed leaves its own behind."""
    for name in os.listdir():
        with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(OSError):
            probe.settimeout(_SIGN_OF_LIFE_SECONDS)
            try:
                probe.connect(name)
            except ConnectionRefusedError:
                os.unlink(name)


def _accept(listener: socket.socket) -> None:
    with listener, contextlib.suppress(OSError):
        while True:
            threading.Thread(target=_converse, args=(listener.accept()[0],), daemon=True).start()


def _converse(hook: socket.socket) -> None:
    """After any failure the hook does the work itself, and reports what it must."""
    with hook, contextlib.suppress(Exception), hook.makefile("rb") as received:
        hook.settimeout(DEADLINE_SECONDS)
        hook.sendall(IDENTITY)
        event, payload, folder, environment = marshal.loads(received.read())
        if event in _EVENTS and _settings(environment) == _settings(os.environ):
            variables = {name: environment[name] for name in VARIABLES if name in environment}
            reply = _answer(hook, HookCall(event, payload.decode("utf-8-sig", "replace"), Path(folder), variables))
            hook.sendall(REPLY + (f"{reply}\n".encode() if reply else b"") + END)


def _answer(hook: socket.socket, call: HookCall) -> str:
    answer, deadline = Future[str](), time.monotonic() + DEADLINE_SECONDS

    def work() -> None:
        try:
            answer.set_result(answer_hook(call))
        except Exception as error:  # noqa: BLE001 - raised again by `result`
            answer.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while wait([answer], _SIGN_OF_LIFE_SECONDS).not_done:
        if time.monotonic() > deadline:
            catch_up(call)
            return ""
        hook.sendall(WORKING)
    return answer.result()


def _settings(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name in _SHARED_VARIABLES or name[:6] == "MDMEM_"}
