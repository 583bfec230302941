"""Finding this project's transcripts, and telling which agent wrote a file."""

import contextlib
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from mdmem.model.errors import InvalidInputError
from mdmem.sessions import claude_code, codex, copilot, copilot_cli, gemini
from mdmem.sessions.jsonstream import JsonStream
from mdmem.sessions.places import Places
from mdmem.sessions.transcript import PEEK_RECORDS, PEEK_WINDOW, Event, Session

READERS: dict[str, Callable[[Path, Session], Iterator[Event]]] = {
    claude_code.SOURCE: claude_code.read,
    codex.SOURCE: codex.read,
    copilot.SOURCE: copilot.read,
    copilot_cli.SOURCE: copilot_cli.read,
    gemini.SOURCE: gemini.read,
}

_SUFFIXES = (".jsonl", ".json", ".jsonl.zst")
_TELLING_KEYS = frozenset(
    "type payload record_type kind v requests sessionId uuid leafUuid message messageId projectHash".split()
)


def discover(places: Places, unreadable: dict[Path, str]) -> Iterator[Path]:
    """Of another project's transcript, only the opening records are read, to learn where it was started.

    A file that might be this project's, but cannot be opened, is put in `unreadable` with the reason.
    """
    for path in sorted((claude_code.home() / "projects").glob("*/*.jsonl")):
        if not path.name.startswith("agent-") and _is_our_claude_session(path, places):
            yield path
    rollouts = [path for folder in ("sessions", "archived_sessions") for path in _files_under(codex.home() / folder)]
    event_logs = sorted(copilot_cli.home().glob("session-state/*/events.jsonl"))
    for paths, folder_of in ((rollouts, codex.folder_of), (event_logs, copilot_cli.folder_of)):
        for path in paths:
            try:
                if path.is_file() and places.holds(folder_of(path)):
                    yield path
            except OSError as error:
                unreadable[path] = error.strerror or str(error)
    for home in copilot.homes():
        for chats in sorted(home.glob("workspaceStorage/*/chatSessions")):
            if any(map(places.holds, copilot.folders_of(chats.parent))):
                yield from _files_under(chats)
    for chats in sorted(gemini.home().glob("tmp/*/chats")):
        if places.holds(gemini.folder_of(chats.parent, places.roots)):
            yield from sorted(path for path in chats.glob("session-*") if path.name.endswith(_SUFFIXES))


def named(paths: list[Path]) -> list[Path]:
    """The files that the user named, and those under the folders they named."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InvalidInputError(f"{path} does not exist. Name a transcript, or a folder of them.")
        if not path.is_dir():
            found.append(path)
            continue
        found += [file for file in _files_under(path) if "subagents" not in file.relative_to(path.parent).parts]
    return list(dict.fromkeys(path.resolve() for path in found))


def source_of(path: Path) -> str | None:
    for record in islice(JsonStream(path, _TELLING_KEYS.__contains__, PEEK_WINDOW), PEEK_RECORDS):
        if "projectHash" in record:
            return gemini.SOURCE
        if record.get("type") == "session.start":
            return copilot_cli.SOURCE
        if "requests" in record or {"kind", "v"} <= record.keys():
            return copilot.SOURCE
        if "payload" in record or "record_type" in record or record.get("type") == "message":
            return codex.SOURCE
        if "type" in record and record.keys() & {"sessionId", "uuid", "leafUuid", "message", "messageId"}:
            return claude_code.SOURCE
    return None


def why_unknown(path: Path) -> str:
    if next(iter(JsonStream(path, _TELLING_KEYS.__contains__, PEEK_WINDOW)), None) is None:
        return "not JSON, or damaged or cut short"
    return "not a transcript of Claude Code, Codex, Gemini CLI or Copilot"


def is_claude_folder_of(folder: Path, root: str) -> bool:
    """Whether Claude Code would give `folder` its name for a session in `root`. Other paths can get the same name."""
    name = re.sub("[^A-Za-z0-9]", "-", re.sub("[\U00010000-\U0010ffff]", "--", root)).lower()
    return folder.name.lower() == name if len(name) <= 200 else folder.name.lower().startswith(name[:200])


def _is_our_claude_session(path: Path, places: Places) -> bool:
    with contextlib.suppress(OSError):
        if path.is_file() and (folder := claude_code.folder_of(path)):
            return places.holds(folder)
    return any(is_claude_folder_of(path.parent, root) for root in places.roots)


def _files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.json*") if path.name.endswith(_SUFFIXES) and not path.is_dir())
