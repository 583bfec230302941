"""How long a caller waits for alerts. Work is done in steps that are kept, so the next call goes on from there."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from mdmem.cache import Cache
from mdmem.model.errors import OutOfTimeError
from mdmem.workspace import Progress

# On a busy machine the same work should still get done, within reason.
_WALL_FACTOR = 3
_SECONDS_BETWEEN_SAVES, _SHARE_OF_SAVING = 4, 0.03


class Budget:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._seconds: float | None = None
        self._start: tuple[float, float] | None = None
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
        self.progress: Progress = lambda *_: None

    @contextmanager
    def limited(self, seconds: float | None) -> Iterator[None]:
        """Allow this much processor time, counted from the first step of the first such block. None is no limit."""
        self._seconds = seconds
        try:
            yield
        finally:
            self._seconds = None

    @property
    def timeout(self) -> float | None:
        """The wall time that one call to git may take."""
        return None if self._seconds is None else max(self._seconds, 1) * _WALL_FACTOR

    def step(self) -> None:
        """Call this before work whose result is kept. It raises OutOfTimeError, but never for the first step."""
        wall = time.monotonic()
        if wall > self._next_save:
            # A process that is killed then loses only its last few seconds. Large caches are saved less often.
            self._cache.save()
            now = time.monotonic()
            self._next_save = now + max(_SECONDS_BETWEEN_SAVES, (now - wall) / _SHARE_OF_SAVING)
        if self._seconds is None:
            return
        cpu = sum(os.times()[:4])
        if self._start is None:
            self._start = cpu, wall
        elif max(cpu - self._start[0], (wall - self._start[1]) / _WALL_FACTOR) >= self._seconds:
            self.give_up()

    def give_up(self) -> NoReturn:
        raise OutOfTimeError("there was no time to check everything.")
