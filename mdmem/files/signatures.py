"""Telling from a file's status whether it may have changed."""

import os
import time

# On Windows, `os.stat` gives the time of creation as `st_ctime`, while `os.fstat` can give that of the last change.
_HAS_CHANGE_TIME = os.name != "nt"
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_000_000_000


def signature_of(status: os.stat_result) -> int:
    changed = status.st_ctime_ns if _HAS_CHANGE_TIME else 0
    return hash((status.st_mtime_ns, changed, status.st_size, status.st_ino))


def is_settled(status: os.stat_result) -> bool:
    """Tell whether the signature can be trusted. A second write within the same clock tick would not change it."""
    changed = status.st_ctime_ns if _HAS_CHANGE_TIME else status.st_mtime_ns
    tick = _FINE_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    return abs(time.time_ns() - changed) > tick
