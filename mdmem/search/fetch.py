"""Memories by name rather than by query."""

from collections.abc import Sequence

from mdmem.index.worktree import open_index
from mdmem.model.results import Results
from mdmem.reader.reader import Annotator
from mdmem.reader.references import resolve
from mdmem.workspace import Workspace


def fetch(workspace: Workspace, references: Sequence[str]) -> Results:
    """In the order given, each once. Of the store's problems, only those of these files are worth a warning."""
    with open_index(workspace) as snapshot:
        annotator = Annotator(workspace, snapshot)
        docs = dict.fromkeys(resolve(workspace, snapshot, reference) for reference in references)
        hits = tuple(annotator.hit(doc, match_source="id") for doc in docs)
        paths = {hit.memory.path for hit in hits}
        problems = (str(problem) for problem in snapshot.problems if problem.path in paths)
        warnings = (*workspace.warnings, *snapshot.report.warnings, *problems, *annotator.warnings)
    return Results(hits, len(hits), warnings=warnings)
