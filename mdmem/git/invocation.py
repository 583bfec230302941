"""The command line and the environment of every git whose output is parsed.

The user's configuration stays in force where it says what the repository is: its remotes, filters, ignore rules and
mailmap. Whatever changes only the form or the choice of what git prints is set back here, and nowhere else.
"""

import os
from collections.abc import Sequence

from mdmem.git.pathspecs import with_globs
from mdmem.model.errors import GitError
from mdmem.processes import find_program

# Git sets these for its hooks. Inherited, they would point every command at the hook's repository.
LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
NEUTRAL_SETTINGS = (
    # Each of these overrides `color.ui`.
    *(f"color.{part}=false" for part in ("ui", "branch", "diff", "grep", "status")),
    "core.fsmonitor=false",
    "core.quotePath=false",
    "core.warnAmbiguousRefs=true",
    "diff.ignoreSubmodules=none",
    # Git for Windows also reads this name as the empty file.
    "diff.orderFile=/dev/null",
    "diff.relative=false",
    "diff.renameLimit=1000",
    "diff.renames=true",
    "diff.submodule=short",
    "format.pretty=medium",
    "grep.column=false",
    "grep.lineNumber=false",
    "grep.patternType=basic",
    "i18n.logOutputEncoding=UTF-8",
    "log.abbrevCommit=false",
    "log.date=default",
    "log.decorate=false",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "status.showUntrackedFiles=normal",
    "submodule.recurse=false",
)
NEUTRAL_VARIABLES = {
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NOGLOB_PATHSPECS": "0",
    # Reading takes no lock, asks nothing and fetches nothing.
    "GIT_LFS_SKIP_SMUDGE": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_UNSET = frozenset((*LOCATION_VARIABLES, "GIT_CONFIG", "GIT_REDIRECT_STDOUT", "GIT_REDIRECT_STDERR"))


def git_program() -> str:
    if program := find_program("git"):
        return program
    raise not_started("it is not on PATH")


def git_command(arguments: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Return the command and the environment that run git with these arguments."""
    command, for_globs = with_globs(arguments)
    return [git_program(), *as_options(NEUTRAL_SETTINGS), *command], user_environment() | NEUTRAL_VARIABLES | for_globs


def user_environment() -> dict[str, str]:
    """Return the user's variables, without those that send git to another repository or its output elsewhere."""
    return {name: value for name, value in os.environ.items() if name not in _UNSET}


def as_options(settings: Sequence[str]) -> list[str]:
    return [part for setting in settings for part in ("-c", setting)]


def not_started(cause: object) -> GitError:
    return GitError(f"git could not be run ({cause}). Install git and put it on PATH.")
