"""Notes, their mentions, and the questions that a mention puts to the code."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from mdmem.cache import digest
from mdmem.model.alerts import Alert
from mdmem.text.encoding import with_line_feeds

ProbeKind = Literal[
    "path", "ending", "name", "keyword", "attribute", "member", "literal", "flag", "script", "definition"
]
Probe = tuple[ProbeKind, str, str]
"""One thing to look for: its kind, its text and its owner. A plain tuple, since caches hold thousands.

The owner of an attribute or a member is what stands before the dot, that of a script is its runner, and that of a
path is a second folder from which it may start.
"""
PATH_KINDS = ("path", "ending")


class NoteText(NamedTuple):
    """Markdown to check, saved or not. `path` is relative to the repository."""

    path: str
    version: str
    """Differs whenever the text does."""
    read: Callable[[], str]
    """The whole file, frontmatter included, with line feeds. It is not called while the cached answer holds."""
    private: bool = False


def note_of(path: str, text: str, *, private: bool = False) -> NoteText:
    return NoteText(path, digest(text), lambda: with_line_feeds(text.removeprefix("\ufeff")), private)


class Mention(NamedTuple):
    """It is dead if one of its probes is. `line` and `column` count from 1."""

    text: str
    line: int
    column: int
    probes: tuple[Probe, ...]
    contexts: tuple[str, ...]
    """Its words with those before it, and with those after it. They find it in earlier versions of the note."""
    line_words: str
    sentence: str = ""
    """Kept only if it states a number or a string."""
    is_link: bool = False


class Removal(NamedTuple):
    commit: str | None
    """None if the removal is not committed, or git does not show it."""
    path: str
    """Where the thing last was."""
    replacement: str = ""
    title: str = ""
    day: str = ""
    committed: bool = True


class NoteResult(NamedTuple):
    """A note's alerts, and what must stay as it is for them to hold."""

    alerts: list[Alert]
    files: set[str]
    """Files that have the names which it mentions."""
    paths: set[str]
    """Files and folders that it mentions."""
    rests_on: set[Literal["history", "tree", "shallow", "partial"]]
    """The commit, every file of the checkout, or a history that is cut off."""
