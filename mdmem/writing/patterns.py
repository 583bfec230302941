"""The patterns of a memory that is being written: their place in the frontmatter, and what they match today."""

from dataclasses import replace
from typing import Any

from mdmem.code.paths import inside_path
from mdmem.files.lists import as_items
from mdmem.forbidding.problems import problems_of
from mdmem.forbidding.survey import survey
from mdmem.model.drafts import Changes, Draft, Written
from mdmem.model.errors import InvalidInputError, MdmemError
from mdmem.model.forbidden import FORBID_KEY, Forbidden
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.workspace import real_path_inside
from mdmem.writing.fields import Fields, as_list

_MATCHES_SHOWN = 5


def pattern_values(fields: Fields, written: Any, form: Draft | Changes) -> dict[str, Any]:
    """Return the new value of `forbid`, if the form changes it. An item that stays keeps its spelling.

    Each kind of pattern that is given replaces those of its kind. The exceptions go to the patterns that are given with
    them, or else to all.
    """
    kinds = {False: form.forbid, True: form.forbid_text}
    given = {is_text: as_list(patterns) for is_text, patterns in kinds.items() if patterns is not None}
    if not given and form.forbid_except is None:
        return {}
    wanted = dict.fromkeys(_entry(fields, each, is_text) for is_text, patterns in given.items() for each in patterns)
    named = {entry.identity for entry in wanted}
    old = [(item, Forbidden.read(item)) for item in as_items(written)]
    items = [item for item, entry in old if entry.problem or entry.is_text not in given or entry.identity in named]
    present = {entry.identity for _, entry in old}
    items += [_item(entry) for entry in wanted if entry.identity not in present]
    if form.forbid_except is not None:
        paths = tuple(_exception(fields, path) for path in as_list(form.forbid_except))
        if paths and not items:
            raise InvalidInputError("not saved: an exception needs a pattern, and the memory forbids none.")
        for index, entry in enumerate(map(Forbidden.read, items)):
            if not entry.problem and entry.exceptions != paths and (entry.identity in named or not named):
                items[index] = _item(entry._replace(exceptions=paths))
    gone = [entry for _, entry in old if not entry.problem and entry.is_text in given and entry.identity not in named]
    fields.warnings += [f"it no longer forbids `{fields.without_secrets(entry.pattern)}`." for entry in gone]
    return {} if items == as_items(written) else {FORBID_KEY: items}


def refuse_unusable(reader: Reader, memory: Memory, was: Memory | None = None) -> None:
    """Refuse a pattern that this write adds and that forbids nothing. An old one does not stop another edit."""
    known = was.forbid if was else ()
    for entry, problem in problems_of(reader.checkout, memory) if memory.forbid != known else ():
        if entry not in known:
            raise InvalidInputError(f"not saved: {problem}")


def with_matches(reader: Reader, written: Written, was: Memory | None = None) -> Written:
    """Add what the memory's patterns match today, if the write changed them or their scope."""
    memory = written.memory
    if not memory.forbid or (was and (was.forbid, was.files) == (memory.forbid, memory.files)):
        return written
    try:
        return replace(written, rule=survey(reader, [memory], _MATCHES_SHOWN)[0])
    except MdmemError as error:
        # The memory is saved, and reporting a failure would make the caller write it again.
        return replace(written, warnings=(*written.warnings, f"its patterns were not tried on the code: {error}"))


def _entry(fields: Fields, pattern: str, is_text: bool) -> Forbidden:
    return Forbidden.read({"text" if is_text else "pattern": fields.text(pattern, place="the pattern")})


def _item(entry: Forbidden) -> Any:
    return entry.to_dict() if entry.is_text or entry.exceptions else entry.pattern


def _exception(fields: Fields, given: str) -> str:
    """As with a tie, a file that exists is named from the current folder, and anything else from the top."""
    workspace, path = fields.workspace, fields.line(given, "exception").replace("\\", "/")
    if (file := real_path_inside(workspace.root, workspace.cwd / path)) and file.exists():
        return workspace.relative(file)
    if inside_path(path) is None:
        raise InvalidInputError(f"not saved: the exception {path} lies outside the repository. Give a path inside it.")
    if not fields.reader.checkout.holds(path):
        fields.warnings.append(f"the exception {path} matches no file here.")
    return path
