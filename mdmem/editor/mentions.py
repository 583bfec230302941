"""The file or the definition that a name in a note stands for. This searches the code, so it is done on request."""

import re
from collections.abc import Iterator

from mdmem.alerts.finder import Finder
from mdmem.claims.kinds import KINDS, read_claims
from mdmem.claims.model import Claim, Probe
from mdmem.claims.note import Note
from mdmem.editor.model import Span, Target
from mdmem.editor.targets import SHOWN_LINES
from mdmem.files.parse import parse
from mdmem.reader.reader import Reader

_MOST_DEFINITIONS = 10


def mention_at(reader: Reader, path: str, text: str, line: int, column: int) -> Target | None:
    spans = {
        claim: Span(claim.line - 1, claim.column - 1, claim.column - 1 + len(claim.text))
        for claim in read_claims(Note(path, text))
    }
    # Of `Client.send`, the method is meant and not its class.
    claims = sorted(
        (each for each, span in spans.items() if span.holds(line, column)), key=lambda each: -len(each.text)
    )
    memory = parse(path, text.encode()).memory if claims else None
    tied = [tie.path for tie in memory.files] if memory else []
    return next((target for claim in claims for target in _targets(reader, claim, spans[claim], tied)), None)


def _targets(reader: Reader, claim: Claim, span: Span, tied: list[str]) -> Iterator[Target]:
    """Yield the best first: a symbol of a tied file, one of any file, then any line that has the name."""
    checkout, finder, name = reader.checkout, reader.checkout.derived(Finder), claim.name
    if KINDS[claim.kind].paths:
        yield from (Target(span, path) for path in finder.now([claim.probe]).values() if checkout.is_file(path))
        return

    def defining() -> Iterator[str]:
        yield from tied
        for probe in (claim.probe, Probe("name", name)):
            yield from finder.definitions_now([probe], _MOST_DEFINITIONS)[probe]

    for source in filter(None, map(checkout.source, defining())):
        symbols = source.outline.matching(f"{claim.owner}.{name}") or source.outline.matching(name)
        for first, stop in (symbol.blocks[0] for symbol in symbols):
            yield Target(span, source.path, None, first, tuple(reader.quoted_lines(source)[first:stop][:SHOWN_LINES]))
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    for source in filter(None, map(checkout.source, finder.now([claim.probe]).values())):
        lines = enumerate(reader.quoted_lines(source))
        yield from (Target(span, source.path, None, at, (text,)) for at, text in lines if word.search(text))
