"""Which files count as the repository's code, and which of those are tests or the settings of other tools."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from mdmem.code.paths import is_test

_NOT_CODE = frozenset(
    ".md .markdown .mdx .mdc .rst .txt .text .adoc .asciidoc .org .pod .rdoc .tex .texi .man .1 .3 .5 .7 .8 .po .pot "
    ".ipynb .csv .tsv .jsonl .log .patch .diff .lock .sum .map .snap .svg .png .jpg .jpeg .gif .ico .webp .pdf .zip "
    ".gz .jar .woff .woff2 .ttf .mp4 .pem .crt".split()
)
_CODE_AS_TEXT = r"CMakeLists\.txt|meson_options\.txt|(?:requirements|constraints).*\.txt"
_PROSE_OR_FOREIGN = (
    r"(?:^|/)(?:README|CHANGE|NEWS|HISTORY|RELEASE|TODO|FAQ|LICEN[CS]E|COPYING|AUTHORS|THANKS|NOTICE|ChangeLog)[^/a-z]*$"
    r"|(?:^|/)docs?/(?:.*/)?(?:(?!\w+file$)[^/.]+|[^/]+\.(?:html?|d))$|[-.]lock\.\w+$|\.min\.\w+$"
    r"|(?:^|/)(?:node_modules|vendor|third_party|\.yarn|\.changeset|changelogs?(?:\.d)?|releasenotes)/"
    r"|(?:^|/)\.(?:cursor|windsurf|cline)rules$|(?:^|/)\.mdmem\.toml$"
)
_TOOL_SETTINGS = r"\.[\w.-]+\.(?:jsonc?|ya?ml|toml)|\.\w+rc|[tj]sconfig(?:\.[\w.-]+)?\.json"
_SETTINGS_SUFFIXES = (".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".properties")
_FOLDER_FITTINGS = re.compile(r"[._]|(?:README|LICEN[CS]E|AGENTS|CLAUDE|index|mod|doc)(?:\.|$)")


@lru_cache(100_000)
def is_code(path: str) -> bool:
    """Tell whether a file is the repository's own code, and not a document, data, a lock file or a vendored package."""
    name = path.rpartition("/")[2]
    if posixpath.splitext(name)[1].lower() in _NOT_CODE and not re.fullmatch(_CODE_AS_TEXT, name):
        return False
    return not re.search(_PROSE_OR_FOREIGN, path)


def is_sample(path: str) -> bool:
    return bool(re.search(r"(?i)(?:^|/)(?:samples?|examples?|demos?)/", path))


def is_settings(path: str) -> bool:
    return path.endswith(_SETTINGS_SUFFIXES)


def configures_a_tool(path: str) -> bool:
    """The keys in such a file, as in `tsconfig.json`, belong to that tool and not to the repository."""
    return bool(re.fullmatch(_TOOL_SETTINGS, posixpath.basename(path)))


def folder_members(names: Iterable[str]) -> list[str]:
    """Return the names that a list of a folder's things would have: not its tests, its README or its `index.ts`."""
    return [each for each in names if not is_test(each) and not _FOLDER_FITTINGS.match(each)]
