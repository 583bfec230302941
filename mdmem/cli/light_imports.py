"""Keeps libraries from importing heavy modules for one name each, which together would be a sixth of a search.

Only the command may do this: it owns its process.
"""

import os
import sys
from importlib import import_module
from types import ModuleType

_STAND_INS: dict[str, list[tuple[str, str, object]]] = {
    # Nothing that mdmem calls uses these two. The first would bring in `http`, `email` and `ssl`.
    "whoosh.compat": [("urllib.request", "urlretrieve", None), ("html", "escape", None)],
}
"""For a library's module: each module that it imports, the name that it takes from there, and the value to give."""
if sys.version_info < (3, 12) and sys.platform == "linux":
    # Click imports `uuid`, which asks `platform` for the system's name.
    _STAND_INS["uuid"] = [("platform", "system", lambda: os.uname().sysname)]


class _StandIn(ModuleType):
    """It leaves as soon as it is asked for a name, so that the next import gets the real module."""

    def __init__(self, module: str, name: str, value: object) -> None:
        super().__init__(module)
        self._offered = name, value

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return self._offered[1] if name == self._offered[0] else getattr(import_module(self.__name__), name)


class LightImports:
    """For `sys.meta_path`. It finds nothing itself, and only learns there which module is about to load."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "numpy":
            # Its threads would spin for longer than a search takes, and our matrices are too small to need them.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        for module, attribute, value in _STAND_INS.get(name, ()):
            sys.modules.setdefault(module, _StandIn(module, attribute, value))
