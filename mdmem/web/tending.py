"""The pages that write: triage, and the forms that add, edit and supersede. A refusal keeps what was typed."""

import difflib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from mdmem.files.parse import parse
from mdmem.model.drafts import Written
from mdmem.model.errors import InvalidInputError, MdmemError
from mdmem.model.memory import MAX_MEMORY_BYTES, TYPES, Memory
from mdmem.render.terminal import counted
from mdmem.store import Store
from mdmem.text.encoding import with_line_feeds
from mdmem.text.sections import with_added_section
from mdmem.web.addresses import Addresses, with_query
from mdmem.web.markup import MarkdownRenderer
from mdmem.web.templating import Page, Paging
from mdmem.writing.batches import IncompleteBatchError

Form = Mapping[str, str]

_ALERTS_A_PAGE = 10
_FIELDS = ("title", "type", "body", "why", "tags", "files", "private", "supersedes")
_DONE = {"confirm": "Confirmed", "archive": "Archived", "follow": "Followed the rename in", "dismiss": "Dismissed in"}


class Receipt(NamedTuple):
    """A write that was made: where to go, and what to say there."""

    address: str
    text: str
    warnings: Sequence[str] = ()
    similar: Sequence[Memory] = ()
    conflicts: Sequence[Memory] = ()


def triage(store: Store, severity: str, number: int) -> Page:
    paging = Paging(number, _ALERTS_A_PAGE)
    queue = store.triage(severity=severity, limit=paging.size, offset=paging.offset)
    if not queue.items and number > 1:  # the last alert of the last page was settled
        return triage(store, severity, paging._replace(total=queue.total).last)
    values = {"queue": queue, "severity": severity, "paging": paging.of(queue.total), "warnings": queue.warnings}
    return Page("triage.html", values | {"activity": store.activity(limit=0)})


def settle(store: Store, addresses: Addresses, form: Form) -> Receipt:
    action, keys = form.get("action", ""), (form.get("all") or form.get("key", "")).split()
    try:
        batch = store.settle(action, keys)
    except IncompleteBatchError as error:
        batch = error.batch
    back = with_query(f"{addresses.root}/triage", severity=form.get("severity"), page=form.get("page"))
    back = addresses.memory(store.get(form["memory"]).memory) if form.get("memory") else back
    written = batch.results
    subject = f"“{written[0].memory.title}”" if len(written) == 1 else counted(len(written), "memory", "memories")
    return Receipt(back, f"{_DONE[action]} {subject}. Nothing is committed.", (*batch.errors, *batch.warnings))


def new_form(store: Store, form: Form, error: str = "") -> Page:
    fields, old = {name: form.get(name, "") for name in _FIELDS}, None
    if fields["supersedes"]:
        try:
            old = store.get(fields["supersedes"]).memory
        except MdmemError as missing:
            error, fields["supersedes"] = error or missing.message, ""
    if old and old.private:  # only a private memory may replace it
        fields["private"] = "on"
    types = [name for name in dict.fromkeys([*TYPES, *store.browse(limit=0).facets.type]) if name != "session"]
    values = {"fields": fields, "old": old, "types": types, "error": error, "activity": store.activity(limit=0)}
    return Page("new.html", values, 422 if error else 200)


def add(store: Store, addresses: Addresses, form: Form) -> Receipt | Page:
    fields = {name: with_line_feeds(form.get(name, "")) for name in _FIELDS}
    try:
        written = store.add(
            fields["title"],
            fields["body"],
            why=fields["why"],
            type=fields["type"] or None,
            tags=[tag for tag in map(str.strip, fields["tags"].split(",")) if tag] or None,
            files=[file for file in map(str.strip, fields["files"].split("\n")) if file] or None,
            supersedes=[fields["supersedes"]] if fields["supersedes"] else None,
            private=bool(fields["private"]),
        )
    except MdmemError as error:
        return new_form(store, form, error.message)
    return _receipt("Added", written, addresses)


def edit_form(store: Store, reference: str) -> Page:
    memory = store.get(reference).memory
    text = store.read_source(memory.path)
    return _editor(memory.path, text, text)


def save(store: Store, addresses: Addresses, form: Form) -> Receipt | Page:
    """`was` is the text that the form started from. `over` takes its place once the user has seen a rival change."""
    path, text = form.get("path", ""), with_line_feeds(form.get("text", ""))
    was = _unpacked(form.get("over") or form.get("was", ""))
    try:
        return _receipt("Saved", store.rewrite(path, text, was=was), addresses)
    except MdmemError as error:
        page, now = _editor(path, text, was, error=error.message)._replace(status=422), was
    with suppress(MdmemError):
        now = store.read_source(path)
    if now == was:
        return page
    rival = "\n".join(list(difflib.unified_diff(was.split("\n"), now.split("\n"), lineterm=""))[2:])
    return _editor(path, text, was, rival=rival, now=json.dumps(now))._replace(status=409)


def preview(store: Store, addresses: Addresses, form: Form) -> Page:
    path = form.get("path", "")
    if sum(len(form.get(name, "")) for name in ("text", "body", "why")) > MAX_MEMORY_BYTES:
        raise InvalidInputError("it is larger than 1 MiB. Split it into smaller memories.")
    if "text" in form:
        parsed = parse(path, form["text"].encode("utf-8", "replace"))
        title, body = (parsed.memory.title, parsed.memory.body) if parsed.memory else ("", "")
        problems = [problem.message for problem in parsed.problems]
    else:
        title, body, problems = form.get("title", ""), with_line_feeds(form.get("body", "")), []
        body = with_added_section(body, "why", with_line_feeds(form["why"])) if form.get("why", "").strip() else body
    html = MarkdownRenderer(store, addresses, path).render(body, title)
    return Page("preview.html", {"title": title, "body": html, "problems": problems})


def _editor(path: str, text: str, was: str, **more: Any) -> Page:
    # As JSON, since a browser changes the line endings of any field.
    values = {"path": path, "text": text, "was": json.dumps(was), "error": "", "rival": ""}
    return Page("edit.html", values | more)


def _unpacked(field: str) -> str:
    try:
        return str(json.loads(field))
    except (ValueError, RecursionError):
        return ""


def _receipt(verb: str, written: Written, addresses: Addresses) -> Receipt:
    memory = written.memory
    place = "as a private memory" if memory.private else f"`{memory.path}`. Commit it to share it"
    place = "in your personal store" if memory.store else place
    secrets = [f"Redacted before saving: {', '.join(written.redacted)}."] if written.redacted else []
    text = f"{verb} {place}." if written.changed else "Nothing changed."
    return Receipt(addresses.memory(memory), text, (*secrets, *written.warnings), written.similar, written.conflicts)
