"""Files and folders, as in `src/cart.py`, `cart.py:12` or `tools/`. The owner is the note's folder.

The claim's sentence is the few words before it.
"""

import posixpath
import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind, PathSet
from mdmem.claims.model import ABSENT, USED, Claim, Probe
from mdmem.claims.note import Note, Word
from mdmem.claims.spelling import FILE, IN_EVERY_PROJECT, PLACE_IN_FILE
from mdmem.code.code_file import CodeFile
from mdmem.code.manifests import is_manifest
from mdmem.code.occurrences import occurrences
from mdmem.code.paths import inside_path, is_test
from mdmem.code.roles import is_sample, is_settings

_PATH = re.compile(r"[\w@.+*/\[\]() {},-]+")
# A skill names the files beside it as `${CLAUDE_SKILL_DIR}/scripts/run.sh`.
_FOLDER_VARIABLE = re.compile(r"^\$\{?\w*(?:DIR|ROOT)\}?/")


def path_words(note: Note) -> Iterator[tuple[Word, str]]:
    """Yield each word that may be a path or a glob, with its plain spelling. A leading `/` means from the top."""
    for word in note.words:
        place = PLACE_IN_FILE.search(word.text)
        if place and FILE.fullmatch(word.text[: place.start()].rpartition("/")[2]):
            word = word._replace(text=word.text[: place.start()])
        if variable := _FOLDER_VARIABLE.match(word.text):
            word = word.part(variable.end(), word.text[variable.end() :])
        written = word.text.replace("\\", "/")
        if not _PATH.fullmatch(written) or written.startswith("//") or not ("/" in written or FILE.fullmatch(written)):
            continue
        is_anchored = written.startswith(("../", "/"))
        path = inside_path(posixpath.join(note.folder, written) if written.startswith("../") else written.lstrip("/"))
        # With a leading slash, it is more often the path of a URL or of the machine.
        if path and path != "." and (written[0] != "/" or ("/" in path and FILE.fullmatch(posixpath.basename(path)))):
            yield word, f"/{path}" if is_anchored else path


def read(note: Note) -> Iterator[Claim | None]:
    for word, path in path_words(note):
        if "*" not in path and "{" not in path:
            yield note.claim(word, "path", path, note.folder, word.around[0][-30:])


def paths(probe: Probe, known: PathSet) -> list[str]:
    """A path starts from the top or from the note's folder. Failing that, it may be the end of a longer one."""
    path = probe.name
    if path.startswith("/"):
        return [path[1:]]
    exact = [path, posixpath.join(probe.owner, path)]
    longer = known.ending_with(path)
    if IN_EVERY_PROJECT.fullmatch(path) or ("/" not in path and is_manifest(path)):
        longer = [each for each in longer if each == f"src/{path}"]
    return list(dict.fromkeys(exact + [each for each in longer if not _is_in_a_sample(probe, each)]))


def _is_in_a_sample(probe: Probe, longer: str) -> bool:
    """Tell whether the match lies in a sample project, whose paths mirror those of the users' own projects.

    A folder among the tests counts as a sample too. A file there does not, since it may be a helper that notes name.
    """
    above, is_file = longer.removesuffix(probe.name), FILE.fullmatch(posixpath.basename(longer))
    is_sampled = (is_sample(above) and ("/" in probe.name or not is_file)) or (is_test(above) and not is_file)
    return is_sampled and not (probe.owner and longer.startswith(f"{probe.owner}/"))


def presence(probe: Probe, source: CodeFile) -> int:
    """A path that the code itself spells out may be one that it reads or writes in its users' projects."""
    if is_test(source.path) or is_settings(source.path) or source.language in (None, "bash"):
        return ABSENT
    strings = (each for each in occurrences(source, probe.name.lstrip("/"), r"[\w.-]") if each.role == "string")
    return USED if any(not re.search(r"import|require|include|from", each.before) for each in strings) else ABSENT


KIND = Kind(read, wider_spellings=lambda probe: [probe.name], presence=presence, paths=paths)
