"""Asking GitHub through the user's own `gh`, which holds the login. mdmem never sees a token."""

import json
import os
import re
import subprocess
import tempfile
import time
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.git.invocation import LOCATION_VARIABLES
from mdmem.model.errors import GitError
from mdmem.processes import find_program
from mdmem.text.secrets import hide_in_prose

LONGEST_WAIT_SECONDS = 90
RESERVE = 50
"""So many points of the hourly limit are left for the user's other work."""
_ANSWER_SECONDS, _USUAL_WAIT_SECONDS, _ATTEMPTS = 120, 60, 3
_NEEDS_A_LOGIN = 4
_LOG_IN = "Run `gh auth login`, or set GH_TOKEN."
_UNSET = (*LOCATION_VARIABLES, "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG")
_QUIET = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}
_REPOSITORY = re.compile(r"https?://(\w[\w.:-]*)/([\w.-]+)/([\w.-]+)")


class HostError(GitError):
    """`gh` or GitHub did not give what was asked for."""


class OverloadedError(HostError):
    """GitHub gave up on the query, and may manage a smaller one."""


class StaleCursorError(HostError):
    """GitHub no longer knows the place where an earlier run stopped."""


class _Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: dict[str, Any]


class GitHub:
    """The repository that `gh` takes `root` to be a clone of."""

    def __init__(self, root: Path) -> None:
        if not (program := find_program("gh")):
            raise HostError(f"pull requests are read with GitHub's `gh`. Install it from cli.github.com. {_LOG_IN}")
        self._program, self._root, self._resets = program, root, ""
        done = self._run("repo", "view", "--json", "url")
        if not (found := _REPOSITORY.fullmatch(str(_parsed(done.stdout).get("url")))):
            remedy = "Check that a remote is on GitHub, and choose among several with `gh repo set-default`."
            cause = _complaint(done)
            remedy = "Try again later." if "rate limit" in cause else _LOG_IN if "HTTP 401" in cause else remedy
            raise HostError(f"gh could not name this repository: {cause}. {remedy}")
        self.url, (self._host, self._owner, self._name) = found[0], found.groups()

    def ask(self, query: str, **variables: object) -> dict[str, Any]:
        """The `repository` of the answer. A short rate limit is waited for, and a long one is an error."""
        request = json.dumps({"query": query, "variables": {"owner": self._owner, "name": self._name, **variables}})
        for attempts_left in reversed(range(_ATTEMPTS)):
            if self._resets:
                raise _limited(self._resets)
            status, headers, body = self._post(request)
            if (left := headers.get("x-ratelimit-remaining", "")).isdigit() and int(left) < RESERVE:
                self._resets = _local_time(headers.get("x-ratelimit-reset", ""))
            errors = [each for each in body.get("errors") or () if isinstance(each, dict)]
            said = " ".join(str(each.get("message", "")) for each in (body, *errors)).strip()
            if status == 200 and not errors and isinstance(found := (body.get("data") or {}).get("repository"), dict):
                return found
            if not (status == 429 or "retry-after" in headers or "rate limit" in said.lower()):
                raise _failure(status, {str(each.get("type")) for each in errors}, _tidied(said))
            seconds = int(after) if (after := headers.get("retry-after", "")).isdigit() else _USUAL_WAIT_SECONDS
            if self._resets or seconds > LONGEST_WAIT_SECONDS or not attempts_left:
                break
            time.sleep(seconds)
        raise _limited(self._resets or _local_time(str(int(time.time()) + seconds)))

    def _post(self, request: str) -> _Reply:
        # From a pipe, gh would send the request without its length, which some proxies refuse.
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "request.json")).write_text(request)
            done = self._run("api", "graphql", "--hostname", self._host, "--include", "--input", str(file))
        head, _, body = re.sub(r"\r?\n\r?\n", "\0", done.stdout, count=1).partition("\0")
        if not (status := re.match(r"HTTP/\S+ (\d{3})", head)):
            raise HostError(f"gh could not reach {self._host}: {_complaint(done)}.")
        fields = (line.partition(":") for line in head.splitlines()[1:])
        return _Reply(int(status[1]), {name.lower(): value.strip() for name, _, value in fields}, _parsed(body))

    def _run(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        environment = {key: value for key, value in os.environ.items() if key not in _UNSET} | _QUIET
        try:
            done = subprocess.run(
                [self._program, *arguments],
                cwd=self._root,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_ANSWER_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise OverloadedError(f"gh gave no answer in {_ANSWER_SECONDS} seconds.") from error
        except OSError as error:
            raise HostError(f"gh could not be run: {error.strerror}. Install it again.") from error
        if done.returncode == _NEEDS_A_LOGIN:
            raise HostError(f"gh is not logged in. {_LOG_IN}")
        return done


def _failure(status: int, kinds: set[str], said: str) -> HostError:
    if status == 401:
        return HostError(f"GitHub refused the login of gh. {_LOG_IN}")
    if "INVALID_CURSOR_ARGUMENTS" in kinds:
        return StaleCursorError(f"GitHub says: {said}.")
    if status >= 500 or "RESOURCE_LIMITS_EXCEEDED" in kinds or "timeout" in said or (status == 200 and not said):
        return OverloadedError(f"GitHub could not answer (HTTP {status}). Try again later.")
    return HostError(f"GitHub says: {said or f'HTTP {status}'}. Check that `gh pr list` works here.")


def _limited(until: str) -> HostError:
    return HostError(f"GitHub's rate limit is reached until {until}.")


def _local_time(epoch: str) -> str:
    is_time = epoch.isdigit() and len(epoch) <= 10
    return f"{datetime.fromtimestamp(int(epoch)):%H:%M}" if is_time else "the hour is over"


def _parsed(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _complaint(done: "subprocess.CompletedProcess[str]") -> str:
    return _tidied(done.stderr) or f"it ended with status {done.returncode}"


def _tidied(text: str) -> str:
    return hide_in_prose(" ".join(text[:2000].split()))[:400].rstrip(".")
