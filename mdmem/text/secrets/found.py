"""What each search for secrets gives."""

from typing import NamedTuple

REDACTED = "[REDACTED]"


class Secret(NamedTuple):
    kind: str
    start: int
    end: int
