"""What a user names by its id or path. A commit is read from git: it needs no index, and may be on any branch."""

from collections.abc import Iterable

from mdmem.git.commits import changed_paths
from mdmem.git.edits import edits_of, shallow_commits
from mdmem.git.messages import Reverts, commit_ids, possible_reverts, read_messages
from mdmem.model.errors import GitError
from mdmem.model.memory import CITATION_PREFIX
from mdmem.model.results import Hit, Results
from mdmem.reader.commits import commit_hit
from mdmem.reader.reader import Reader


def hits_named(reader: Reader, references: Iterable[str]) -> Results:
    """In the order given, each once. Of the store's problems, only those of these files are worth a warning."""
    found = (_hit_named(reader.for_reference(each), each) for each in references)
    hits = tuple({(hit.memory.path, hit.section): hit for hit in found}.values())
    paths = {hit.memory.path for hit in hits}
    problems = (str(problem) for problem in reader.snapshot.problems if problem.path in paths)
    return Results(hits, len(hits), warnings=(*reader.warnings(problems=False), *problems))


def _hit_named(reader: Reader, reference: str) -> Hit:
    if commit := find_commit_hit(reader, reference):
        return commit
    doc, section = reader.locate(reference)
    return reader.hit(doc, (), section, match_source="id")


def find_commit_hit(reader: Reader, reference: str) -> Hit | None:
    """None if `reference` names a memory, which comes first, or names no commit."""
    repo, reference = reader.workspace.repo, str(reference)
    if repo is None or reader.references.candidates(reference):
        return None
    try:
        commit = repo.commit_of(reference.strip().removeprefix(CITATION_PREFIX))
    except GitError:
        return None
    if commit is None:
        return None
    from mdmem.index.commit_text import commit_memory

    (message,), head = read_messages(repo, [commit]), repo.head() or commit
    later = possible_reverts(repo, head, commit)
    is_concerned = later or "revert" in f"{message.subject}{message.body}".lower()
    reverts = Reverts(repo, commit_ids(repo, ["--date-order", head, commit]) if is_concerned else [])
    patterns = reader.workspace.config.redact_patterns
    memory = commit_memory(message, _paths(reader, commit, message.parents), patterns, reverts.reverted_by(message))
    return commit_hit(reader, memory, reverts.standing(later).get(commit, ""), match_source="id")


def _paths(reader: Reader, commit: str, parents: tuple[str, ...]) -> list[str]:
    """A merge has the files that it brought into its first parent."""
    repo = reader.workspace.require_repo("A commit")
    if commit in shallow_commits(repo):
        reader.notices.append(
            "this clone is shallow, and lacks what this commit changed. `git fetch --deepen=1` helps."
        )
        return []
    try:
        if len(parents) > 1:
            return [edit.path for edit in edits_of(repo, [f"{commit} {parents[0]}"])]
        return changed_paths(repo, [commit])[commit]
    except GitError as error:
        reader.notices.append(f"the paths that this commit changed are left out: {error}")
        return []
