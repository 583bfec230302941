"""Repairs to adopted pages, which mdmem otherwise never changes. Each is shown as a diff before it is made."""

import sys

from mdmem.cache import digest
from mdmem.render.terminal import counted
from mdmem.store import Store
from mdmem.web.addresses import Addresses
from mdmem.web.forms.submissions import Form, Receipt, back_of
from mdmem.web.templating import Page, Paging

_REPAIRS_A_PAGE = 20


def repairs_page(store: Store, path: str, back: str, number: int) -> Page:
    alerted = store.list(stale=True, limit=sys.maxsize)
    pages = {hit.memory.path: hit.memory for hit in alerted if hit.included and path in ("", hit.memory.path)}
    found = store.repairs([store.root / each for each in sorted(pages)]) if pages else []
    paging = Paging(number, _REPAIRS_A_PAGE).within(len(found))
    shown = [(each, pages[each.path], digest(each.diff)) for each in found[paging.offset :][: paging.size]]
    values = {"repairs": shown, "path": path, "back": back_of({"back": back}, ""), "paging": paging}
    return Page("repairs.html", values | {"warnings": alerted.warnings})


def repair(store: Store, _: Addresses, form: Form) -> Receipt:
    memory = store.get(form.get("path") or "none").memory
    found = store.repairs([store.root / memory.path])
    if [digest(each.diff) for each in found] != [form.get("seen")]:
        cause = "the repair is no longer the one that was shown" if found else "there is nothing left to repair"
        return Receipt("/repairs", "", refused=[f"nothing was done: in `{memory.path}`, {cause}."])
    report, back = store.check([store.root / memory.path], fix=True), back_of(form, "/repairs")
    if not report.fixed:
        return Receipt(back, "", refused=report.warnings or ["nothing was done."])
    text = f"Repaired {counted(len(report.fixed), 'path')} in `{memory.path}`. Nothing is committed."
    return Receipt(back, text, [memory], warnings=report.warnings)
