"""A memory in one line. Budgets are kept on this very text, which is why it is worded here and not in `render`."""

from mdmem.model.memory import CITATION_PREFIX
from mdmem.model.results import Hit
from mdmem.model.stores import store_mark
from mdmem.model.validity import UNDECIDED_STATUSES
from mdmem.text.markdown import Markdown

GIST_BYTES = 200
_TITLE_BYTES = 160
_ALERT_BYTES = 200
_NAME_BYTES = 100
_MOST_REPLACEMENTS = 2
_REVIEW_MARKS = {"private": "private", "uncommitted": "unreviewed: uncommitted", "branch": "unreviewed: on a branch"}


def digest(hit: Hit, gist_bytes: int = GIST_BYTES) -> str:
    """One line, whatever the memory holds, so that its text cannot pass for a heading or for the agent's host."""
    memory = hit.memory
    gist = hit.passages[0].text
    if gist_bytes > GIST_BYTES and memory.body.strip():
        gist = _with_labels(memory.body[: 8 * gist_bytes])
    gist = "" if not gist_bytes or gist.strip() == memory.title else clipped(gist, gist_bytes)
    marks = "".join(f" [{mark}]" for mark in _marks(hit))
    facts = (
        f"{clipped(memory.type, 30)}, {memory.created.date().isoformat()}, {clipped(memory.uri + hit.fragment, 200)}"
    )
    return f"- {clipped(_title(hit), _TITLE_BYTES)}{marks} ({facts})" + (f": {gist}" if gist else "")


def clipped(text: str, size: int) -> str:
    """`text` on one line, without control characters, in at most `size` bytes."""
    printable = "".join(each if each.isprintable() else " " for each in text[: 8 * size])
    raw = " ".join(printable.split()).encode()
    return raw.decode() if len(raw) <= size else raw[: size - 3].decode(errors="ignore").rstrip() + "…"


def _title(hit: Hit) -> str:
    """Without the headings between the note's title and the section's."""
    titles = hit.section.titles(hit.memory.title) if hit.section else [hit.memory.title]
    return " > ".join(titles[:1] + titles[1:][-1:])


def _with_labels(text: str) -> str:
    """`## Why` becomes `Why:`, which still reads well on one line."""
    markdown = Markdown(text)
    lines = list(markdown.lines)
    # Loading the parser would slow the start of every session, so it is done only where there may be a heading.
    for heading in reversed(markdown.headings if any(mark in text for mark in ("#", "\n-", "\n=")) else []):
        lines[heading.line : heading.end] = [f"{heading.text.rstrip(':')}:"]
    return "\n".join(lines)


def _replacing(hit: Hit) -> str:
    if hit.replaces:
        return "replaces"
    return "for you alone, replaces" if hit.memory.private else "would replace"


def _marks(hit: Hit) -> list[str]:
    stale_alerts = [each for each in hit.alerts if each.makes_stale and each.rule != "expired"]
    about_ties = [each for each in stale_alerts if each.rule != "dead-mention"]
    drifted = [
        f"{clipped(each.tie.label, _NAME_BYTES)} {each.state}"
        for each in hit.ties
        if any(alert.is_about(each) for alert in about_ties)
    ]
    labels = {each.tie.label for each in hit.ties}
    claims = dict.fromkeys(
        each.message for each in stale_alerts if each not in about_ties or each.subject not in labels
    )
    rivals = [CITATION_PREFIX + each.subject for each in hit.alerts if not each.makes_stale]
    found = (
        store_mark(hit.store)
        if hit.store
        else "unreviewed: not pushed"
        if hit.not_pushed
        else _REVIEW_MARKS.get(hit.review),
        hit.memory.status in UNDECIDED_STATUSES and hit.memory.status,
        bool(hit.memory.supersedes) and f"{_replacing(hit)} an earlier memory",
        *(each.remark(CITATION_PREFIX + each.id) for each in hit.replacements[:_MOST_REPLACEMENTS]),
        bool(hit.superseded_sections) and "some of its sections are superseded",
        bool(drifted) and f"stale: {clipped(', '.join(drifted), _ALERT_BYTES)}",
        bool(claims) and f"{'' if drifted else 'stale: '}{clipped('; '.join(claims), _ALERT_BYTES)}",
        bool(rivals) and f"may disagree with {clipped(', '.join(rivals), _ALERT_BYTES)}",
        any(each.rule == "expired" for each in hit.alerts) and f"stale since {hit.memory.stale_after}",
    )
    return [mark for mark in found if isinstance(mark, str)]
