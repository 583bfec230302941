"""The few memories worth offering unasked, when a file is opened or a prompt is sent."""

from collections.abc import Sequence

from mdmem.index.analysis import subject_terms
from mdmem.index.worktree import open_index
from mdmem.query import Query
from mdmem.recall.standing import standing, standing_for_files
from mdmem.results import Hit, Results
from mdmem.search.annotate import Annotator
from mdmem.search.filters import field_filter
from mdmem.search.find import search
from mdmem.search.sources import index_warnings
from mdmem.workspace import Workspace

_MOST_FOR_FILES = 8
_MOST_FOR_A_PROMPT = 3
_CANDIDATES = 10
_PROMPT_CHARACTERS = 2000
_STRONG_SCORE = 0.7
_NAMED_SHARE, _NAMED_WORDS = 0.6, 3
# Alone, these name no subject: "add it", "continue", "fix that".
_CHORES = frozenset(
    subject_terms(
        "add apply build change check commit continue delete done explain fix go good help keep make merge next ok "
        "okay please proceed push remove retry revert review run show start stop sure test thanks try undo update "
        "use wait work write yes"
    )
)


def for_files(workspace: Workspace, files: Sequence[str]) -> Results:
    with open_index(workspace) as snapshot:
        annotator = Annotator(workspace, snapshot)
        docs = standing_for_files(snapshot, field_filter("file", tuple(files), annotator).test)
        hits = tuple(map(annotator.hit, docs[:_MOST_FOR_FILES]))
        return Results(hits, len(docs), warnings=(*index_warnings(workspace, snapshot), *annotator.warnings))


def for_prompt(workspace: Workspace, prompt: str) -> Results:
    text = prompt[:_PROMPT_CHARACTERS]
    asked = set(subject_terms(text))
    if asked <= _CHORES and len(asked) < 2:
        return Results((), 0)
    found = search(workspace, Query(text, literal=True, mode="keyword", limit=_CANDIDATES))
    strong = {hit.memory.path: hit for hit in found if _is_strong(hit, asked)}
    if not strong:
        return Results((), 0, warnings=found.warnings)
    with open_index(workspace) as snapshot:
        annotator, rows = Annotator(workspace, snapshot), snapshot.rows
        by_path = {row.path: doc for doc, row in rows.items()}
        docs = standing(snapshot, (by_path[path] for path in strong if path in by_path))
        hits = tuple(strong.get(rows[doc].path) or annotator.hit(doc) for doc in docs[:_MOST_FOR_A_PROMPT])
    return Results(hits, len(docs), warnings=found.warnings)


def _is_strong(hit: Hit, asked: set[str]) -> bool:
    """A score is the share of the query that was found, which flatters a terse prompt and wrongs a long one."""
    title = set(subject_terms(hit.memory.title))
    named = len(title & asked)
    if len(asked) == 1 and not named and hit.match_source != "id":
        return False
    return (hit.score or 0) >= _STRONG_SCORE or named >= max(_NAMED_WORDS, _NAMED_SHARE * len(title))
