"""What there is to ask about in a repository, and three questions that it can answer."""

import posixpath
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of, open_reader
from mdmem.code.languages.table import language_of
from mdmem.files.naming import EXTENSIONS
from mdmem.git.commits import Commit, changed_paths, count_commits, list_commits
from mdmem.index.analysis import subject_terms
from mdmem.model.errors import GitError
from mdmem.model.query import SESSION_TYPES
from mdmem.model.remedies import Argument, Command
from mdmem.reader.reader import Reader

_SECONDS_FOR_ALERTS = 4.0
_RECENT_COMMITS = 200
_COMMANDS, _QUERY_WORDS = 3, 3
_NOT_CODE = (*EXTENSIONS, ".json", ".yaml", ".yml", ".toml")
_CHORE = re.compile(r"(?i)\b(?:merge|bump|release|version|revert|typo|changelog|readme|chore|deps|initial)\b")


class SortedFolder(NamedTuple):
    """`path` is the file itself where it is its folder's only record."""

    path: str
    records: int
    guidance: int


@dataclass(frozen=True)
class Overview:
    """`dead_code` is how many memories name code that is gone. With `pending`, some are not checked yet."""

    types: dict[str, int]
    commits: int
    dead_code: int
    pending: bool
    by_meaning: bool
    commands: tuple[str, ...]
    warnings: tuple[str, ...]
    folders: tuple[SortedFolder, ...] = ()
    """Those that have records. All other notes are guidance."""

    def to_dict(self) -> dict[str, Any]:
        lists = {"commands": list(self.commands), "warnings": list(self.warnings)}
        return {**vars(self), **lists, "folders": [each._asdict() for each in self.folders]}


def overview(reader: Reader) -> Overview:
    types = Counter(row.type for row in reader.rows.values() if row.type not in SESSION_TYPES)
    warnings, repo = reader.warnings(), reader.workspace.repo
    dead, pending = _dead_code(reader)
    count, commits, paths = 0, list[Commit](), list[str]()
    try:
        if repo:
            count, commits = count_commits(repo), list_commits(repo, most=_RECENT_COMMITS)
            # Releases would make the file that holds the version look like the busiest code.
            telling = [each for each in commits if not _CHORE.search(each.subject)] or commits
            paths = [
                path for changed in changed_paths(repo, [each.id for each in telling]).values() for path in changed
            ]
    except GitError as error:
        warnings.append(f"the history could not be read, because {error}")
    commands = [command.shell_line() for command in _commands(reader, commits, paths)][:_COMMANDS]
    return Overview(
        dict(types.most_common()),
        count,
        dead,
        pending,
        reader.workspace.default_mode == "hybrid",
        tuple(commands),
        tuple(warnings),
        tuple(_sorted_folders(reader)),
    )


def _sorted_folders(reader: Reader) -> Iterator[SortedFolder]:
    """The folders with the most records come first."""
    paths = sorted(reader.rows[doc].path for doc in reader.records.among(reader.rows))
    sizes = Counter(map(posixpath.dirname, reader.by_path))
    last_in = {posixpath.dirname(path): path for path in paths}
    for folder, count in Counter(map(posixpath.dirname, paths)).most_common():
        is_alone = count == 1 and (sizes[folder] > 1 or not folder)
        yield (
            SortedFolder(last_in[folder], 1, 0)
            if is_alone
            else SortedFolder(folder or ".", count, sizes[folder] - count)
        )


def _dead_code(reader: Reader) -> tuple[int, bool]:
    """Count the memories that name code which is gone, and tell whether some are still unchecked.

    Each round continues from what the last one cached.
    """
    deadline = time.monotonic() + _SECONDS_FOR_ALERTS
    while True:
        with open_reader(reader.workspace) as fresh:
            alerts_of(fresh).load(fresh.current)
            dead = sum(any(alert.rule == "dead-mention" for alert in alerts_of(fresh).of(doc)) for doc in fresh.current)
            if not alerts_of(fresh).is_pending or time.monotonic() > deadline:
                return dead, alerts_of(fresh).is_pending


def _commands(reader: Reader, commits: list[Commit], paths: list[str]) -> Iterator[Command]:
    """Suggest commands to try, the most useful first."""
    docs = sorted(
        (doc for doc in reader.rows if doc in reader.current), key=lambda doc: reader.rows[doc].type != "decision"
    )
    if query := next(filter(None, (_query(reader.memory(doc).title) for doc in docs)), ""):
        yield Command("search", query)
    present = [path for path, _ in Counter(paths).most_common() if reader.checkout.is_file(path)]
    plain = [path for path in present if re.fullmatch(r"\w[\w./-]*", path) and path not in reader.by_path]
    code = [
        path for path in plain if language_of(path, "") and not path.endswith(_NOT_CODE) and "test" not in path.lower()
    ]
    if code or plain:
        yield Command("why", (code or plain)[0])
    subjects = sorted((each.subject for each in commits), key=lambda subject: bool(_CHORE.search(subject)))
    if words := next(filter(None, (_query(re.sub(r"^\S+: ", "", subject)) for subject in subjects)), ""):
        yield Command("search", words, (Argument("type", "commit"),))
    if docs:
        yield from (Command("context"), Command("list"))
    if commits or docs:
        yield Command("timeline")
    yield from (Command("add", '"TITLE" -m "TEXT"'), Command("status"), Command("--help"))


def _query(text: str) -> str:
    """Its longest words, in their order. Letters alone need no quotes in any shell."""
    words = [word for word in dict.fromkeys(re.findall(r"\b[^\W\d_]{3,30}\b", text.lower())) if subject_terms(word)]
    longest = sorted(words, key=len, reverse=True)[:_QUERY_WORDS]
    return " ".join(word for word in words if word in longest)
