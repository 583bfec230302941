"""From a page's data to its HTML."""

import secrets
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from mdmem.cache import digest
from mdmem.model.alerts import Alert
from mdmem.model.errors import MdmemError, NotFoundError
from mdmem.model.memory import CITATION_PREFIX, Memory
from mdmem.model.results import Hit
from mdmem.model.stores import store_mark
from mdmem.model.validity import UNDECIDED_STATUSES, WITHDRAWN_STATUSES, is_current, state_of
from mdmem.recall.connections import ChainNode
from mdmem.render.remedies import for_browsers
from mdmem.render.terminal import counted
from mdmem.review.triage import QueueItem
from mdmem.store import Store
from mdmem.web.addresses import Addresses, heading_id, quoted, with_query
from mdmem.web.diffs import diff_lines
from mdmem.web.highlighting import highlighted
from mdmem.web.passages import passage, plain_passage, with_code_spans


class Page(NamedTuple):
    template: str
    values: dict[str, Any]
    status: int = 200


class Paging(NamedTuple):
    """`number` counts from 1."""

    number: int
    size: int
    total: int = 0

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(-(-self.total // self.size), 1)

    def of(self, total: int) -> "Paging":
        paging = self._replace(total=total)
        if paging.number > paging.last:
            raise NotFoundError(f"there is no page {paging.number}. The last one is {paging.last}.")
        return paging

    def within(self, total: int) -> "Paging":
        """For a queue, whose last page is gone once its last item is settled."""
        paging = self._replace(total=total)
        return paging._replace(number=min(paging.number, paging.last))


def render(page: Page, store: Store, addresses: Addresses, **more: Any) -> str:
    project = store.root.name
    with suppress(MdmemError):
        project = store.project
    values = {"warnings": (), "receipt": None, "project": project, "store_key": digest(store.root)[:12]}
    # A file's name need not be UTF-8.
    return fragment(page.template, store, addresses, **values | page.values | more).encode("utf-8", "replace").decode()


def fragment(template: str, store: Store, addresses: Addresses, /, **values: Any) -> Markup:
    return Markup(_environment().get_template(template).render(values, to=addresses, store=store))


def marks_html(store: Store, path: str) -> Markup:
    """The badges that follow every link to a memory that is superseded, proposed or private."""
    try:
        marks = store.marks(path)
    except MdmemError:  # A receipt may name a memory that is gone by now.
        return Markup()
    return Markup().join(Markup(' <span class="badge" data-pagefind-ignore>{}</span>').format(each) for each in marks)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("mdmem.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "alert_key": lambda alert: f"{alert.rule} {alert.subject}",
        "code_spans": with_code_spans,
        "counted": counted,
        "day": _day,
        "diff_lines": diff_lines,
        "heading_id": heading_id,
        "highlighted": highlighted,
        "message": _message,
        "number": "{:,}".format,
        "passage": _passage,
        "plain_passage": plain_passage,
        "store_mark": store_mark,
        "quoted": quoted,
        "with_query": with_query,
    }
    environment.globals |= {"is_past": _is_past, "UNDECIDED": UNDECIDED_STATUSES, "WITHDRAWN": WITHDRAWN_STATUSES}
    environment.globals |= {"state_of": state_of, "marks_html": marks_html, "new_submission": secrets.token_hex}
    environment.globals |= {"other_lines": _other_lines, "section_of": _section_of, "target_of": _target_of}
    return environment


@pass_context
def _passage(context: Context, text: str, highlights: tuple[tuple[int, int], ...] = ()) -> Markup:
    def title_of(citation: str) -> str:
        found = context["store"].resolve_link(citation)
        return found.title if isinstance(found, Memory) else citation

    return passage(text, highlights, title_of)


def _other_lines(store: Store, item: QueueItem) -> list[int]:
    """`check` reports a name on each line that has it, where the queue has it once."""
    first, alerts = item.explained.alert, store.get(item.explained.memory.path).alerts
    return sorted(
        {each.line for each in alerts if (each.rule, each.subject) == (first.rule, first.subject)} - {first.line}
    )


def _section_of(store: Store, path: str, line: int) -> str:
    """The anchor of the heading above a line of a long page, and otherwise nothing."""
    piece = store.get(path).memory.piece_at(line)
    return piece.anchor if piece and piece.title else ""


def _target_of(store: Store, alert: Alert) -> Memory | str | None:
    """The other memory of a conflict, or the file that an alert is about if that is still there."""
    if alert.rule == "possible-conflict":
        return store.resolve_link(CITATION_PREFIX + alert.subject)
    return store.resolve_link(quoted(alert.path)) if alert.path else None


def _is_past(each: Hit | ChainNode) -> bool:
    return each.memory.type != "session" and not is_current(each.memory, superseded=each.superseded)


def _day(moment: datetime | str) -> Markup:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return Markup('<time datetime="{}">{} {}</time>').format(moment.date(), moment.day, f"{moment:%b %Y}")


def _message(message: str) -> Markup:
    """As a sentence, unless it starts with a name or a path."""
    text = for_browsers(message)
    return with_code_spans(text[0].upper() + text[1:] if text.partition(" ")[0].isalpha() else text)
