"""Keeps `whoosh.compat` from importing `urllib.request`, and with it `http`, `email` and `ssl`.

That is a tenth of a search, for a function that nothing calls. Only the command may do this: it owns its process.
"""

import sys
from types import ModuleType

_HEAVY = "urllib.request"


class _StandIn(ModuleType):
    @property
    def urlretrieve(self) -> None:
        """Whoosh has now had what it came for, and the next import gets the real module."""
        del sys.modules[_HEAVY]


class LightWhoosh:
    """For `sys.meta_path`. It finds nothing itself, and only learns there that `whoosh.compat` is about to load."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "whoosh.compat":
            sys.modules.setdefault(_HEAVY, _StandIn(_HEAVY))
