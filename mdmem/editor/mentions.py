"""The file or the definition that a name in a note stands for. This searches the code, so it is done on request."""

import re
from collections.abc import Iterator

from mdmem.cache import Cache
from mdmem.editor.model import Span, Target
from mdmem.editor.targets import SHOWN_LINES
from mdmem.files.parse import parse
from mdmem.reader.reader import Reader
from mdmem.ties.mentions.budget import Budget
from mdmem.ties.mentions.model import PATH_KINDS, Mention, Probe
from mdmem.ties.mentions.reading import read_mentions
from mdmem.ties.mentions.signatures import FileSignatures
from mdmem.ties.mentions.worktree import WorkTreeSearch


def mention_at(reader: Reader, path: str, text: str, line: int, column: int) -> Target | None:
    checkout, cache = reader.checkout, Cache(reader.workspace.index_dir / "definitions")
    search = WorkTreeSearch(checkout, cache, FileSignatures(checkout), Budget(None))
    for mention in read_mentions(path, text):
        span = Span(mention.line - 1, mention.column - 1, mention.column - 1 + len(mention.text))
        if span.holds(line, column):
            memory = parse(path, text.encode()).memory
            tied = [tie.path for tie in memory.files] if memory else []
            return next(_targets(reader, search, mention, span, tied), None)
    return None


def _targets(reader: Reader, search: WorkTreeSearch, mention: Mention, span: Span, tied: list[str]) -> Iterator[Target]:
    """The best first: a symbol of a tied file, one of any file, then any line that has the name."""
    checkout = reader.checkout
    kind, name, owner = probe = mention.probes[-1]
    if kind in PATH_KINDS:
        yield from (Target(span, path) for path in search.holders([probe]).values() if checkout.is_file(path))
        return
    definition: Probe = ("definition", name, "")

    def holders() -> Iterator[str]:
        for each in (probe, definition) if kind == "member" else (definition, probe):
            yield from search.holders([each]).values()

    for paths in (tied, holders()):
        for source in filter(None, map(checkout.source, paths)):
            symbols = source.outline.matching(f"{owner}.{name}") or source.outline.matching(name)
            for first, stop in (symbol.blocks[0] for symbol in symbols):
                shown = reader.quoted_lines(source)[first:stop][:SHOWN_LINES]
                yield Target(span, source.path, None, first, tuple(shown))
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    for source in filter(None, map(checkout.source, holders())):
        lines = enumerate(reader.quoted_lines(source))
        yield from (Target(span, source.path, None, at, (text,)) for at, text in lines if word.search(text))
