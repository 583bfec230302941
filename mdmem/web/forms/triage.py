"""The queue of alerts, and settling them."""

from mdmem.render.terminal import counted
from mdmem.review.triage import AlertChangedError, NoSuchAlertError
from mdmem.store import Store
from mdmem.web.addresses import Addresses
from mdmem.web.forms.submissions import Form, Receipt, back_of
from mdmem.web.templating import Page, Paging
from mdmem.writing.batches import IncompleteBatchError

_ALERTS_A_PAGE = 10
_DONE = {"confirm": "Confirmed", "archive": "Archived", "follow": "Followed the rename in", "dismiss": "Dismissed in"}


def queue_page(store: Store, severity: str, path: str, number: int) -> Page:
    paging = Paging(number, _ALERTS_A_PAGE)
    queue = store.triage(severity=severity, path=path, limit=paging.size, offset=paging.offset)
    if not queue.items and number > 1:  # The last alert of the last page was settled.
        return queue_page(store, severity, path, paging.within(queue.total).number)
    values = {"queue": queue, "severity": severity, "path": path, "paging": paging.of(queue.total)}
    return Page("triage.html", values | {"activity": store.activity(limit=0), "warnings": queue.warnings})


def settle(store: Store, _: Addresses, form: Form) -> Receipt:
    action, back = form.get("action", ""), back_of(form, "/triage")
    keys, seen = (form.get(name, "") for name in (("all", "all_seen") if form.get("all") else ("key", "seen")))
    try:
        batch = store.settle(action, keys.split(), seen=seen)
    except IncompleteBatchError as error:
        batch = error.batch
    except AlertChangedError:
        cause = "nothing was done: the code changed after this alert was shown. It is below, with the new change."
        return Receipt(back, "", refused=[cause])
    except NoSuchAlertError:
        return Receipt(back, "", refused=["nothing was done: that alert is settled already, or has become another."])
    memories = [each.memory for each in batch.results]
    text = f"{_DONE[action]} {counted(len(memories), 'memory', 'memories')}. Nothing is committed." if memories else ""
    return Receipt(back, text, memories, batch.errors, batch.warnings)
