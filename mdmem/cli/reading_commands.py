"""A quicker start and end for the commands that read the store once."""

import atexit
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mdmem.files.last_sweep import rechecked_early
from mdmem.workspace import open_workspace

_READERS = frozenset({"search", "deep", "list", "show", "why", "timeline", "summary", "context", "hook"})


@contextmanager
def fast_start_and_exit(arguments: Sequence[str]) -> Iterator[None]:
    """Have the store's files checked while click and the command are imported, and skip Python's clean-up on exit.

    The arguments are only glanced at. If the command opens another store, it checks that one's files itself.
    """
    folder, rest = (arguments[1], arguments[2:]) if len(arguments) > 1 and arguments[0] == "-C" else (".", arguments)
    is_reader = bool(rest) and rest[0] in _READERS
    with ExitStack() as stack:
        if is_reader and hasattr(os, "fork"):
            # Ignore any error here, since the command meets it again and reports it.
            with suppress(Exception):
                workspace = open_workspace(Path(folder))
                stack.enter_context(rechecked_early(workspace.root, workspace.index_dir))
        try:
            yield
        except SystemExit as end:
            if is_reader and not end.code:
                atexit.register(_exit_without_freeing)
            raise


def _exit_without_freeing() -> None:
    """Freeing the rows, the model and the modules one by one would take up to a tenth of a search."""
    atexit.unregister(_exit_without_freeing)
    atexit._run_exitfuncs()
    with suppress(OSError, ValueError):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)
