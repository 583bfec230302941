"""Taking out of a description what its author did not write: the template, hidden comments, and bots' summaries."""

import re
from collections.abc import Iterable, Iterator

from mdmem.git.repo import Repo
from mdmem.git.trees import read_small_blobs
from mdmem.model.errors import GitError
from mdmem.text.asides import without_comments
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.text.markdown import Markdown

_LARGEST_TEMPLATE = 100_000
_TEMPLATE_NAMES = ("pull_request_template", "PULL_REQUEST_TEMPLATE")
_TEMPLATE_PATHS = [
    f"{folder}{name}{suffix}"
    for folder in ("", ".github/", "docs/")
    for name in _TEMPLATE_NAMES
    for suffix in ("", ".md", ".txt")
]
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]*\]\s*)?")
_ASKS_WHY = re.compile(r"(?i)^(?:#+|\*\*).*\b(?:why|motivation|rationale|reasons?)\b")
_HEADING = re.compile(r"#{1,6} |\*\*[^*]+\*\*:?$")
# A bot that writes into a description marks its part, so that it can replace it later.
_MARKER = re.compile(r"<!--([^>]{0,200})-->")
_STARTS, _ENDS = (
    re.compile(r"(?i)(?<![a-z])(?:start|begin|auto-generated)(?![a-z])"),
    re.compile(r"(?i)^\s*end\b|[_ :-]end\s*$"),
)


class Boilerplate:
    def __init__(self) -> None:
        self._lines: set[str] = set()

    def learn(self, templates: Iterable[str]) -> None:
        texts = (without_comments(with_line_feeds(template)) for template in templates)
        self._lines.update(key for text in texts for line in text.split("\n") if (key := _key(line)))

    def removed_from(self, text: str) -> str:
        """The template's question for the reason becomes a Why section, and its other headings go."""
        text = without_comments(_without_marked_parts(text))
        code = (
            {line for fence in Markdown(text).fences for line in range(fence.line, fence.end)} if "```" in text else ()
        )
        kept, in_why = [], False
        for number, line in enumerate(text.split("\n")):
            if number in code or _key(line) not in self._lines:
                kept.append(line)
            elif _HEADING.match(line.strip()) and (in_why or _ASKS_WHY.match(line.strip())):
                in_why = bool(_ASKS_WHY.match(line.strip()))
                kept += ["", "## Why" if in_why else "## Details", ""]
        text = re.sub(r"\n\s*\n", "\n\n", "\n".join(line.rstrip() for line in kept))
        return re.sub(r"(?m)^## (?:Why|Details)\s*(?=^## |\Z)", "", text).strip()


def past_templates(repo: Repo) -> Iterator[str]:
    """Every version that this clone has. The host gives only today's, and an old pull request filled in an old one."""
    try:
        log = repo.run("log", "--format=", "--raw", "--no-abbrev", "--no-renames", "HEAD", "--", *_TEMPLATE_PATHS)
        blobs = sorted({blob.decode() for blob in re.findall(rb"(?m)^:\d+ \d+ \w+ (\w+)", log)})
        contents = read_small_blobs(repo, blobs, _LARGEST_TEMPLATE)
    except GitError:  # There is no commit yet.
        return
    yield from (decode(content).text for content in contents.values())


def _key(line: str) -> str:
    """The same for an item of a checklist, whether it is ticked, struck out or neither."""
    return " ".join(re.findall(r"\w+", _BULLET.sub("", line).casefold()))


def _without_marked_parts(text: str) -> str:
    pieces, position, start = [], 0, None
    for marker in _MARKER.finditer(text):
        if _ENDS.search(marker[1]):
            if start is not None:
                pieces.append(text[position:start])
                position, start = marker.end(), None
        elif _STARTS.search(marker[1]) and re.search(r"(?i)generated|summary|\bbot\b", marker[1].replace("_", " ")):
            start = marker.start()
    return "".join([*pieces, text[position:]])
