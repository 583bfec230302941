"""The editor of a memory's file, and its preview. The typed text can be saved even if the file changed or is gone."""

import difflib
import json
from contextlib import suppress
from typing import Any

from mdmem.files.parse import parse
from mdmem.model.errors import InvalidInputError, MdmemError, NotFoundError
from mdmem.model.memory import MAX_MEMORY_BYTES, Memory
from mdmem.store import Store
from mdmem.text.asides import without_asides
from mdmem.text.encoding import with_line_feeds
from mdmem.text.sections import with_added_section
from mdmem.web.addresses import Addresses
from mdmem.web.forms.adding import audience
from mdmem.web.forms.submissions import Form, Receipt, back_of, receipt_of
from mdmem.web.notes.renderer import NoteRenderer
from mdmem.web.templating import Page

_HIDDEN_FIELDS = ("path", "id", "private", "was", "alert")


def edit_form(store: Store, reference: str, given: Form) -> Page:
    memory = store.get(reference).memory
    text = store.read_source(memory.path, repairing=True)
    owner = memory.store or ("on" if memory.private else "")
    # As JSON, since a browser changes the line endings of any field.
    fields = {"path": memory.path, "id": memory.id, "private": owner, "was": json.dumps(text), "text": text}
    return _editor(store, {**given, **fields}, in_conflict=memory.in_conflict)


def save(store: Store, _: Addresses, form: Form) -> Receipt | Page:
    """`was` is the text that the form started from. `over` takes its place once the user has seen another change."""
    text, was = with_line_feeds(form.get("text", "")), _decoded(form.get("was", ""))
    try:
        memory = _edited(store, form)
        if memory is None:
            return _save_as_new(store, form, text) if form.get("as_new") else _refusal(store, form, is_gone=True)
        now = store.read_source(memory.path, repairing=True)
    except MdmemError as error:
        return _refusal(store, form, error=error.message, is_gone=bool(form.get("as_new")))
    their_change = {"their_change": _diff(was, now), "now": json.dumps(now)} if now not in (was, text) else {}
    if their_change and now != _decoded(form.get("over", "null")):
        return _refusal(store, form, **their_change)._replace(status=409)
    try:
        written = store.rewrite(memory.path, text, was=now, repairing=True)
    except MdmemError as error:
        return _refusal(store, form, error=error.message, **their_change)
    receipt = receipt_of("Saved", written, form)
    if text == now != was:
        receipt = receipt._replace(text="It was already saved.")
    if their_change:
        receipt = receipt._replace(text=f"{receipt.text} It replaced their change, which Undo brings back.")
    return (
        _with_confirmation(store, receipt, written.memory, form["seen"])
        if written.changed and form.get("seen")
        else receipt
    )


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
    html = NoteRenderer(store, addresses, path).render(without_asides(body), title).html
    return Page("preview.html", {"title": title, "body": html, "problems": problems})


def _edited(store: Store, form: Form) -> Memory | None:
    """The memory at the form's path or, after a rename, the one with its id."""
    for name in ("path", "id"):
        with suppress(NotFoundError):
            hit = store.get(form.get(name, ""))
            if not hit.is_commit and getattr(hit.memory, name) == form[name]:
                return hit.memory
    return None


def _save_as_new(store: Store, form: Form, text: str) -> Receipt:
    parsed = parse(form.get("path", "").rpartition("/")[2], text.encode("utf-8", "replace"))
    written = store.add(parsed.memory.title if parsed.memory else "", text, **audience(form))
    return receipt_of("Added", written, {})._replace(after_undo="/")


def _with_confirmation(store: Store, receipt: Receipt, memory: Memory, seen: str) -> Receipt:
    try:
        is_confirmed = bool(store.confirm_edit(memory.path, seen=seen).results)
        left = store.triage(memory=memory.path, limit=0).total
    except MdmemError as error:
        return receipt._replace(refused=[error.message])
    confirmed = " It is confirmed for the code that was shown." if is_confirmed else ""
    remaining = [f"It still has {'an alert' if left == 1 else f'{left} alerts'}."] if left else []
    return receipt._replace(text=receipt.text + confirmed, warnings=(*receipt.warnings, *remaining))


def _refusal(store: Store, form: Form, **why: Any) -> Page:
    return _editor(store, form, **why)._replace(status=422)


def _editor(store: Store, form: Form, **more: Any) -> Page:
    item = None
    with suppress(MdmemError):
        items = store.triage(memory=form.get("path") or "none").items if form.get("alert") else ()
        item = next((each for each in items if each.key == form["alert"]), None)
    values = {
        "hidden": {name: form.get(name, "") for name in _HIDDEN_FIELDS},
        "text": with_line_feeds(form.get("text", "")),
        "back": back_of(form, ""),
        "item": item,
    }
    return Page("edit.html", values | {"error": "", "their_change": "", "is_gone": False, "in_conflict": False} | more)


def _diff(old: str, new: str) -> str:
    return "\n".join(list(difflib.unified_diff(old.split("\n"), new.split("\n"), lineterm=""))[2:])


def _decoded(field: str) -> str:
    try:
        return str(json.loads(field))
    except (ValueError, RecursionError):
        return ""
