"""Which memories enforce a rule, and where."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.fingerprint import Block
from mdmem.code.paths import covers
from mdmem.forbidding.structural import METAVARIABLE
from mdmem.model.forbidden import Forbidden
from mdmem.model.memory import Memory
from mdmem.model.stores import PERSONAL
from mdmem.model.validity import UNDECIDED_STATUSES
from mdmem.reader.reader import Reader
from mdmem.text.regexes import MAX_PATTERN_LENGTH
from mdmem.text.secrets.found import REDACTED

MOST_PATTERNS = 100


class CodeRule:
    """A memory that forbids something. Its `files` are its scope, and without any it applies everywhere."""

    def __init__(self, memory: Memory, entries: Iterable[Forbidden] = ()) -> None:
        """`entries` are some of the memory's, if not all are wanted."""
        self.memory = memory
        self.entries = [each for each in dict.fromkeys(entries or memory.forbid[:MOST_PATTERNS]) if not defect_of(each)]
        """Those that can be tried. `check` reports the others."""

    def covers(self, path: str) -> bool:
        ties = self.memory.files
        return path != self.memory.path and (not ties or any(covers(tie.path, path) for tie in ties))

    def entries_for(self, path: str) -> list[Forbidden]:
        entries = self.entries if self.covers(path) else []
        return [entry for entry in entries if not any(covers(each, path) for each in entry.exceptions)]

    def blocks_in(self, source: CodeFile) -> list[Block] | None:
        """Return the lines of the tied symbols and spans. None stands for the whole file, also if one is lost."""
        ties = [tie for tie in self.memory.files if covers(tie.path, source.path)]
        found = [source.find(tie) if pins_code(tie) else None for tie in ties]
        return [block for each in found if each for block in each.blocks] if found and all(found) else None


def rules_of(reader: Reader) -> list[CodeRule]:
    """Return the rules of the memories that hold. Everything that enforces a rule takes it from here.

    Those of linked stores count too, and personal ones unless the reader is a shared one.
    """
    stores = reader.with_stores()
    memories = (_in_this_project(stores, doc) for doc in _enforcing(stores))
    return [CodeRule(memory) for memory in memories if memory]


def defect_of(entry: Forbidden) -> str:
    """Say what is wrong with an entry in any language. The result is empty if nothing is."""
    if entry.problem:
        return entry.problem
    if not entry.pattern:
        return "is empty. Write what is forbidden"
    if REDACTED in entry.pattern:
        return "seems to hold a secret. Describe the value, with `$VALUE` or `.+`, and do not spell it out"
    if len(entry.pattern) > MAX_PATTERN_LENGTH:
        return f"is longer than {MAX_PATTERN_LENGTH} characters. Shorten it"
    if not entry.is_text and not METAVARIABLE.sub("", entry.pattern).strip():
        return "would match every piece of code. Add the name or the syntax that is forbidden"
    return ""


def _in_this_project(reader: Reader, doc: int) -> Memory | None:
    """A personal memory's globs hold anywhere, but its paths only in the project where it was written."""
    memory, row = reader.memory(doc), reader.rows[doc]
    if row.store != PERSONAL or not memory.files:
        return memory
    return replace(memory, files=tuple(tie for tie in memory.files if tie.path in row.files)) if row.files else None


def _enforcing(reader: Reader) -> Iterator[int]:
    for doc in reader.rows.table.forbidding:
        if doc in reader.rows and reader.snapshot.is_current(doc) and reader.rows[doc].status not in UNDECIDED_STATUSES:
            yield doc
