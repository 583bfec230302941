"""Linked stores as text."""

from datetime import datetime
from typing import TYPE_CHECKING

from mdmem.render.terminal import counted, one_line

if TYPE_CHECKING:
    from mdmem.linking.links import LinkReport, LinkState

NO_LINKS = "No stores are linked. `mdmem link URL --name NAME` links one."
_UNITS = (("day", 24 * 3600), ("hour", 3600), ("minute", 60))


def links_text(report: "LinkReport") -> str:
    width = max((len(link.name) for link in report.links), default=0)
    lines = [f"{link.name:<{width}}  {link_source(link)}  {link_state_text(link)}" for link in report.links]
    return "\n".join(map(one_line, lines)) or NO_LINKS


def link_source(link: "LinkState") -> str:
    return f"{link.url} ({link.path})" if link.path else link.url


def link_state_text(link: "LinkState") -> str:
    if link.fetched is None:
        return "not fetched"
    return f"{counted(link.memories, 'memory', 'memories')}, fetched {_age(link.fetched)}"


def link_error_text(link: "LinkState") -> str:
    kept = f" The copy that was fetched {_age(link.fetched)} still answers." if link.fetched else ""
    return one_line(f"{link.name} was not updated: {(link.error or '').rstrip('.')}.{kept}")


def _age(moment: datetime) -> str:
    seconds = int((datetime.now().astimezone() - moment).total_seconds())
    return next((f"{counted(seconds // size, unit)} ago" for unit, size in _UNITS if seconds >= size), "just now")
