"""The memories about an open file, and the alerts that its code raises."""

from dataclasses import replace

from mdmem.alerts.engine import alerts_of
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.languages.table import MARKDOWN
from mdmem.editor.code_alerts import UncommittedChanges
from mdmem.editor.hunks import hunks_between, moved_line
from mdmem.editor.model import FileView, PlacedMatch, PlacedMemory, Region, Span
from mdmem.forbidding.edits import matches_in
from mdmem.reader.reader import Reader
from mdmem.recall.annotations import memories_about, placed

_MOST_MEMORIES = 200


def with_code(reader: Reader, source: CodeFile, view: FileView) -> FileView:
    changes, about = UncommittedChanges(reader.checkout, source), memories_about(reader, source.path)
    # Leave records out, since lenses appear unasked. `why` still finds them.
    records = reader.records.among(about)
    about = [doc for doc in about if doc not in records]
    if len(about) > _MOST_MEMORIES:
        reader.notices.append(f"only {_MOST_MEMORIES} of the {len(about):,} memories of {source.path} are shown.")
    about = about[:_MOST_MEMORIES]
    alerts_of(reader).load(docs := list(dict.fromkeys([*about, *changes.naming_docs(reader)[:_MOST_MEMORIES]])))
    memories = tuple(
        PlacedMemory(each.hit, _region(source, each.symbol, each.first - 1, each.last) if each.first else None)
        for each in placed(reader, about, source)
    )
    return replace(view, memories=memories, alerts=tuple(changes.alerts(reader, docs)))


def with_matches(reader: Reader, source: CodeFile, view: FileView) -> FileView:
    found = []
    for match, is_new in matches_in(reader, source):
        line, column, end_line, end_column = match.place
        end = end_column if end_line == line else len(source.lines[line])
        found.append(PlacedMatch(Span(line, column, end), match, is_new))
    return replace(view, matches=tuple(found))


def symbols_of(source: CodeFile) -> tuple[Region, ...]:
    outline = source.outline
    return tuple(_region(source, outline.name_of(each), *block) for each in outline.symbols for block in each.blocks)


def is_half_typed(checkout: Checkout, source: CodeFile) -> bool:
    """Whether an unsaved edit broke the syntax. An open bracket hides symbols, which must not count as their loss."""
    saved = checkout.saved_source(source.path) if source.language not in (None, MARKDOWN) else None
    return bool(saved and source.tree.root.has_error and not saved.tree.root.has_error)


def carried_over(view: FileView, lines: list[str]) -> FileView:
    """What was known of an earlier text, at the lines where it is now."""
    hunks = hunks_between(view.lines, lines)

    def moved(region: Region) -> Region:
        first, heading, last = (moved_line(hunks, line) for line in (region.first, region.heading, region.stop - 1))
        return Region(region.symbol, first, heading, last + 1)

    return replace(
        view,
        lines=tuple(lines),
        memories=tuple(each._replace(region=each.region and moved(each.region)) for each in view.memories),
        symbols=tuple(map(moved, view.symbols)),
        alerts=tuple(
            each._replace(span=Span.of_line(lines, moved_line(hunks, each.span.line))) for each in view.alerts
        ),
        targets=(),
        is_pending=False,
    )


def _region(source: CodeFile, symbol: str, first: int, stop: int) -> Region:
    return Region(symbol, first, source.line_naming(symbol, first, stop), stop)
