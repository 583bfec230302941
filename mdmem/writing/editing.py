"""Changing, moving and removing a memory that exists."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from textwrap import shorten
from typing import Any, NamedTuple

from mdmem.files.archiving import archived_text, restored_text
from mdmem.files.compose import Commented
from mdmem.files.endings import retyped
from mdmem.files.header import canonical_key, find_header, split_lines
from mdmem.files.lists import with_alias, with_references, with_tags, with_ties
from mdmem.files.naming import slug
from mdmem.files.parse import KEYS, parse
from mdmem.files.redacted import redacted_text
from mdmem.files.splice import header_values, splice
from mdmem.model.dates import UNDATED, local
from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.forbidden import FORBID_KEY
from mdmem.model.memory import MAX_MEMORY_BYTES, Memory, Tie
from mdmem.model.stores import PERSONAL
from mdmem.reader.reader import Reader
from mdmem.reader.superseded import SECTION_HASHES_KEY
from mdmem.text.encoding import Decoded, decode, with_line_feeds
from mdmem.text.sections import appended, later_paragraphs, sections, with_added_section, with_section
from mdmem.writing.disk import Disk, writing
from mdmem.writing.fields import Fields, as_list
from mdmem.writing.pasted_header import with_pasted_header
from mdmem.writing.patterns import pattern_values, refuse_unusable, with_matches
from mdmem.writing.read_only import refuse_if_read_only
from mdmem.writing.redacting import as_indexed, redacted_body, redacted_file, refuse_a_redacted_view
from mdmem.writing.rewrite_checks import check_rewrite


class Opened(NamedTuple):
    """A memory as it is on disk while the write lock is held."""

    disk: Disk
    memory: Memory
    content: bytes
    source: Decoded
    fields: Fields
    problem: str
    """Why the file cannot be changed key by key, such as broken frontmatter or a merge conflict."""

    @property
    def header(self) -> dict[str, Any]:
        """The frontmatter as it is written, with all that `memory` leaves out or tidies."""
        return header_values(self.source.text)

    def save(self, text: str, path: str = "") -> Written:
        """Write `text` in the file's own encoding, if it differs or goes to a new `path`."""
        content = self.source.encode(text)
        memory = self.fields.checked(path or self.memory.path, content).memory
        assert memory
        refuse_unusable(self.fields.reader, memory, self.memory)
        changed = bool(path) or text != self.source.text
        if changed:
            self.disk.write(memory.path, content)
        memory = replace(memory, created=self.memory.created if memory.created == UNDATED else local(memory.created))
        self.fields.warn_of_forks(memory)
        shown = as_indexed(self.fields.reader.workspace, memory, content)
        return Written(shown, changed, tuple(self.fields.redacted), warnings=tuple(self.fields.warnings))

    def refuse_if_broken(self, *, repairing: bool = False) -> None:
        """Raise if the file cannot be edited. With `repairing`, raise only if some of its bytes cannot be read."""
        if self.problem and not (repairing and not self.source.lossy and "\0" not in self.source.text):
            raise InvalidInputError(f"{self.problem} Until then mdmem leaves the file untouched.")


@contextmanager
def opened(reader: Reader, reference: str) -> Iterator[Opened]:
    owner = reader.for_reference(reference)
    indexed = owner.memory(owner.resolve(reference))
    refuse_if_read_only(reader, indexed)
    with writing(reader.workspace, personal=indexed.store == PERSONAL) as disk:
        raw = disk.read(indexed.path)
        inner = indexed.path.removeprefix(f"{reader.workspace.personal}/")
        parsed = parse(inner, raw, private=indexed.private and not indexed.store)
        memory = replace(parsed.memory or indexed, created=indexed.created, path=indexed.path, private=indexed.private)
        problem = str(parsed.problems[-1]) if parsed.broken else ""
        yield Opened(disk, memory, raw, decode(raw), Fields(reader, private=memory.private), problem)


