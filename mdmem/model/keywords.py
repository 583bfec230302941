"""The keyword arguments of `Store`, for type checkers and editors. None counts as not given."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, TypedDict

from mdmem.model.memory import Tie


class QueryFields(TypedDict, total=False):
    """The fields of `Query`. One that holds several values also takes one string."""

    type: Sequence[str] | None
    """Only these types."""
    tag: Sequence[str] | None
    """Only memories with all of these tags."""
    file: Sequence[str] | None
    """Only memories about these paths, file names or folders."""
    source: Sequence[str] | None
    """Only memories written by these tools."""
    domain: str | None
    """Only this domain and everything under it."""
    project: str | None
    """Only this project; `.` is the current one."""
    when: str | None
    """Only this period, such as `last week`."""
    since: str | date | None
    """From this date, timestamp or epoch number."""
    until: str | date | None
    """Up to and including this one."""
    stale: bool | None
    """Only memories that have an alert."""
    all: bool | None
    """Archived memories too."""
    author: Sequence[str] | None
    """Only memories that these people added: a part of a name, or an email address."""
    status: Sequence[str] | None
    """Only these statuses. `current`, `in force` and `superseded` count as statuses too."""
    confidence: str | None
    """Only `unverified`, `confirmed` or `contradicted` memories."""
    store: Sequence[str] | None
    """Only these stores: `local` for the repository's own, `personal`, `pulls`, or the name of a link."""
    kind: str | None
    """Only `guidance`, or only `record`s."""
    path: Sequence[str] | None
    """Only memories whose own file is one of these, lies under one, or matches one as a glob."""
    limit: int | None
    """How many results to give."""
    offset: int | None
    """How many results to skip."""
    sort: str | None
    """`relevance`, `newest`, `oldest`, or `score` to order `deep` as `search` would."""
    repo: Sequence[str] | None
    """The paths of other repositories to search too."""
    at: str | None
    """Answer as of this tag or commit."""
    mode: str | None
    """`keyword`, `semantic` or `hybrid`."""
    recent_first: bool | None
    """Try the last 7 days, then 30, then everything."""
    min_score: float | None
    """Drop hits that score less, from 0 to 1."""
    explain: bool | None
    """Say why each hit ranks where it does."""
    history: bool | None
    """Deleted memories and earlier wordings too."""
    branches: bool | None
    """Memories on unmerged branches too."""
    literal: bool | None
    """Read the query as plain words, whatever operators it seems to hold."""


class _MemoryFields(TypedDict, total=False):
    why: str | None
    """The Why section."""
    impact: str | None
    """The Impact section."""
    type: str | None
    """`decision`, `bugfix`, `pattern` and so on."""
    description: str | None
    """A summary in one line."""
    tags: Sequence[str] | None
    """Concepts and synonyms."""
    domain: str | None
    """A path of subjects, such as `backend/auth`."""
    project: str | None
    """Its project, if not the store's."""
    source: str | None
    """The tool that wrote it."""
    session: str | None
    """The agent session that it came from."""
    confidence: str | None
    """`unverified`, `confirmed` or `contradicted`."""
    status: str | None
    """Such as `proposed` or `archived`."""
    pinned: bool | None
    """Whether it is in every briefing."""
    stale_after: date | str | None
    """The day from which it counts as stale."""
    created: datetime | str | None
    """When it was written."""
    supersedes: Sequence[str] | None
    """References to the memories that it replaces."""
    files: Sequence[str | Tie] | None
    """Its ties: `PATH`, `PATH#SYMBOL`, `PATH:12-18` or a glob."""
    forbid: Sequence[str] | None
    """Structural patterns, such as `time.sleep($$$)`, that new code in `files` must not have."""
    forbid_text: Sequence[str] | None
    """Regular expressions that new text in `files` must not match."""
    forbid_except: Sequence[str] | None
    """The files, folders and globs in which these patterns are allowed."""
    extra: Mapping[str, Any] | None
    """Further frontmatter keys."""


class DraftFields(_MemoryFields, total=False):
    """The fields of `Draft`, but for the title and the body."""

    personal: bool | None
    """Keep it in the user's own store, where it answers in every repository."""
    private: bool | None
    """Keep it in the git dir, where it cannot be committed."""
    id: str | None
    """Letters and digits, in place of a random id."""


class ChangeFields(_MemoryFields, total=False):
    """The fields of `Changes`. A list replaces the whole list, and an empty value removes its key."""

    title: str | None
    """A new title. The file keeps its name."""
    body: str | None
    """A new text."""
    append: str | None
    """A paragraph to add to the text."""
    add_tags: Sequence[str] | None
    """Tags to add."""
    remove_tags: Sequence[str] | None
    """Tags to take away."""
    add_files: Sequence[str | Tie] | None
    """Ties to add."""
    remove_files: Sequence[str] | None
    """Ties to take away, by their path or as they are shown."""
