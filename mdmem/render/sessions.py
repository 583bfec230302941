"""The reports of `sessions sync` and `import` as text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from mdmem.render.terminal import counted, one_line

if TYPE_CHECKING:
    from mdmem.sessions.reports import ImportReport, Saved, SyncReport

_MOST_LISTED = 20
_UNCOMMITTED = "Nothing was committed. Read the shared memories before you commit them."


def sync_text(report: "SyncReport") -> str:
    total = report.added + report.updated + report.unchanged
    if not total and not report.skipped:
        return (
            "No sessions of Claude Code, Codex, Gemini CLI or Copilot were found. "
            "`mdmem sessions sync PATH` reads any file."
        )
    counts = f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged"
    lines = [
        *_listing(report.extracts, [extract.source for extract in report.extracts], _MOST_LISTED),
        f"{counted(total, 'session')}: {counts}.",
        *_redacted(report.redacted),
        *_skipped(report.skipped, "file"),
    ]
    return "\n".join(map(one_line, lines))


def import_text(report: "ImportReport") -> str:
    """A dry run lists every memory, since it is read to decide what may be shared."""
    labels = [memory.type + (", private" if memory.private else "") for memory in report.memories]
    types = Counter(memory.type for memory in report.memories)
    verb = "Would import" if report.dry_run else "Imported"
    shared = report.imported - report.private
    lines = [
        *_listing(report.memories, labels, len(labels) if report.dry_run else _MOST_LISTED),
        f"{verb} {counted(report.imported, 'memory', 'memories')} from {report.path}"
        + (f": {shared:,} shared, {report.private:,} private." if report.memories else "."),
        *(f"  {count:,} {name}" for name, count in types.most_common()),
        *_redacted(report.redacted),
        *_skipped(report.skipped, "record"),
        *([_UNCOMMITTED] if shared and not report.dry_run else []),
    ]
    return "\n".join(map(one_line, lines))


def _listing(saved: Sequence["Saved"], labels: list[str], most: int) -> Iterator[str]:
    width = max(map(len, labels[:most]), default=0)
    yield from (f"{each.id}  {label:<{width}}  {each.title}" for each, label in zip(saved[:most], labels, strict=False))
    yield from [f"and {len(saved) - most:,} more"] if len(saved) > most else []
    yield from [""] if saved else []


def _redacted(kinds: Sequence[str]) -> list[str]:
    return [f"Redacted: {', '.join(kinds)}."] if kinds else []


def _skipped(reasons: Mapping[str, int], unit: str) -> Iterator[str]:
    if reasons:
        yield f"Skipped {counted(sum(reasons.values()), unit)}:"
        yield from (f"  {count:,} {reason}" for reason, count in Counter(reasons).most_common())