def edit(reader: Reader, reference: str, changes: Changes | Callable[[Memory], Changes]) -> Written:
    """`changes` may be a function of the memory, which is then called under the lock."""
    with opened(reader, reference) as file:
        file.refuse_if_broken()
        changes = changes(file.memory) if callable(changes) else changes
        if changes.body and find_header(split_lines(file.memory.body)) is None:
            changes, _, overridden = with_pasted_header(changes)
            file.fields.warnings += overridden
        refuse_a_redacted_view(reader.workspace, file.memory, file.content, changes)
        values = _new_values(file, changes)
        if _needs_an_alias(reader, file.memory, values.get("title")):
            values |= with_alias(file.header, file.memory.title)
        values |= pattern_values(file.fields, values.get(FORBID_KEY, file.header.get(FORBID_KEY)), changes)
        written = file.save(splice(file.source.text, values, _new_body(file, changes)))
    return with_matches(reader, written, file.memory)


def set_archived(reader: Reader, reference: str, archived: bool) -> Written:
    with opened(reader, reference) as file:
        file.refuse_if_broken()
        change = archived_text if archived else restored_text
        return file.save(file.source.text if archived == file.memory.archived else change(file.source.text))


def read_source(reader: Reader, reference: str, *, repairing: bool = False) -> str:
    with opened(reader, reference) as file:
        file.refuse_if_broken(repairing=repairing)
        return with_line_feeds(file.source.text)


def rewrite(reader: Reader, reference: str, text: str, was: str, *, repairing: bool = False) -> Written:
    """Replace the whole file, as an editor does. `was` is the text that the editor started from."""
    with opened(reader, reference) as file:
        if with_line_feeds(file.source.text) != was:
            raise InvalidInputError(f"{file.memory.path} changed while you were editing it. Edit it again.")
        file.refuse_if_broken(repairing=repairing)
        text = redacted_file(file.fields, text, file.memory.path, was=was)
        check_rewrite(file.fields, file.memory, was, text)
        new = file.fields.checked(file.memory.path, text.encode()).memory
        if new and _needs_an_alias(reader, replace(new, title=file.memory.title), new.title):
            text = splice(text, with_alias(header_values(text), file.memory.title))
        written = file.save(retyped(file.source.text, text))
    return with_matches(reader, written, file.memory)


def remove(reader: Reader, reference: str) -> Written:
    doc = reader.resolve(reference)
    memory, lineage = reader.memory(doc), reader.lineage
    refuse_if_read_only(reader, memory)
    warnings = [
        *(f"{reader.rows[new].id} still names it in `supersedes`." for new in lineage.later_links.get(doc, ())),
        *(f"{reader.rows[old].id} is no longer superseded by it." for old in lineage.predecessors.get(doc, ())),
    ]
    with writing(reader.workspace, personal=memory.store == PERSONAL) as disk:
        disk.remove(memory.path)
    return Written(memory, warnings=tuple(warnings))


def _new_values(file: Opened, changes: Changes) -> dict[str, Any]:
    memory, fields = file.memory, file.fields
    given = {key: value for key in KEYS if (value := getattr(changes, key, None)) is not None and key != "files"}
    values = {key: fields.value(key, value) for key, value in given.items()}
    listed = tuple(tag for tag in memory.tags if tag not in memory.text_tags)
    if changes.add_tags or changes.remove_tags:
        unwanted = {tag.casefold() for tag in fields.tags(changes.remove_tags)}
        if written := [tag for tag in memory.text_tags if tag.casefold() in unwanted]:
            raise InvalidInputError(f"not saved: the tag {written[0]!r} stands in the note's text. Remove it there.")
        tags = list(values.get("tags", listed))
        tags += [tag for tag in fields.tags(changes.add_tags) if tag.casefold() not in map(str.casefold, tags)]
        values["tags"] = [tag for tag in tags if tag.casefold() not in unwanted]
    if changes.files is not None or changes.add_files or changes.remove_files:
        ties = _new_ties(file, changes)
        if tuple(ties) != memory.listed_files:
            values["files"] = with_ties(file.header, ties, is_toml=file.source.text.lstrip().startswith("+++"))
    if "tags" in values:
        values |= with_tags(file.header, values.pop("tags"))
    if "supersedes" in values:
        _refuse_a_cycle(fields.reader, memory, values["supersedes"])
        values["supersedes"] = with_references(file.header, values["supersedes"])
        if SECTION_HASHES_KEY in memory.extra:
            values[SECTION_HASHES_KEY] = ""
        values |= fields.hashes_of_sections
    extra = {canonical_key(key): value for key, value in changes.extra.items() if canonical_key(key) not in KEYS}
    return values | {key: fields.extra(key, value) for key, value in extra.items()}


