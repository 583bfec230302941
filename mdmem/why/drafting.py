"""`promote COMMIT` and `promote pr-123`: a memory with their words, tied to the symbols that it changed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mdmem.code.checkout import MAX_SOURCE_BYTES
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN
from mdmem.code.outline import Symbol
from mdmem.code.paths import is_test
from mdmem.files.pulls import read_pull
from mdmem.git.edits import TreeChange, tree_changes
from mdmem.git.messages import read_messages
from mdmem.git.repo import Repo
from mdmem.git.trees import read_small_blobs
from mdmem.history.aligning import hunks
from mdmem.history.regions import FileVersion, TracedCode, effect_of
from mdmem.model.drafts import Draft, Written
from mdmem.model.errors import GitError, InvalidInputError, NotFoundError
from mdmem.model.ids import derived_id
from mdmem.model.memory import Memory, Tie
from mdmem.model.remedies import Argument, Command, Message
from mdmem.model.results import Hit
from mdmem.reader.named import find_commit_hit
from mdmem.reader.reader import Reader
from mdmem.text.secrets import find_secrets
from mdmem.ties.stamping import restamp
from mdmem.writing.adding import add
from mdmem.writing.promoting import promote

_MOST_TIES, _MOST_FILES = 8, 40
_TYPES = {
    "bugfix": r"(?:bug|hot)?fix(?:e[sd])?",
    "feature": r"feat(?:ure)?|add(?:s|ed)?|support|implement",
    "refactor": r"refactor(?:s|ed)?",
}


def promote_named(reader: Reader, reference: str) -> Written:
    """Promote the pull request, the commit, or the private or personal memory that `reference` names."""
    if (pulls := reader.for_reference(reference)).holds_pulls:
        return _promote_pull_request(reader, pulls.rows[pulls.resolve(reference)].id)
    if commit := find_commit_hit(reader, reference):
        return _promote_commit(reader, commit)
    return promote(reader, reference)


def _promote_commit(reader: Reader, hit: Hit) -> Written:
    """The id and the date come from the commit, so two people who promote it make one file."""
    commit, repo = hit.memory, reader.workspace.require_repo("Promoting")
    memory_id = derived_id(f"{commit.created.timestamp()} {commit.title}\n{commit.body}")
    if taken := next((row for row in reader.rows.values() if row.id == memory_id), None):
        raise InvalidInputError(Message(f"{taken.path} is from this commit. Use ", Command("edit", memory_id), "."))
    notes = [f"{hit.succeeded_by[0][:10]} reverts this commit. Check that it holds."] if hit.superseded else []
    try:
        ties = _ties(reader, repo, commit, notes)
    except GitError as error:
        ties = []
        notes.append(f"it is tied to nothing, because {error}")
    if not commit.body:
        notes.append(Message("the commit gives no reason. Add one with ", Command("edit", memory_id), "."))
    draft = Draft(
        commit.title,
        commit.body,
        type=_type(commit.title),
        source="git",
        files=ties,
        id=memory_id,
        created=commit.created,
    )
    written = add(reader, draft)
    (message,) = read_messages(repo, [commit.id])
    secrets = find_secrets(f"{message.subject}\n{message.body}", reader.workspace.config.redact_patterns)
    redacted = tuple(dict.fromkeys((*(secret.kind for secret in secrets), *written.redacted)))
    return replace(written, redacted=redacted, warnings=(*written.warnings, *reader.notices, *notes))


def _promote_pull_request(reader: Reader, pull_id: str) -> Written:
    """The description becomes the text. Review comments stay out, since they are a conversation."""
    repo = reader.workspace.require_repo("Promoting")
    if (pull := read_pull(reader.workspace, int(pull_id.removeprefix("pr-")))) is None:
        reading = Command("index", arguments=(Argument("pulls"), Argument("rebuild")))
        raise NotFoundError(Message(f"the copy of {pull_id} is damaged. Run ", reading, "."))
    memory_id = derived_id(pull.url)
    if taken := next((row for row in reader.rows.values() if row.id == memory_id), None):
        raise InvalidInputError(Message(f"{taken.path} is from {pull.id}. Use ", Command("edit", memory_id), "."))
    ties, notes = list[Tie](), [f"{pull.author} wrote this text for a pull request. Read it before you commit it."]
    try:
        if commit := find_commit_hit(reader, pull.commit) if pull.commit else None:
            ties = _ties(reader, repo, commit.memory, notes)
        else:
            notes.append("it is tied to nothing, because this clone lacks the commit that merged it.")
    except GitError as error:
        notes.append(f"it is tied to nothing, because {error}")
    # A description that opened like frontmatter would otherwise set the memory's keys.
    body = f"From {pull.id}:\n\n{pull.description}" if pull.description.startswith(("---", "+++")) else pull.description
    values: dict[str, Any] = {"id": memory_id, "created": pull.merged, "extra": {"pull_request": pull.url}}
    written = add(reader, Draft(pull.title, body, type=_type(pull.title), source="github", files=ties, **values))
    return replace(written, warnings=(*written.warnings, *reader.notices, *notes))


def _type(subject: str) -> str:
    """By its first word, or the one after a prefix such as `http2:`."""
    starts = (name for name, words in _TYPES.items() if re.match(rf"(?i)(?:{words})\b", subject))
    later = (name for name, words in _TYPES.items() if re.match(rf"(?i)\S+: (?:{words})\b", subject))
    return next(starts, None) or next(later, "change")


def _ties(reader: Reader, repo: Repo, commit: Memory, notes: list[str]) -> list[Tie]:
    """Tests and docs count only for a commit that changed nothing else."""
    (message,) = read_messages(repo, [commit.id])
    if not (message.parents or commit.files):
        return []
    changes = [each for each in tree_changes(repo, message.parents[:1], commit.id) if each.blob]
    changes = [each for each in changes if each.path not in reader.by_path] or changes
    changes = sorted(changes, key=lambda each: _is_aside(FileVersion(each.path, b"")))[:_MOST_FILES]
    contents = read_small_blobs(
        repo, [x for each in changes for x in (each.old_blob, each.blob) if x], MAX_SOURCE_BYTES
    )
    main = [each for each in changes if not _is_aside(FileVersion(each.path, b""))] or changes
    found = sorted((pair for each in main for pair in _changed_code(each, contents)), key=lambda pair: -pair[1])
    ties, gone = list[Tie](), 0
    for tie, _ in found[: 2 * _MOST_TIES]:
        try:
            ties.append(restamp(reader.checkout, tie))
        except InvalidInputError:
            gone += 1
    if gone:
        notes.append(f"some of the code that it changed is gone, and so is not tied ({gone} of {len(found)} places).")
    if len(found) - gone > _MOST_TIES:
        notes.append(f"it changed code in many places, and only the {_MOST_TIES} largest changes are tied.")
    return list(dict.fromkeys(ties))[:_MOST_TIES]


def _is_aside(file: FileVersion) -> bool:
    return file.language in (None, MARKDOWN, *DATA_FORMATS) or is_test(file.path)


def _changed_code(change: TreeChange, contents: dict[str, bytes]) -> Iterator[tuple[Tie, int]]:
    """Each innermost symbol that changed, or else the file, with the number of changed lines."""
    old, new = (
        FileVersion(change.old_path, contents.get(change.old_blob, b"")),
        FileVersion(change.path, contents.get(change.blob, b"")),
    )
    sizes: dict[Symbol, int] = {}
    for (old_first, old_stop), (first, stop) in hunks(old.lines, new.lines) if new.is_text else ():
        lines = [line for line in range(first, stop) if new.bare[line]]
        if first == stop:
            # Lines were only removed, so credit the symbol that holds the lines on both sides of the gap.
            enclosing = [
                each for each in new.symbols_at(((first - 1, first),)) if each in new.symbols_at(((first, first + 1),))
            ]
            for symbol in enclosing and [max(enclosing, key=lambda each: len(each.names))]:
                sizes[symbol] = sizes.get(symbol, 0) + old_stop - old_first
        near = new.symbols_at(((first, stop),)) if lines else []
        owners = {
            line: each
            for each in sorted(near, key=lambda each: len(each.names))
            for block in each.blocks
            for line in range(*block)
        }
        for line in filter(owners.__contains__, lines):
            # A new class is one thing, not each of its methods.
            symbol = _outermost_new(old, new, owners[line])
            sizes[symbol] = sizes.get(symbol, 0) + 1
    real = {symbol: size for symbol, size in sizes.items() if not _is_cosmetic(old, new, symbol)}
    for symbol, size in (real or sizes).items():
        yield Tie(new.path, new.outline.name_of(symbol), hash=new.hash_of(symbol)), size
    if not sizes:
        yield Tie(new.path), 0


def _outermost_new(old: FileVersion, new: FileVersion, symbol: Symbol) -> Symbol:
    names = (".".join(symbol.names[:length]) for length in range(1, len(symbol.names)))
    fresh = (
        each for name in names if not old.outline.with_stored_name(name) for each in new.outline.with_stored_name(name)
    )
    return symbol if new.language in (MARKDOWN, *DATA_FORMATS) else next(fresh, symbol)


def _is_cosmetic(old: FileVersion, new: FileVersion, symbol: Symbol) -> bool:
    earlier = old.outline.with_stored_name(".".join(symbol.names))
    after = TracedCode(new, symbol.blocks, symbol.names)
    return any(effect_of(TracedCode(old, each.blocks, each.names), after) != "changed" for each in earlier)
