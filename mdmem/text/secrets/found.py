"""What each search for secrets gives."""

from typing import NamedTuple

REDACTED = "[REDACTED]"
NOT_A_SECRET = "<!-- not a secret -->"
"""On a line, it says that a value which only stands where a secret would is none."""


class Secret(NamedTuple):
    kind: str
    start: int
    end: int
    is_sure: bool = True
    """False for a value that may as well be an ordinary word. It is hidden when quoted, but never cut from a file."""