def _needs_an_alias(reader: Reader, memory: Memory, title: str | None) -> bool:
    """The old title becomes an alias if a wiki link elsewhere has no other way to the memory."""
    if title in (None, memory.title) or memory.title in memory.aliases:
        return False
    return slug(title or "") != slug(memory.title) and reader.links.rely_on_title(reader.by_path[memory.path])


def _new_ties(file: Opened, changes: Changes) -> list[Tie]:
    """A tie that the memory already has keeps its hash when it is named again: only `confirm` stamps anew."""
    old = {tie._replace(hash=None): tie for tie in file.memory.files if tie.hash}
    kept = file.memory.listed_files if changes.files is None else changes.files

    def made(items: Any) -> Iterator[Tie]:
        for item in as_list(items):
            for tie in file.fields.ties([item]):
                yield tie if isinstance(item, Tie) else old.get(tie._replace(hash=None), tie)

    ties = list(made(kept))
    # Before adding, since a path names every tie to that file.
    removed = [tie for name in as_list(changes.remove_files) for tie in _ties_named(file, ties, name)]
    return list(dict.fromkeys([*(tie for tie in ties if tie not in removed), *made(changes.add_files)]))


def _ties_named(file: Opened, ties: list[Tie], name: str) -> list[Tie]:
    """By their path, as they are shown, or as they were typed when they were made."""
    found = [tie for tie in ties if name.rstrip("/") in (tie.path.rstrip("/"), tie.label)]
    with suppress(InvalidInputError):
        for typed in () if found else file.fields.ties([name]):
            found = [tie for tie in ties if typed.label in (tie.path, tie.label)]
    if not found:
        named = ", ".join(tie.label for tie in ties) or "none"
        raise InvalidInputError(f"the memory has no tie to {name!r}. Its ties: {named}.")
    return found


def _new_body(file: Opened, changes: Changes) -> str | None:
    if max(len(changes.body or ""), len(changes.append or "")) > MAX_MEMORY_BYTES:
        raise InvalidInputError("not saved: it is larger than 1 MiB. Split it into smaller memories.")
    body, fields = file.memory.body, file.fields
    if changes.body is not None:
        new = redacted_body(fields, with_line_feeds(changes.body), file.memory.type == "session", was=body)
        body = appended("", new) if new.strip() else ""
    for name, section in (("why", changes.why), ("impact", changes.impact)):
        if section is not None:
            new = fields.text(section, was=file.memory.sections.get(name, ""), place=f"the {name}")
            if new and changes.body is not None and sections(body).get(name) != file.memory.sections.get(name):
                # The new body brings a section of its own, and neither text is the old one.
                body = with_added_section(body, name, new)
                continue
            # Text that was added by hand at the end stands in the last section, though it may not belong to it.
            shown = redacted_text(body, fields.workspace.config.redact_patterns)
            if gone := [text for text in later_paragraphs(shown, name) if text not in new]:
                quoted = ", ".join(repr(shorten(text, 200)) for text in gone[:5])
                fields.warnings.append(f"further paragraphs of the old {name.title()} went with it: {quoted}")
            body = with_section(body, name, new)
    if changes.append and changes.append.strip():
        body = _with_paragraph(body, fields.text(changes.append))
    return None if body == file.memory.body else body


def _with_paragraph(body: str, text: str) -> str:
    """Append a paragraph. A horizontal rule keeps it out of a last Why or Impact, which a later edit may replace."""
    before, after = sections(body), sections(longer := appended(body, text))
    joins_a_section = any(before[name] != after.get(name) for name in ("why", "impact") if name in before)
    return appended(body, f"---\n\n{text}") if joins_a_section else longer


def _refuse_a_cycle(reader: Reader, memory: Memory, links: list[Commented]) -> None:
    if not links:
        return
    doc = reader.resolve(memory.path)
    later = {reader.rows[each].id for each in reader.lineage.later(doc)} | {memory.id}
    for link in links:
        if link.value in later:
            raise InvalidInputError(f"{memory.id} cannot supersede {link.value}: that is itself or its own successor.")
