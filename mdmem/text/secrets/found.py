"""What each search for secrets gives."""

from typing import NamedTuple

REDACTED = "[REDACTED]"
NOT_A_SECRET = "<!-- not a secret -->"
"""A line with this mark is not searched for values that are suspect only because of where they stand."""


class Secret(NamedTuple):
    kind: str
    start: int
    end: int
    is_sure: bool = True
    """False for a value that may as well be an ordinary word. It is hidden when quoted, but never cut from a file."""
