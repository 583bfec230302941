"""Writing a new memory."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of, open_reader
from mdmem.code.paths import is_glob
from mdmem.files.compose import Commented, compose
from mdmem.files.header import canonical_key
from mdmem.files.naming import file_name
from mdmem.files.parse import KEYS
from mdmem.model.dates import now
from mdmem.model.drafts import Draft, Written
from mdmem.model.errors import InvalidInputError, MdmemError
from mdmem.model.forbidden import FORBID_KEY
from mdmem.model.ids import random_id
from mdmem.model.memory import MAX_MEMORY_BYTES, Memory, canonical_type
from mdmem.model.remedies import Argument, Command, Message
from mdmem.reader.reader import Reader
from mdmem.text.sections import with_added_section
from mdmem.workspace import open_workspace
from mdmem.writing.disk import writing
from mdmem.writing.fields import Fields, as_list
from mdmem.writing.inheriting import inherit
from mdmem.writing.pasted_header import with_pasted_header
from mdmem.writing.patterns import pattern_values, refuse_unusable, with_matches
from mdmem.writing.redacting import as_indexed
from mdmem.writing.worktrees import moved_ties


class Prepared(NamedTuple):
    """A file that is ready to be written."""

    content: bytes
    written: Written


def add(reader: Reader, draft: Draft, given: Collection[str] = ()) -> Written:
    """`given` names the fields that the caller set, even to their defaults. A successor does not inherit those."""
    draft, pasted, overridden = with_pasted_header(draft, given)
    given = [*given, *pasted]
    worktree, ties = (None, []) if draft.personal else moved_ties(reader.workspace, as_list(draft.files))
    if worktree is None:
        written = _add_here(reader, draft, given)
        return replace(written, warnings=(*written.warnings, *overridden))
    with open_reader(replace(open_workspace(worktree), caller=reader.workspace.caller or reader.workspace)) as there:
        written = _add_here(there.with_stores(), replace(draft, files=ties), given)
    place = reader.workspace.relative(worktree)
    moved = f"it was saved in the worktree {place}, where its code is. Until that is merged, it is found only there."
    return replace(written, warnings=(*written.warnings, *overridden, moved))


def _add_here(reader: Reader, draft: Draft, given: Collection[str]) -> Written:
    draft, inherited, warnings = inherit(reader, draft, given)
    content, written = prepare(reader, draft)
    memory = as_indexed(reader.workspace, written.memory, content)
    written = replace(written, memory=memory, inherited=inherited, warnings=(*written.warnings, *warnings))
    refuse_unusable(reader, memory)
    if draft.id:
        _refuse_a_taken_id(reader, draft.id)
    with writing(reader.workspace, personal=draft.personal) as disk:
        if disk.exists(written.memory.path):
            raise InvalidInputError(
                Message(f"{written.memory.path} already exists. Use ", Command("edit"), " to change it.")
            )
        disk.write(written.memory.path, content)
    written = with_matches(reader, written)
    try:
        similar = reader.similar(written.memory)
        conflicts = alerts_of(reader).conflicts.of_new(written.memory, similar)
        return replace(
            written, similar=tuple(map(reader.memory, similar)), conflicts=tuple(map(reader.memory, conflicts))
        )
    except MdmemError as error:
        # The memory is safe on disk, and reporting a failure would make the caller write it again.
        return replace(written, warnings=(*written.warnings, f"similar memories were not looked for: {error}"))


def _refuse_a_taken_id(reader: Reader, memory_id: str) -> None:
    for row in reader.rows.values():
        if row.id.lower() == memory_id.lower():
            raise InvalidInputError(f"{row.path} has the id {memory_id!r}. Leave `id` out for a random one.")


def prepare(
    reader: Reader, draft: Draft, *, subfolder: str = "", trusted: bool = False, redacted: bool = False
) -> Prepared:
    """The file for `draft`, checked and redacted. Nothing is written.

    `trusted` is for imports: their type is taken as it is, and `supersedes` holds ids that may not exist yet.
    `redacted` is for a body that was redacted piece by piece, where a tag in one piece must not reach into the next.
    """
    if draft.private and draft.personal:
        kinds = (Argument("private"), " keeps a memory in this clone, and ", Argument("personal"), " in your own store")
        raise InvalidInputError(Message(*kinds, ". Choose one."))
    if draft.private:
        reader.workspace.require_repo("A private memory")
    if len(draft.body) > MAX_MEMORY_BYTES:
        raise InvalidInputError("not saved: it is larger than 1 MiB. Split it into smaller memories.")
    if draft.id and not (draft.id.isascii() and draft.id.isalnum()):
        raise InvalidInputError(f"the id {draft.id!r} may hold only letters and digits. Leave it out for a random one.")
    fields = Fields(reader, private=draft.private or draft.personal)
    draft = replace(draft, created=draft.created or now(), type=draft.type or "note")
    given: dict[str, Any] = {"id": draft.id or random_id()}
    if trusted:
        given["type"] = canonical_type(fields.line(draft.type))
        given["supersedes"] = [Commented(old, "") for old in draft.supersedes]
    values = {key: given[key] if key in given else fields.value(key, getattr(draft, key)) for key in KEYS}
    if draft.personal and not draft.project and any(not is_glob(tie.path) for tie in fields.ties(draft.files)):
        # Another repository may have a file of the same name, and the memory is not about that one.
        values["project"] = fields.value("project", reader.workspace.project)
    values |= {
        fields.line(key): fields.extra(key, item) for key, item in draft.extra.items() if canonical_key(key) not in KEYS
    }
    values |= fields.hashes_of_sections
    values |= pattern_values(fields, values.get(FORBID_KEY), draft)
    body = draft.body if redacted else fields.text(draft.body)
    for name, text in (("why", draft.why), ("impact", draft.impact)):
        body = with_added_section(body, name, fields.text(text, place=f"the {name}")) if text.strip() else body
    folder = reader.workspace.private if draft.private else reader.workspace.store
    folder = reader.workspace.personal if draft.personal else folder
    name = file_name(values["title"], values["created"], values["id"])
    path = "/".join(part for part in (folder, subfolder, name) if part and part != ".")
    content = compose(values, body).encode()
    memory: Memory | None = fields.checked(path, content).memory
    assert memory
    fields.warn_of_forks(memory)
    return Prepared(
        content, Written(memory, redacted=tuple(fields.redacted), warnings=tuple(dict.fromkeys(fields.warnings)))
    )
