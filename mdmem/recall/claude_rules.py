"""Which `AGENTS.md` files Claude Code does not read, as found with its version 2.1.358.

It reads one only where it finds no instructions of its own, in that folder or above, unless those import it.
"""

import contextlib
from collections.abc import Iterable
from functools import cache, partial
from pathlib import PurePosixPath

from mdmem.files.imports import imports_of, with_imports
from mdmem.files.sweep import read_memory_file
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.text.markdown import Markdown
from mdmem.workspace import Workspace, real_path_inside

_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


def unread_by_claude(workspace: Workspace, paths: Iterable[str]) -> set[str]:
    text_of = cache(partial(_text, workspace))

    def is_read(path: str) -> bool:
        own = [str(folder / name) for folder in PurePosixPath(path).parents for name in _OWN_FILES]
        loaded = with_imports(filter(text_of, own), lambda each: imports_of(each, Markdown(text_of(each))))
        # Comparing the texts also covers a `CLAUDE.md` that is a link to it, or a copy.
        return not loaded or any(text_of(path) in text_of(each) for each in loaded)

    return {path for path in paths if PurePosixPath(path).name == "AGENTS.md" and not is_read(path)}


def _text(workspace: Workspace, path: str) -> str:
    """Empty for a file that is missing, or that leads outside the repository."""
    with contextlib.suppress(OSError):
        if (real := real_path_inside(workspace.root, workspace.root / path)) and real.is_file():
            return with_line_feeds(decode(read_memory_file(workspace, workspace.relative(real))[0]).text).strip()
    return ""
