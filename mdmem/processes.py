"""Starting other programs in the same way on every system."""

import os
from functools import lru_cache

_IS_WINDOWS = os.name == "nt"
NO_WINDOW = 0x08000000 if _IS_WINDOWS else 0
"""`creationflags` for a child that needs no console. Under an editor or an agent, Windows would open one for it."""
DETACHED = NO_WINDOW | 0x00000200 if _IS_WINDOWS else 0
"""The same, in a process group of its own. With `DETACHED_PROCESS`, each git that the child starts opens a window."""


def find_program(name: str, *, scripts: bool = False) -> str | None:
    """Return the absolute path of a program on PATH.

    The current folder is never searched, since it may be a clone. Windows looks there first for a bare name, as does
    `shutil.which`, and other systems do for an empty or relative entry of PATH.

    scripts: on Windows, also accept a batch file. Its arguments pass through `cmd.exe`, so they must be our own.
    """
    suffixes = ((".exe", ".cmd", ".bat") if scripts else (".exe",)) if _IS_WINDOWS else ("",)
    search = (name.removesuffix(".exe") if _IS_WINDOWS else name, os.environ.get("PATH", os.defpath), suffixes)
    # A server outlives the installation or removal of a program.
    if (found := _search(*search)) and os.path.isfile(found):
        return found
    _search.cache_clear()
    return _search(*search)


@lru_cache(16)
def _search(name: str, path: str, suffixes: tuple[str, ...]) -> str | None:
    folders = filter(os.path.isabs, (folder.strip('"') for folder in path.split(os.pathsep)))
    files = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next((file for file in files if os.path.isfile(file) and os.access(file, os.X_OK)), None)
