"""`review`: what a change means for the memories. The change is all that the work tree has over the merge base."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from mdmem.checks.findings import Finding
from mdmem.checks.run import findings, missing_store
from mdmem.checks.scan import Scan
from mdmem.git.log import last_authors, touched_since, uncommitted_paths
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory, Tie, TieStatus
from mdmem.reader.reader import Reader
from mdmem.review.base import Base, find_base
from mdmem.review.edits import action_between, is_reworded
from mdmem.review.report import Brief, MemoryChange, Outdated, Relevant, Reversal, Review
from mdmem.text.secrets import redact
from mdmem.text.sections import sections
from mdmem.ties.code_file import pins_code
from mdmem.ties.diffs import CodeDiff, diff_since
from mdmem.ties.paths import covers
from mdmem.ties.stamping import restamp
from mdmem.ties.states import tie_states

_RULE_TYPES = ("decision", "anti_pattern")
_LONGEST_TEXT = 240
_MOST_SEARCHED_FOR_SIMILAR = 200


def review(reader: Reader, revision: str | None = None) -> Review:
    base = find_base(reader.workspace, revision)
    change = _Change(base, reader.at(base.commit), reader.shared())
    stale, changes = tuple(change.outdated()), tuple(change.memory_changes())
    reported = {each.memory.path for each in stale}
    standing = tuple(change.relevant(but=reported | {each.memory.path for each in changes}))
    new = tuple(
        each
        for each in change.new_findings()
        if each.rule not in ("stale-tie", "changed-value") or each.path not in reported
    )
    warnings = (*change.after.warnings(problems=False), *missing_store(change.after), *change.warnings)
    return Review(base.name, base.commit, stale, tuple(change.reversals()), changes, standing, new, warnings)


class _Change:
    def __init__(self, base: Base, before: Reader, after: Reader) -> None:
        self.base, self.before, self.after = base, before, after
        self.repo = after.workspace.require_repo("review")
        self.touched = dict.fromkeys(touched_since(self.repo, base.commit, base.head))
        self.origins = _origins(before, after)
        after.load_alerts(after.current)
        # In an included file, a plain `files` key may mean something else.
        self.ties = {
            doc: [each for each in after.ties(doc) if pins_code(each.tie) or not after.is_included(doc)]
            for doc in after.current
            if after.rows[doc].files
        }
        self.warnings: list[str] = []

    def outdated(self) -> Iterator[Outdated]:
        for doc, statuses in self.ties.items():
            suspects = [each for each in statuses if each.state in ("changed", "missing") or self._is_unwatched(each)]
            if not suspects or doc not in self.origins:
                continue
            old, new = self.before.memory(self.origins[doc]), self.after.memory(doc)
            if not is_reworded(old, new) and (code := tuple(filter(None, (self._altered(old, s) for s in suspects)))):
                yield Outdated(self._brief(new), code)

    def reversals(self) -> Iterator[Reversal]:
        for new, replaced in self.after.lineage.predecessors.items():
            known = self.before.lineage.predecessors.get(self.origins.get(new, -1), ())
            for old in replaced:
                if old != new and self.origins.get(old) not in known:
                    yield Reversal(*(self._brief(self.after.memory(doc)) for doc in (old, new)))

    def memory_changes(self) -> Iterator[MemoryChange]:
        before, after = self.before, self.after
        authors = last_authors(self.repo, self.base.commit, self.base.head, after.workspace.shared_folders)
        # Whoever last committed a file did not make the edit that lies on top of it.
        for path in uncommitted_paths(self.repo) if authors else ():
            authors.pop(path, None)
        added = 0
        for doc in (doc for path, doc in after.by_path.items() if path in self.touched):
            old = before.snapshot.document(self.origins[doc]).memory if doc in self.origins else None
            new = after.snapshot.document(doc).memory
            if action := action_between(old, new):
                added += old is None
                similar = self._similar(new) if old is None and added <= _MOST_SEARCHED_FOR_SIMILAR else ()
                yield MemoryChange(self._brief(new), action, authors.get(new.path), similar)
        if added > _MOST_SEARCHED_FOR_SIMILAR:
            self.warnings.append(
                f"similar memories were looked up for the first {_MOST_SEARCHED_FOR_SIMILAR} new ones."
            )
        kept = set(self.origins.values())
        for path, doc in before.by_path.items():
            if doc not in kept and path in self.touched and not after.checkout.is_file(path):
                yield MemoryChange(self._brief(before.memory(doc)), "deleted", authors.get(path))

    def relevant(self, but: set[str]) -> Iterator[Relevant]:
        @cache
        def covered(pattern: str) -> list[str]:
            return [path for path in code if covers(pattern, path)]

        code = [path for path in self.touched if path not in self.after.by_path and path not in self.before.by_path]
        present = set(filter(self.after.checkout.is_file, code)) if self.ties else set()
        found = []
        for doc, statuses in self.ties.items():
            row = self.after.rows[doc]
            if (row.type in _RULE_TYPES or row.pinned) and row.path not in but:
                patterns = filter(None, (path for each in statuses for path in (each.tie.path, each.moved_to)))
                if paths := {path for pattern in patterns for path in covered(pattern)}:
                    # The first is annotated, which a file that is gone cannot be.
                    touched = sorted(paths, key=lambda path: (path not in present, path))
                    found.append((not row.pinned, -row.created, row.path, doc, tuple(touched)))
        for *_, doc, files in sorted(found):
            yield Relevant(self._brief(self.after.memory(doc)), files)

    def new_findings(self) -> Iterator[Finding]:
        now = findings(Scan(self.after, read=self.touched, followed=self.after.by_path))
        old_paths = {self.after.rows[new].path: self.before.rows[old].path for new, old in self.origins.items()}
        paths = {old_paths.get(finding.path, finding.path) for finding in now}
        earlier = findings(Scan(self.before, read=paths, followed=paths)) if now else []
        known = Counter((finding.path, finding.message) for finding in earlier)
        for finding in sorted(now, key=lambda finding: finding.level):
            key = (old_paths.get(finding.path, finding.path), finding.message)
            known[key] -= 1
            # The index of a commit does not report what it leaves out, such as a symlink.
            if known[key] < 0 and (finding.rule != "unreadable" or finding.path in self.touched):
                yield finding

    def _is_unwatched(self, status: TieStatus) -> bool:
        """A tie with no hash always reads as unchanged, but here the base can stand in for the hash."""
        return pins_code(status.tie) and not status.tie.hash and status.tie.path in self.touched

    def _altered(self, old: Memory, status: TieStatus) -> CodeDiff | None:
        """What this change does to a tie's code, whether or not the tie was stale before."""
        tie = status.tie
        twin = _twin(tie, old.files)
        try:
            stamped = restamp(self.before.checkout, twin) if twin else None
        except InvalidInputError:
            return None
        if stamped is None or not any(covers(stamped.path, path) for path in self.touched):
            return None
        (now,) = tie_states(self.after.checkout, [stamped])
        if now.state not in ("changed", "missing"):
            return None
        status = now._replace(tie=tie) if status.state == "unchanged" else status
        old_source = self.before.checkout.source(stamped.path)
        code = diff_since(self.after.checkout, status, old_source, stamped, self.base.commit)
        shown = tie._replace(start=tie.start and self._redacted(tie.start), end=tie.end and self._redacted(tie.end))
        return code._replace(status=status._replace(tie=shown), diff=self._redacted(code.diff))

    def _redacted(self, text: str) -> str:
        """A review is posted where more people read it than read the code."""
        return redact(text, self.after.workspace.config.redact_patterns)[0]

    def _similar(self, memory: Memory) -> tuple[Brief, ...]:
        return tuple(self._brief(self.after.memory(doc)) for doc in self.after.similar(memory))

    def _brief(self, memory: Memory) -> Brief:
        def excerpt(text: str) -> str:
            line = " ".join(self._redacted(text).split())
            return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT].rstrip()}…"

        parts = sections(self._redacted(memory.body))
        texts = (memory.title, parts.get("what", memory.description), parts.get("why", ""))
        return Brief(memory.id, memory.path, memory.type, *map(excerpt, texts))


