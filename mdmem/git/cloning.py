"""Fetching the last commit of another repository, with the user's own git, settings and credentials."""

import os
import subprocess
from pathlib import Path

from mdmem.git.addresses import check_address, is_local_path
from mdmem.git.invocation import as_options, git_program, not_started, user_environment
from mdmem.git.repo import Repo
from mdmem.model.errors import GitError
from mdmem.text.secrets import hide_in_prose

# Nothing is checked out and no hook runs, so no filter, submodule or link of that repository takes effect.
_CLONE = ("clone", "--quiet", "--no-checkout", "--no-local", "--no-tags", "--no-recurse-submodules", "--template=")
_SETTINGS = (f"core.hooksPath={os.devnull}", "protocol.ext.allow=never", "core.fsmonitor=false")
_LONGEST_REASON = 600


def clone_tip(address: str, base: Path, target: Path) -> Repo:
    """Clone the default branch into `target`. A relative path starts at `base`."""
    check_address(address)
    source = str(base / os.path.expanduser(address)) if is_local_path(address) else address
    failure = _clone(source, target, "--depth=1")
    if "does not support shallow" in failure:  # A plain web server cannot cut a history short.
        failure = _clone(source, target, "--single-branch")
    if failure:
        raise GitError(f"git says: {hide_in_prose(' '.join(failure.split()), ())[-_LONGEST_REASON:]}")
    return Repo(target, target / ".git", target / ".git")


def _clone(source: str, target: Path, extent: str) -> str:
    """Return git's complaint, or nothing. Git may ask for a password on the terminal, as it would for the user."""
    environment = user_environment() | {"LC_ALL": "C"}
    command = [git_program(), *as_options(_SETTINGS), *_CLONE, extent, "--", source, str(target)]
    try:
        done = subprocess.run(
            command, cwd=target.parent, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except OSError as error:
        raise not_started(error) from error
    return (done.stderr.decode(errors="replace").strip() or f"status {done.returncode}") if done.returncode else ""
