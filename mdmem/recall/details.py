"""`show`: whole memories, each with what has changed in its code or, for a session, one page of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.model.results import Hit, Results
from mdmem.reader.named import hits_named
from mdmem.reader.reader import Reader
from mdmem.sessions.paging import SessionPage, page
from mdmem.ties.diffs import CodeDiff, code_diffs


class Detail(NamedTuple):
    hit: Hit
    page: SessionPage | None
    code_diffs: tuple[CodeDiff, ...]

    def to_dict(self) -> dict[str, Any]:
        shown = self.page.to_dict() if self.page else self.hit.to_dict(full=True)
        return shown | {"code_diffs": [each.to_dict() for each in self.code_diffs]}


@dataclass(frozen=True)
class Details:
    found: Results
    items: tuple[Detail, ...]

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.found.warnings

    def to_dict(self) -> dict[str, Any]:
        return self.found.to_dict() | {"results": [item.to_dict() for item in self.items]}


def details(reader: Reader, references: Sequence[str], number: int | None) -> Details:
    found = hits_named(reader, references)
    return Details(found, tuple(_detail(reader, hit, number) for hit in found))


def _detail(reader: Reader, hit: Hit, number: int | None) -> Detail:
    is_paged = (number and not hit.is_commit) or hit.memory.type == "session"
    shown = page(reader, hit.memory.path, number or 1) if is_paged else None
    return Detail(hit, shown, code_diffs(reader.checkout, hit.ties) if hit.stale else ())
