"""What Codex writes in its rollout and leaves out of a hook's input."""

import contextlib
import json
import os
import re
from collections.abc import Iterator

_END_BYTES = 512 * 1024
_TURN_TRIGGER = re.compile(rb'"turn_trigger": ?"(\w+)"')
_STARTED_BY_EXEC = re.compile(rb'"source": ?"exec"')


def is_headless(rollout: str) -> bool:
    """Only `codex exec --ephemeral` keeps no rollout. `exec` may also resume a session that a person began."""
    if not rollout:
        return True
    start, end = _ends(rollout)
    return _TURN_TRIGGER.findall(end)[-1:] == [b"exec"] or bool(_STARTED_BY_EXEC.search(start.partition(b"\n")[0]))


def latest_commands(rollout: str) -> Iterator[tuple[str, bool]]:
    """Each command, and whether it failed."""
    for line in _ends(rollout)[1].split(b"\n"):
        if b'"CommandExecution"' in line or b'"exec_command_end"' in line:
            with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                payload = json.loads(line)["payload"]
                item = payload.get("item", payload)
                if isinstance(item["exit_code"], int):
                    yield str(item["command"][-1]), item["exit_code"] != 0


def _ends(rollout: str) -> tuple[bytes, bytes]:
    """A rollout can be a gigabyte long."""
    with contextlib.suppress(OSError):
        if os.path.isfile(rollout):
            with open(rollout, "rb") as file:
                start = file.read(_END_BYTES)
                file.seek(max(0, file.seek(0, os.SEEK_END) - _END_BYTES))
                return start, file.read(_END_BYTES)
    return b"", b""
