"""GitHub's annotations: the workflow commands that put a message beside a line of a pull request."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mdmem.render.terminal import counted, one_line, plain, without_commands

_SHOWN_OF_A_LEVEL = 10


class GitHubAnnotation(NamedTuple):
    level: str
    path: str
    line: int
    title: str
    message: str


def workflow_lines(annotations: Iterable[GitHubAnnotation]) -> Iterator[str]:
    """GitHub drops all but ten of a level in silence. The tenth counts the rest, which go to the log as text."""
    listed = list(annotations)
    totals, seen = Counter(each.level for each in listed), Counter[str]()
    for level, path, line, title, message in listed:
        seen[level] += 1
        if totals[level] <= _SHOWN_OF_A_LEVEL or seen[level] < _SHOWN_OF_A_LEVEL:
            yield f"::{level} file={_value(path)},line={line},title={_value(title)}::{_data(message)}"
            continue
        if seen[level] == _SHOWN_OF_A_LEVEL:
            rest = counted(totals[level] - seen[level] + 1, f"more {level}")
            yield f"::{level} title=mdmem::{rest}, which GitHub does not show here. The log of this step has them."
        yield without_commands(one_line(f"{path}:{line}: {level}: {title}: {message}"))


def _data(text: str) -> str:
    return without_commands(plain(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")))


def _value(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
