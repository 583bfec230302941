"""The files that an agent's rule applies to, read as that agent reads them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mdmem.files.places import rule_place
from mdmem.files.values import strings_in

# A comma within braces is part of the glob.
_GLOB = re.compile(r"(?:\{[^{}]*+\}|[^,\n])++")


def read_scope(path: str, values: Mapping[str, Any]) -> tuple[str, ...]:
    """Globs from the top of the repository. `values` has the frontmatter under canonical keys."""
    place, folder = rule_place(path) or (None, "")
    if place and not place.is_folder:
        return (f"{folder}**",) if folder else ()
    # To Cursor, Kiro and Claude Code `*.py` means any depth. To Copilot and Cline it means the top.
    anywhere = [*_globs(values.get("globs"))]
    if next(strings_in(values.get("inclusion")), "").casefold() == "filematch":
        anywhere += _globs(values.get("filematchpattern"))
    from_top = [*_globs(values.get("applyto"))]
    (from_top if place and place.owner == "Cline" else anywhere).extend(_globs(values.get("paths")))
    found = [*(_within(folder, each, "**/") for each in anywhere), *(_within(folder, each, "./") for each in from_top)]
    return tuple(dict.fromkeys(found or ([f"{folder}**"] if folder else [])))


def _globs(value: Any) -> Iterator[str]:
    for text in strings_in(value):
        is_list = text.startswith("[") and text.endswith("]")
        for piece in _GLOB.findall(text[1:-1] if is_list else text):
            # A tie cannot say where it does not apply.
            if (glob := piece.strip().strip("\"'").replace("\\", "/")) and not glob.startswith("!"):
                yield glob


def _within(folder: str, glob: str, start: str) -> str:
    """Return the glob from the top of the repository. `start` is the prefix that a glob without a slash implies."""
    if glob == "**" or "/" in glob or "*" not in glob:
        glob = glob.removeprefix("./").lstrip("/")
        return glob if glob.startswith(folder) else folder + glob
    if folder:
        return folder + start.removeprefix("./") + glob
    return start.removeprefix("**/") + glob