def _twin(tie: Tie, earlier: tuple[Tie, ...]) -> Tie | None:
    """What `tie` was at the base, before `check --fix` gave it a new path or `confirm` a new hash."""

    def kinship(old: Tie) -> tuple[bool, ...]:
        both_pin_code = pins_code(old) and pins_code(tie)
        same_name = old.symbol == tie.symbol if tie.symbol else old.start == tie.start
        return (
            old == tie,
            both_pin_code and old[1:] == tie[1:],
            both_pin_code and same_name and old.path == tie.path,
        )

    best = max(earlier, key=kinship, default=None)
    return best if best and any(kinship(best)) else None


def _origins(before: Reader, after: Reader) -> dict[int, int]:
    """Each memory's earlier self: by path or, for a renamed file, by id or by content."""
    origins = {doc: before.by_path[path] for path, doc in after.by_path.items() if path in before.by_path}
    gone = [doc for path, doc in before.by_path.items() if path not in after.by_path]
    by_id = {before.rows[doc].id: doc for doc in gone}
    by_blob = {before.rows[doc].blob: doc for doc in gone}
    for doc, row in after.rows.items():
        if doc not in origins and (origin := by_id.get(row.id, by_blob.get(row.blob))) is not None:
            origins[doc] = origin
    return origins
