"""The state of a store: what it holds, the words its writers use, and what is wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mdmem.alerts.engine import alerts_of
from mdmem.alerts.pending import distinct_alerts
from mdmem.model.alerts import SEVERITIES
from mdmem.model.results import Problem
from mdmem.reader.reader import Reader
from mdmem.reader.unfetched import dangling_links


@dataclass(frozen=True)
class Status:
    """`memories` leaves sessions out. A domain's count includes everything under it."""

    root: str
    project: str
    store: str
    include: tuple[str, ...]
    default_branch: str | None
    memories: int
    archived: int
    superseded: int
    private: int
    sessions: int
    index: dict[str, Any]
    mode: str
    types: dict[str, int]
    tags: dict[str, int]
    domains: dict[str, int]
    problems: tuple[Problem, ...]
    warnings: tuple[str, ...]
    stale: int = 0
    """How many current memories have an alert that makes them stale."""
    alerts: dict[str, int] = field(default_factory=dict)
    """How many alerts wait in the queue of `triage`, by severity."""
    stores: dict[str, int] = field(default_factory=dict)
    """How many memories the personal store and each fetched link have. No other count includes them."""

    def to_dict(self) -> dict[str, Any]:
        lists = {"include": list(self.include), "warnings": list(self.warnings)}
        return {**vars(self), **lists, "problems": [problem.to_dict() for problem in self.problems]}


def status(reader: Reader, *, with_alerts: bool) -> Status:
    workspace, snapshot = reader.workspace, reader.snapshot
    curated = {doc: row for doc, row in snapshot.rows.items() if row.type != "session"}
    rows, branch = curated.values(), workspace.default_branch()
    alerts_of(reader).load(checked := reader.current if with_alerts else ())
    alerts = {doc: alerts_of(reader).of(doc) for doc in checked}
    severities = Counter(alert.severity for _, alert in distinct_alerts(reader, alerts).values())
    stores = reader.with_stores()
    outside = _commonest_first(row.store for row in stores.rows.values() if row.store)
    return Status(
        stores=outside,
        root=str(workspace.root),
        project=workspace.project,
        store=workspace.store,
        include=(*workspace.includes, *workspace.include_globs),
        default_branch=branch[0] if branch else None,
        memories=len(curated),
        archived=sum(row.status == "archived" for row in rows),
        superseded=sum(map(snapshot.lineage.is_superseded, curated)),
        private=sum(row.private for row in rows),
        sessions=len(snapshot.rows) - len(curated),
        index={"path": str(workspace.index_dir), "commit": snapshot.catalog.commit, "files": len(snapshot.rows)},
        mode=workspace.default_mode,
        types=_commonest_first(row.type for row in rows),
        tags=_commonest_first(tag for row in rows for tag in row.tags),
        domains=_domain_tree(row.domain for row in rows),
        problems=tuple(sorted((*stores.snapshot.problems, *_link_problems(reader)))),
        warnings=tuple(reader.warnings(problems=False)),
        stale=sum(any(alert.makes_stale for alert in each) for each in alerts.values()),
        alerts={severity: severities[severity] for severity in SEVERITIES} if with_alerts else {},
    )


def _commonest_first(values: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(values).items(), key=lambda item: (-item[1], item[0])))


def _domain_tree(domains: Iterable[str]) -> dict[str, int]:
    paths = (domain.split("/") for domain in domains if domain)
    counts = Counter(tuple(parts[: depth + 1]) for parts in paths for depth in range(len(parts)))
    return {"/".join(parts): count for parts, count in sorted(counts.items())}


def _link_problems(reader: Reader) -> Iterator[Problem]:
    snapshot, first = reader.snapshot, dict[str, str]()
    for row in sorted(snapshot.rows.values()):
        if first.setdefault(row.id, row.path) != row.path:
            message = f"has the same id as {first[row.id]}. Remove the `id` line from the copy."
            yield Problem(row.path, 1, message, "reference")
    for doc, reference in dangling_links(reader):
        yield Problem(snapshot.rows[doc].path, 1, f"its reversal link {reference!r} names no memory.", "reference")
