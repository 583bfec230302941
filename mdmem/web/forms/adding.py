"""The form for a new memory, which may supersede another."""

import json
from contextlib import suppress
from typing import Any

from mdmem.cache import digest
from mdmem.model.errors import MdmemError, NotFoundError
from mdmem.model.ids import derived_id
from mdmem.model.memory import TYPES
from mdmem.store import Store
from mdmem.text.encoding import with_line_feeds
from mdmem.web.addresses import Addresses
from mdmem.web.forms.submissions import Form, Receipt, back_of, receipt_of
from mdmem.web.templating import Page

_FIELDS = ("title", "type", "body", "why", "tags", "files", "private", "supersedes")


def new_form(store: Store, form: Form, error: str = "") -> Page:
    fields, hit, types = {name: form.get(name, "") for name in _FIELDS}, None, list(TYPES)
    if fields["supersedes"]:
        try:
            hit = store.get(fields["supersedes"])
        except MdmemError as missing:
            error, fields["supersedes"] = error or missing.message, ""
    old = hit.memory if hit else None
    if old and old.private and not fields["private"]:  # Only a private memory may replace it.
        fields["private"] = "on"
    # The form must come back with its text even if the store cannot be read.
    with suppress(MdmemError):
        types += store.browse(limit=0).facets.type
    offered = [name for name in dict.fromkeys([*types, fields["type"]]) if name not in ("session", "")]
    values = {"fields": fields, "old": old, "types": offered, "error": error, "back": back_of(form, "")}
    return Page("new.html", values | {"old_section": hit and hit.section}, 422 if error else 200)


def add(store: Store, _: Addresses, form: Form) -> Receipt | Page:
    fields = {name: with_line_feeds(form.get(name, "")) for name in _FIELDS}
    # The id comes from the form, so that it is written once even if the server was restarted between two submits.
    memory_id = derived_id(digest(form["submission"], fields)) if form.get("submission") else None
    try:
        with suppress(NotFoundError):
            if memory_id:
                return Receipt(Addresses().memory(store.get(memory_id).memory), "It was already saved.")
        written = store.add(
            fields["title"],
            fields["body"],
            why=fields["why"],
            type=fields["type"] or None,
            tags=[tag for tag in map(str.strip, fields["tags"].split(",")) if tag] or None,
            files=[file for file in map(str.strip, fields["files"].split("\n")) if file] or None,
            supersedes=[fields["supersedes"]] if fields["supersedes"] else None,
            id=memory_id,
            **audience(form),
        )
    except MdmemError as error:
        return new_form(store, form, error.message)
    shared = None if written.memory.private else {**fields, "back": back_of(form, "")}
    return receipt_of("Added", written, form)._replace(after_undo=back_of(form), shared=shared)


def make_private(store: Store, addresses: Addresses, form: Form) -> Receipt | Page:
    """Take back a shared memory that was just added, and write it again as a private one."""
    try:
        fields = {str(name): str(value) for name, value in json.loads(form.get("form", "")).items()}
    except (ValueError, AttributeError, RecursionError):
        return Receipt("/", "", refused=["nothing was done: the form is incomplete."])
    step = form.get("step") or "none"
    try:
        # As a step of its own, so that Undo then takes back only the private memory.
        Store.open(store.root).undo(step)
    except MdmemError as error:
        return Receipt(back_of(form), "", refused=[error.message])
    result = add(store, addresses, {**fields, "private": "on", "submission": form.get("submission", "")})
    if isinstance(result, Page):
        return result
    return result._replace(text=f"{result.text} The shared file is removed.", undone=step)


def audience(form: Form) -> dict[str, Any]:
    chosen = form.get("private", "")
    return {"personal": True} if chosen == "personal" else {"private": bool(chosen)}
