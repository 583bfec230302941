"""`changed-value` for a fence that quoted a settings file truly, where one of its keys now has another value."""

from collections import Counter, defaultdict

from mdmem.alerts.inquiry import Inquiry, alert_at
from mdmem.claims.excerpts import SETTING


def find(inquiry: Inquiry) -> None:
    checkout, suspects = inquiry.checkout, {}
    cases = [(note, claim) for note, claim in inquiry.cases("excerpt") if inquiry.finder.paths.has(claim.owner)]
    shown, now = Counter((note, claim.owner) for note, claim in cases), {}
    for note, claim in cases:
        if claim.owner not in now:
            source = checkout.source(claim.owner)
            now[claim.owner] = _settings(checkout.quoted_lines(source) if source else [])
        inquiry.results[note].files.add(claim.owner)
        values = now[claim.owner].get(claim.name, {})
        if claim.text in values:
            inquiry.settle(note, claim)
        elif len(values) == 1:
            suspects[note, claim] = next(iter(values.items()))
            inquiry.results[note].needs_history = True
    for (note, claim), commits in inquiry.written(suspects).items():
        quoted = [each for other, each in cases if other == note and each.owner == claim.owner]
        olds = (_settings(old.lines) for each in commits if (old := inquiry.history.source_at(each, claim.owner)))
        # An example of the reader's own file may share one setting with ours by chance, but hardly all.
        if shown[note, claim.owner] > 1 and any(all(e.text in old.get(e.name, ()) for e in quoted) for old in olds):
            new, line = suspects[note, claim]
            evidence = {"path": claim.owner, "path_line": line, "label": f"`{claim.name}` is", "new": new}
            inquiry.add(note, alert_at(claim, "changed-value", "high", "source differs", **evidence))


def _settings(lines: list[str]) -> dict[str, dict[str, int]]:
    """Return the values of each key, with their lines."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for number, line in enumerate(lines, 1):
        if setting := SETTING.fullmatch(line[:300]):
            found[setting["key"]][setting["value"]] = number
    return found
