"""What happened in a period, in counts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mdmem.git.commits import changed_paths, first_authors
from mdmem.index.analysis import WORD, analyse, fold, is_unspaced
from mdmem.index.document import Row
from mdmem.model import dates
from mdmem.model.errors import GitError
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.recall.history import commits_of, first_parts
from mdmem.workspace import Workspace, is_under

_MOST_TOPICS = 15
_MOST_COMMITS_READ = 2000


@dataclass(frozen=True)
class Summary:
    """Each table is sorted by count. `files` counts the memories tied to a path and the sessions that changed it."""

    period: str
    memories: int
    sessions: int
    prompts: int
    commits: int
    types: dict[str, int]
    domains: dict[str, int]
    files: dict[str, int]
    authors: dict[str, int]
    sources: dict[str, int]
    topics: dict[str, int]
    commit_authors: dict[str, int]
    commit_files: dict[str, int]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "warnings": list(self.warnings)}


def summarise(reader: Reader, period: str) -> Summary:
    workspace, snapshot = reader.workspace, reader.snapshot
    window = dates.period(period, workspace.config.week_start)
    warnings, rows = reader.warnings(), snapshot.rows
    docs = [doc for doc, row in rows.items() if row.created in window and row.status != "archived"]
    curated, sessions = [doc for doc in docs if rows[doc].type != "session"], first_parts(snapshot, docs)
    topics = _topics(snapshot.memory(doc) for doc in sorted(curated + sessions, key=rows.__getitem__))
    prompts = 0
    if any(row.type == "session" for row in rows.values()):
        prompts = sum(row.created in window and row.status != "archived" for row in reader.prompts().rows.values())
    commits = [commit for commit in commits_of(workspace, warnings) if commit.timestamp in window]
    try:
        authors = _authors(workspace, [rows[doc] for doc in curated])
        commit_files = _commit_files(workspace, [commit.id for commit in commits], warnings)
    except GitError as error:
        authors, commit_files = {}, {}
        warnings.append(f"authors and changed files are left out, because {error}")
    return Summary(
        period=window.label,
        memories=len(curated),
        sessions=len(sessions),
        prompts=prompts,
        commits=len(commits),
        types=_counts(rows[doc].type for doc in curated),
        domains=_counts(rows[doc].domain for doc in curated),
        files=_counts(path for doc in docs for path in set(rows[doc].files)),
        authors=authors,
        sources=_counts(rows[doc].source for doc in curated + sessions),
        topics=topics,
        commit_authors=_counts(commit.author for commit in commits),
        commit_files=commit_files,
        warnings=tuple(warnings),
    )


def _authors(workspace: Workspace, rows: list[Row]) -> dict[str, int]:
    added = first_authors(workspace.repo, workspace.shared_folders) if workspace.repo and rows else {}
    names = {path: person.name for path, person in added.items()}
    return _counts("(private)" if row.private else names.get(row.path, "(uncommitted)") for row in rows)


def _commit_files(workspace: Workspace, commits: list[str], warnings: list[str]) -> dict[str, int]:
    if len(commits) > _MOST_COMMITS_READ:
        warnings.append(f"changed files are counted over the latest {_MOST_COMMITS_READ:,} commits of the period.")
    changed = changed_paths(workspace.repo, commits[:_MOST_COMMITS_READ]) if workspace.repo else {}
    return _counts(path for paths in changed.values() for path in paths if not is_under(path, workspace.store))


def _topics(memories: Iterable[Memory]) -> dict[str, int]:
    """Every tag, and the words that several titles share, by how many memories have them in any form."""
    counts: Counter[tuple[str, ...]] = Counter()
    labels: dict[tuple[str, ...], str] = {}
    tagged: dict[tuple[str, ...], str] = {}
    for memory in memories:
        words = {terms: label for word in WORD.findall(memory.title) for terms, label in _subjects(word)}
        tags = {_terms(tag) or (fold(tag),): tag for tag in memory.tags}
        counts.update({*words, *tags})
        labels |= words
        tagged |= tags
    labels |= tagged
    common = [terms for terms, count in counts.items() if count > 1 or terms in tagged]
    common.sort(key=lambda terms: (-counts[terms], terms not in tagged, labels[terms]))
    return {labels[terms]: counts[terms] for terms in common[:_MOST_TOPICS]}


def _subjects(word: str) -> list[tuple[tuple[str, ...], str]]:
    terms = analyse(word).subject_parts
    if any(map(is_unspaced, terms)):
        return [((term,), term) for term in terms]
    return [(terms, word.lower())] if terms and len(word) > 1 and word[0].isalpha() else []


def _terms(text: str) -> tuple[str, ...]:
    return tuple(term for word in WORD.findall(text) for term in analyse(word).subject_parts)


def _counts(values: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(filter(None, values)).items(), key=lambda item: (-item[1], item[0])))
