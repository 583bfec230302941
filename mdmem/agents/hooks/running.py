"""Running a hook as a process so that, whatever happens, the agent carries on."""

import contextlib
import os
import sys
import threading
from pathlib import Path

from mdmem.agents.hooks.answering import VARIABLES, HookCall, answer_hook, catch_up
from mdmem.agents.hooks.client import DEADLINE_SECONDS, MAX_INPUT_BYTES
from mdmem.render.terminal import one_line


def run_hook(event: str, directory: str) -> None:
    call = None

    def give_up() -> None:
        try:
            if call:
                catch_up(call)
        finally:
            os._exit(0)

    watchdog = threading.Timer(DEADLINE_SECONDS, give_up)
    watchdog.daemon = True
    watchdog.start()
    try:
        raw = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_INPUT_BYTES)
        variables = {name: os.environ[name] for name in VARIABLES if name in os.environ}
        call = HookCall(event, raw.decode("utf-8-sig", "replace"), _absolute(directory), variables, directory != ".")
        if reply := answer_hook(call):
            # Not through sys.stdout, so that a closed pipe cannot fail a second time as Python exits.
            with open(sys.stdout.fileno(), "w", closefd=False) as output:
                output.write(reply + "\n")
    except Exception as error:  # noqa: BLE001 - no fault of ours may interrupt the user's session
        with contextlib.suppress(OSError):
            print(f"mdmem hook: {one_line(str(error))}", file=sys.stderr)
    finally:
        watchdog.cancel()


def _absolute(directory: str) -> Path:
    try:
        return Path(directory).absolute()
    except FileNotFoundError:  # The agent deleted the folder that it was in. Its payload may name another.
        return Path(os.devnull)
