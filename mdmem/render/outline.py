"""The outline of a long note, from which an agent picks the sections to read."""

from itertools import accumulate

from mdmem.model.memory import estimate_tokens
from mdmem.model.results import Hit
from mdmem.model.sections import NoteSection
from mdmem.render.terminal import one_line

_MOST_ENTRIES = 80


def parts_of(hit: Hit) -> list[NoteSection]:
    """The headings within what the hit shows, without the title over all of it."""
    memory, shown = hit.memory, hit.section
    if shown and not shown.title:
        return []
    inside = [each for each in memory.headings if not shown or (shown.holds(each.line) and each != shown)]
    if inside and inside[0].end >= inside[-1].end and inside[0].title == memory.title:
        del inside[0]
    return inside


def outline_text(hit: Hit, parts: list[NoteSection]) -> str:
    """A line for each part, with its anchor and its size. Where there are very many, the deepest are left out."""
    memory, top = hit.memory, min(len(each.parents) for each in parts)
    depth = max(len(each.parents) for each in parts)
    while depth > top and sum(len(each.parents) <= depth for each in parts) > _MOST_ENTRIES:
        depth -= 1
    lines = memory.body.split("\n")
    offsets = list(accumulate((len(line) + 1 for line in lines), initial=0))
    superseded = {section.anchor: by for section, by in hit.superseded_sections}
    entries = []
    for part in (each for each in parts if len(each.parents) <= depth):
        text = memory.body[offsets[part.line - memory.body_line] : offsets[part.end - memory.body_line + 1]]
        alerts = sum(part.holds(alert.line) for alert in hit.alerts)
        notes = (
            f"~{estimate_tokens(text)} tokens",
            f"superseded by {', '.join(superseded[part.anchor])}" if superseded.get(part.anchor) else "",
            "stale" if alerts else "",
        )
        entry = one_line(f"- {part.title} #{part.anchor} ({', '.join(filter(None, notes))})")
        entries.append("  " * (len(part.parents) - top) + entry)
    return "\n".join(entries)
