"""Reports on the store itself, as text."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mdmem.model.drafts import Written
from mdmem.model.remedies import Argument, Command, Message
from mdmem.model.results import IndexReport
from mdmem.render.code_rules import saved_rule_lines
from mdmem.render.terminal import counted, one_line

if TYPE_CHECKING:
    from mdmem.recall.status import Status

_MOST_TAGS = 40


def written_text(verb: str, written: Written) -> str:
    memory = written.memory
    return one_line(f"{verb if written.changed else 'Unchanged:'} {memory.id} {memory.path}")


def written_notices(written: Written, word: Callable[[str], str] = str, *, cite: bool = False) -> Iterator[str]:
    """`word` puts a message in the front end's terms. `cite` names other memories by their citations."""
    memory = written.memory
    if written.redacted:
        yield f"redacted before saving: {', '.join(written.redacted)}."
    if written.inherited:
        values = {"type": memory.type, "tags": ", ".join(memory.tags), "domain": memory.domain}
        values["files"] = f"{', '.join(tie.label for tie in memory.files)} (stamped afresh)"
        yield f"inherited from what it supersedes: {'; '.join(f'{name} {values[name]}' for name in written.inherited)}."
    if written.rule:
        yield from saved_rule_lines(written.rule)
    conflicts = {other.id for other in written.conflicts}
    for other in {other.id: other for other in (*written.conflicts, *written.similar)}.values():
        # The option replaces the whole list.
        links = tuple(Argument("supersedes", old) for old in (*memory.supersedes, other.id))
        relation = "possible conflict with" if other.id in conflicts else "similar to"
        named = f'{relation} {other.uri if cite else other.id} "{other.title}". If this replaces it: '
        yield word(Message(named, Command("edit", memory.id, links)))


def index_text(report: IndexReport) -> str:
    counts = ", ".join(
        f"{getattr(report, name):,} {name}" for name in ("added", "modified", "deleted", "renamed", "unchanged")
    )
    commits = dict.fromkeys(commit[:10] for commit in (report.from_commit, report.to_commit) if commit)
    text = f"{'Built' if report.rebuilt else 'Index'}: {counts}" + (f" ({'..'.join(commits)})" if commits else "")
    if pulls := report.pulls:
        bots = f" {pulls.by_bots:,} by bots left out." if pulls.by_bots else ""
        text += f"\nPull requests of {pulls.repository}: {pulls.read:,} new or changed, {pulls.total:,} in all.{bots}"
    if report.embedded is None:
        return text
    embedded = f"Embedded {counted(report.embedded, 'memory', 'memories')}" if report.embedded else "Nothing to embed"
    return f"{text}\n{embedded}. Searches now match meaning too."


def status_text(status: "Status") -> str:
    states = {"archived": status.archived, "superseded": status.superseded, "private": status.private}
    detail = ", ".join(f"{count:,} {name}" for name, count in states.items() if count)
    held = counted(status.memories, "memory", "memories")
    commit = status.index["commit"]
    rows = {
        "Project": f"{status.project} ({status.root})",
        "Store": f"{status.store}/",
        "Include": ", ".join(status.include),
        "Holds": f"{held} ({detail})" if detail else held,
        "Outside": _with_counts(status.stores),
        "Sessions": counted(status.sessions, "extract") if status.sessions else "",
        "Merged": status.default_branch and f"means on {status.default_branch}",
        "Index": f"up to date{f' at {commit[:10]}' if commit else ''}, in {status.index['path']}",
        "Search": status.mode + (" (`mdmem index --embed` adds meaning)" if status.mode == "keyword" else ""),
        "Types": _with_counts(status.types),
        "Tags": _with_counts(status.tags, _MOST_TAGS),
    }
    lines = [f"{label + ':':<10}{value}" for label, value in rows.items() if value]
    lines += ["Domains:"] if status.domains else []
    lines += [f"{'  ' * (path.count('/') + 1)}{path.rpartition('/')[2]} ({n})" for path, n in status.domains.items()]
    if any(status.alerts.values()):
        stale = counted(status.stale, "stale memory", "stale memories")
        alerts = f"{status.alerts['high']:,} high, {status.alerts['low']:,} low"
        lines.append(f"Alerts:   {alerts}; {stale}. `mdmem triage` goes through them.")
    if status.problems or not any(status.alerts.values()):
        lines += [f"Problems: {len(status.problems) or 'none'}", *(f"  {problem}" for problem in status.problems)]
    return "\n".join(map(one_line, lines))


def _with_counts(counts: dict[str, int], most: int | None = None) -> str:
    shown = [f"{name} ({count})" for name, count in counts.items()][:most]
    return ", ".join(shown) + (
        f" and {len(counts) - len(shown)} more (--json has all)" if len(shown) < len(counts) else ""
    )
