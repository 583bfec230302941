"""The one path of every form: a repeated submit writes once, and its receipt says what was done and offers Undo."""

import re
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from mdmem.cache import digest
from mdmem.model.drafts import Written
from mdmem.model.errors import MdmemError
from mdmem.model.memory import Memory
from mdmem.store import Store
from mdmem.web.addresses import Addresses
from mdmem.web.templating import Page

Form = Mapping[str, str]

TYPED_FIELDS = ("title", "body", "why", "type", "tags", "files", "text")
"""What the user wrote, and gets back where a form cannot be shown again."""
_MOST_RECEIPTS = 200
_LATEST_STEPS = 5
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


class Receipt(NamedTuple):
    """What came of a form. Both addresses start below the viewer's root."""

    address: str
    """Where to go, and show this."""
    text: str
    memories: Sequence[Memory] = ()
    """Those that `text` goes on to name."""
    refused: Sequence[str] = ()
    """What was not done."""
    warnings: Sequence[str] = ()
    similar: Sequence[Memory] = ()
    conflicts: Sequence[Memory] = ()
    after_undo: str = ""
    """Where to go after Undo, if `address` will not be there."""
    step: str = ""
    """What Undo reverses. It is empty if no file changed."""
    undone: str = ""
    """The step that this reversed."""
    is_undo: bool = False
    shared: Form | None = None
    """The form of a new shared memory, from which it can be written again as a private one."""


Write = Callable[[Store, Addresses, Form], Page | Receipt]


class Submissions:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._receipts: dict[str, Receipt] = {}

    def submit(self, write: Write, addresses: Addresses, form: Form) -> Page | tuple[str, Receipt]:
        """Return the form again if it was refused, and otherwise the receipt with its key.

        Each form that is drawn has a `submission` of its own. A second click waits for the first, and gets its receipt.
        """
        key = digest(write.__name__, sorted(form.items()), form.get("submission") or secrets.token_hex())[:16]
        with self._lock:
            if form.get("submission") and key in self._receipts:
                return key, self._receipts[key]
            store, step = self._store.one_step()
            result = write(store, addresses, form)
            if isinstance(result, Page):
                return result
            with suppress(MdmemError):
                if any(each.id == step for each in store.undo_list(limit=_LATEST_STEPS).steps):
                    result = result._replace(step=step)
            # A form whose write was undone may be sent again.
            kept = [each for each in self._receipts.items() if not result.undone or each[1].step != result.undone]
            self._receipts = dict([*kept[-_MOST_RECEIPTS:], (key, result)])
            return key, result

    def receipt(self, key: str) -> Receipt | None:
        return self._receipts.get(key)


def back_of(form: Form, otherwise: str = "/", name: str = "back") -> str:
    """The page that the user came from. It is never one of another site."""
    return form[name] if _OWN_PAGE.fullmatch(form.get(name, "")) else otherwise


def receipt_of(verb: str, written: Written, form: Form) -> Receipt:
    memory, secrets = written.memory, ", ".join(written.redacted)
    place = "as a private memory" if memory.private else f"`{memory.path}`. Commit it to share it"
    place = "in your personal store" if memory.store else place
    notes = [f"Redacted before saving: {secrets}."] if secrets else []
    notes += [f"It took over its predecessor’s {', '.join(written.inherited)}."] if written.inherited else []
    return Receipt(
        back_of(form, Addresses().memory(memory)),
        f"{verb} {place}." if written.changed else "Nothing changed.",
        [memory] if back_of(form, "") else [],
        warnings=(*notes, *written.warnings),
        similar=written.similar,
        conflicts=written.conflicts,
    )


def undo(store: Store, _: Addresses, form: Form) -> Receipt:
    """Undoing an undo makes the change again."""
    step, back, forward = form.get("step") or "none", back_of(form), back_of(form, name="forward")
    try:
        undone = store.undo(step)
    except MdmemError as error:
        return Receipt(forward, "", refused=[error.message])
    outcomes = {"added": "is removed", "removed": "is back", "edited": "has its earlier text"}
    files = [f"`{each.path}` {outcomes[each.action]}" for each in undone.step.files]
    listed = files[0] if len(files) == 1 else f"{len(files):,} files are as they were"
    text = "Done again." if form.get("redo") else f"Undone: {listed}."
    return Receipt(
        back,
        text,
        warnings=undone.warnings,
        after_undo=forward,
        step=undone.redo,
        undone=step,
        is_undo=not form.get("redo"),
    )
