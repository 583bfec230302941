"""Starts checking the store's files before click and the search are imported, so that the two run side by side."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from mdmem.files.last_sweep import rechecked_early
from mdmem.workspace import open_workspace

# Each of these reads the store at once, and none of them writes a note first.
_READERS = frozenset({"search", "deep", "list", "show", "why", "timeline", "summary", "context", "hook"})


def head_start(arguments: Sequence[str]) -> AbstractContextManager[None]:
    """The arguments are only glanced at. If the command opens another store, it checks that one's files itself."""
    folder, rest = (arguments[1], arguments[2:]) if len(arguments) > 1 and arguments[0] == "-C" else (".", arguments)
    if rest and rest[0] in _READERS and hasattr(os, "fork"):
        # The command meets the same error, and reports it.
        with suppress(Exception):
            workspace = open_workspace(Path(folder))
            return rechecked_early(workspace.root, workspace.index_dir)
    return nullcontext()
