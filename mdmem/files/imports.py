"""The files that an agent's rule file pulls in with `@path`, as Claude Code and Gemini CLI read them."""

import posixpath
import re
from collections.abc import Callable, Iterable

from mdmem.files.naming import EXTENSIONS
from mdmem.text.markdown import Markdown

_IMPORT = re.compile(rf"@(?<![^\s(*]@)([\w.][^\s*#]{{0,300}}(?:{'|'.join(map(re.escape, EXTENSIONS))}))\b")


def imports_of(path: str, markdown: Markdown) -> tuple[str, ...]:
    """The notes that it imports, by their paths in the repository. An `@` in code imports nothing."""
    if not _IMPORT.search(markdown.text):
        return ()
    written = (found for prose in markdown.prose for found in _IMPORT.findall(prose.text))
    paths = (posixpath.normpath(posixpath.join(posixpath.dirname(path), each)) for each in written)
    return tuple(dict.fromkeys(paths))


def with_imports(paths: Iterable[str], imports: Callable[[str], Iterable[str]]) -> set[str]:
    """These files, what they import, what that imports, and so on."""
    found = set(paths)
    waiting = list(found)
    while waiting:
        new = set(imports(waiting.pop())) - found
        found |= new
        waiting += new
    return found
