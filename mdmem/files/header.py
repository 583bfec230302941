"""Finding the frontmatter among a file's lines, and its top-level entries among the frontmatter's."""

import re
from typing import NamedTuple

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_YAML_KEY = re.compile(r"""(?:"([^"]*)"|'([^']*)'|([^\s#:'"\[{-][^:]*+))[ \t]*:(?=\s|$)""")
_TOML_KEY = re.compile(r"""(?:"([^"]*)"|'([^']*)'|([\w.-]++))[ \t]*=""")
_LOOSE_KEY = re.compile(r"\s*[\w-]+\s*[:=]")
_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}


class Header(NamedTuple):
    """The frontmatter is `lines[start:end]`, between its fences."""

    fence: str
    start: int
    end: int
    closed: bool

    @property
    def is_toml(self) -> bool:
        return self.fence == "+++"

    @property
    def body_start(self) -> int:
        return self.end + self.closed


class Entry(NamedTuple):
    """A top-level key on `lines[start:end]`. Its value begins at `column` of the first line."""

    key: str
    start: int
    end: int
    column: int


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Unlike `str.splitlines`, a form feed or U+2028 ends no line."""
    return _LINE.findall(text)


def find_header(lines: list[str]) -> Header | None:
    opening = next((index for index, line in enumerate(lines) if line.strip()), None)
    if opening is None or (fence := lines[opening].strip().lstrip("\ufeff")) not in _CLOSERS:
        return None
    start = opening + 1
    for end in range(start, len(lines)):
        if lines[end].rstrip() in _CLOSERS[fence]:
            content = [line for line in lines[start:end] if line.strip() and not line.startswith("#")]
            # Prose between two horizontal rules is not frontmatter.
            is_prose = content and not any(":" in line or "=" in line for line in content)
            return None if is_prose else Header(fence, start, end, closed=True)
    if start < len(lines) and _LOOSE_KEY.match(lines[start]):
        end = next((index for index in range(start, len(lines)) if not lines[index].strip()), len(lines))
        return Header(fence, start, end, closed=False)
    return None


def entries(lines: list[str], header: Header) -> list[Entry]:
    """Comments and blank lines after a value belong to no entry."""
    pattern = _TOML_KEY if header.is_toml else _YAML_KEY
    found: list[Entry] = []
    for index in range(header.start, header.end):
        line = lines[index]
        if header.is_toml and line.startswith("["):
            break
        if key := pattern.match(line):
            found.append(Entry((key[1] or key[2] or key[3] or "").strip(), index, index + 1, key.end()))
        elif found and line.strip() and not line.startswith("#"):
            found[-1] = found[-1]._replace(end=index + 1)
    return found


def canonical_key(key: str) -> str:
    return key.strip().casefold().replace("-", "_").replace(" ", "_")
