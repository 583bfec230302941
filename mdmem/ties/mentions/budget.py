"""How long a caller will wait. Work is done in steps that are saved, so that the next call goes on from there."""

import os
import time

from mdmem.model.errors import OutOfTimeError

# On a busy machine the same work should still get done, within reason.
_WALL_FACTOR = 4


class Budget:
    """Seconds of processor time, git's included, from the first step on. None is no limit."""

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._start: tuple[float, float] | None = None

    def step(self) -> None:
        """Call it before work whose result is saved. Raises OutOfTimeError, but never for the first step."""
        if self._seconds is None:
            return
        cpu, wall = sum(os.times()[:4]), time.monotonic()
        if self._start is None:
            self._start = cpu, wall
        elif max(cpu - self._start[0], (wall - self._start[1]) / _WALL_FACTOR) >= self._seconds:
            raise OutOfTimeError
