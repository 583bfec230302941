"""What every transcript reader gives, and lenient access to records whose shape no vendor promises."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.text.turns import Role

PEEK_WINDOW = 64 * 1024
PEEK_RECORDS = 200

_FIRST_YEAR, _LAST_YEAR = 1971, 9000
_LARGEST_EPOCH_SECONDS = 10**11


@dataclass
class Session:
    """What is known about a session. A reader fills it in as it goes, so it is whole only after the last event."""

    source: str
    id: str = ""
    title: str = ""
    started: datetime | None = None
    branch: str = ""
    folders: Sequence[str] = ()
    """Where it ran. An editor's window can have several folders open."""
    damaged_records: int = 0


class Utterance(NamedTuple):
    role: Role
    time: datetime | None
    text: str
    continues: bool = False
    """Whether this is more of the reply before it."""


class Edited(NamedTuple):
    path: str
    call: str = ""
    explained: bool = True
    """Whether the replies around this event are about it."""


class Failed(NamedTuple):
    """The edits of this tool call did not happen."""

    call: str


Event = Utterance | Edited | Failed


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str:
    found = dig(value, *keys)
    return found if isinstance(found, str) else ""


def list_at(value: Any, *keys: str) -> list[Any]:
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def modified(path: Path) -> datetime:
    """The time for a record that states none."""
    return datetime.fromtimestamp(int(path.stat().st_mtime), UTC)


def read_time(value: object) -> datetime | None:
    """An ISO time (UTC unless it says otherwise), or seconds or milliseconds since 1970. None for anything else."""
    if isinstance(value, str) and len(value) in (10, 13) and value.isdecimal():
        value = int(value)
    try:
        if isinstance(value, str):
            time = datetime.fromisoformat(value.strip())
        elif isinstance(value, int | float):
            time = datetime.fromtimestamp(value / 1000 if value > _LARGEST_EPOCH_SECONDS else value, UTC)
        else:
            return None
    except (ValueError, OverflowError, OSError):
        return None
    return time.replace(tzinfo=time.tzinfo or UTC, microsecond=0) if _FIRST_YEAR <= time.year <= _LAST_YEAR else None
