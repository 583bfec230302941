"""`dead-mention` for a quoted heading that its page had, and whose words the page has lost."""

import posixpath

from mdmem.alerts.inquiry import Inquiry, alert_at
from mdmem.code.code_file import CodeFile
from mdmem.text.english import name_key

_MOST_PAGES = 4


def find(inquiry: Inquiry) -> None:
    checkout, suspects = inquiry.checkout, {}
    for note, claim in inquiry.cases("quotation"):
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(note.path), claim.owner))
        pages = inquiry.finder.paths.ending_with(beside) or inquiry.finder.paths.ending_with(claim.owner)
        if 0 < len(pages) <= _MOST_PAGES:
            inquiry.results[note].files.update(pages)
            if not any(name_key(claim.name) in name_key("".join(_lines(checkout.source(each)))) for each in pages):
                suspects[note, claim] = pages
                inquiry.results[note].needs_history = True
    for (note, claim), commits in inquiry.written(suspects).items():
        for page, commit in ((page, commit) for page in suspects[note, claim] for commit in commits):
            headings = (line for line in _lines(inquiry.history.source_at(commit, page)) if line.startswith("#"))
            if any(name_key(claim.name) in name_key(line) for line in headings):
                inquiry.add(note, alert_at(claim, "dead-mention", "high", "heading gone", path=page))


def _lines(source: CodeFile | None) -> list[str]:
    return source.lines if source else []
