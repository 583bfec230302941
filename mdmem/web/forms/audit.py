"""The audit's queue: the lines that no rule can settle, and confirming one."""

from mdmem.model.errors import InvalidInputError
from mdmem.store import Store
from mdmem.web.addresses import Addresses, quoted
from mdmem.web.forms.submissions import Form, Receipt, back_of
from mdmem.web.templating import Page, Paging

_CLAIMS_A_PAGE = 10


def queue_page(store: Store, path: str, number: int) -> Page:
    paging = Paging(number, _CLAIMS_A_PAGE)
    found = store.audit([store.root / path] if path else (), limit=paging.offset + paging.size)
    paging = paging.within(found.total)
    claims = found.claims[paging.offset :]
    notes = {each.path: store.resolve_link(quoted(each.path)) for each in claims}
    hits = {path: store.get(path) for path, note in notes.items() if note and not isinstance(note, str)}
    values = {"claims": claims, "hits": hits, "path": path, "paging": paging, "warnings": found.warnings}
    return Page("audit.html", values)


def confirm(store: Store, _: Addresses, form: Form) -> Receipt:
    back = back_of(form, "/audit")
    try:
        (file,) = store.confirm_claims([form.get("id") or "none"], seen=form.get("seen", ""))
    except InvalidInputError as error:
        return Receipt(back, "", refused=[error.message])
    return Receipt(back, f"Confirmed the line. `{file}` says so: commit it to share it.")
