"""The table of rules. Their names appear in reports and in dismissals, so they never change."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mdmem.checks import (
    broken_link,
    claims,
    conflict,
    cyclic_supersedes,
    dangling_supersedes,
    duplicate_id,
    encoding,
    expired,
    forked_supersedes,
    frontmatter,
    invalid_pattern,
    name,
    near_duplicate,
    possible_conflict,
    secret,
    stale_tie,
    unreadable,
)
from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.model.errors import InvalidInputError


class Rule(NamedTuple):
    find: Callable[[Scan], Iterable[Finding]]
    summary: str


RULES = {
    "unreadable": Rule(unreadable.find, "A file or a folder cannot be read."),
    "frontmatter": Rule(frontmatter.find, "The frontmatter, or a date in it, cannot be read."),
    "encoding": Rule(encoding.find, "A file is not Unicode."),
    "conflict": Rule(conflict.find, "A file holds merge conflict markers."),
    "secret": Rule(secret.find, "A file seems to hold a secret."),
    "duplicate-id": Rule(duplicate_id.find, "Two memories have one id."),
    "name": Rule(name.find, "A file's name breaks a checkout on Windows."),
    "dangling-supersedes": Rule(dangling_supersedes.find, "A reversal names no shared memory."),
    "cyclic-supersedes": Rule(cyclic_supersedes.find, "Reversals form a cycle."),
    "forked-supersedes": Rule(forked_supersedes.find, "A memory has several current successors."),
    "stale-tie": Rule(stale_tie.find, "Code that a memory is tied to has changed, moved or gone."),
    "dead-mention": Rule(
        claims.finder_of("dead-mention"), "A note names a path, name, flag or script that the code has lost."
    ),
    "changed-value": Rule(
        claims.finder_of("changed-value"), "A note states a value, version or count that has changed."
    ),
    "changed-list": Rule(claims.finder_of("changed-list"), "A list or a drawn tree differs from its folder or type."),
    "unknown-mention": Rule(claims.finder_of("unknown-mention"), "A name reads as the repository's own, and is not."),
    "expired": Rule(expired.find, "A memory's stale_after has passed."),
    "possible-conflict": Rule(possible_conflict.find, "Two current memories on one subject seem to disagree."),
    "broken-link": Rule(broken_link.find, "A link, an anchor or a line number leads nowhere."),
    "near-duplicate": Rule(near_duplicate.find, "Two current memories say nearly the same."),
    "invalid-pattern": Rule(invalid_pattern.find, "A pattern that a memory forbids cannot be used."),
}


def checked_rule(name: str) -> str:
    if name not in RULES:
        raise InvalidInputError(f"unknown rule {name!r}. Use one of: {', '.join(RULES)}.")
    return name
