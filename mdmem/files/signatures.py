"""Telling from a file's status whether it may have changed."""

import os
import time

_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_000_000_000


def signature_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def is_settled(status: os.stat_result) -> bool:
    """Whether the signature can be trusted. A second write within the same clock tick would not change it."""
    changed = max(status.st_mtime_ns, status.st_ctime_ns) if os.name == "nt" else status.st_ctime_ns
    tick = _FINE_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    return abs(time.time_ns() - changed) > tick
