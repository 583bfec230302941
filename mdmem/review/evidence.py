"""An alert as it is put before a person: the memory, the sentence in doubt, and the lines of code that matter."""

from functools import cache
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.claims.statements import Stated, Statements
from mdmem.code.code_file import CodeFile
from mdmem.history.history import history_of
from mdmem.model.alerts import Alert
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.text.secrets import redact
from mdmem.text.sections import sections
from mdmem.ties.diff_excerpts import focus_of, lines_that_matter
from mdmem.ties.diffs import CodeDiff, code_diffs, file_diff

EVIDENCE_LINES = 16
_LONGEST_TEXT = 240


class Brief(NamedTuple):
    """Enough of a memory to judge it by. Secrets are redacted and long text is cut."""

    id: str
    path: str
    type: str
    title: str
    what: str
    why: str


class ExplainedAlert(NamedTuple):
    memory: Brief
    alert: Alert
    claim: str
    diff: str = ""
    code: CodeDiff | None = None
    """The tie that it is about, if it is about one."""
    commit_title: str = ""

    def to_dict(self) -> dict[str, Any]:
        return self.alert.to_dict() | {"claim": self.claim, "diff": self.diff or None}


class Explainer:
    """Gathers the evidence for alerts. It quotes only the redacted views of notes and code."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._versions = cache(self._find_versions)

    def explained(self, doc: int, alert: Alert, code: CodeDiff | None = None) -> ExplainedAlert:
        """`code` is the change to show. Without it, that is all that happened since the memory was written."""
        memory, focus = self._reader.memory(doc), focus_of(alert)
        code = code or self._tied_code(doc, alert)
        diff = code.diff if code else ""
        # Where the file itself is what went, as with `../docs/setup.md`, its lines show nothing.
        if not code and alert.path and not alert.path.endswith(alert.subject.lstrip("./").rstrip("/")):
            diff = file_diff(self._reader.checkout, *self._versions(alert.commit, alert.path), focus)
        lines = lines_that_matter(diff.split("\n"), focus, EVIDENCE_LINES)
        return ExplainedAlert(
            self.brief(memory),
            alert,
            self._excerpt(claim_of(memory, alert)),
            "\n".join(lines),
            code,
            self._excerpt(history_of(self._reader.checkout).title_and_day(alert.commit)[0]) if alert.commit else "",
        )

    def brief(self, memory: Memory) -> Brief:
        parts = sections(self.redacted(memory.body))
        texts = (memory.title, parts.get("what", memory.description), parts.get("why", ""))
        return Brief(memory.id, memory.path, memory.type, *map(self._excerpt, texts))

    def redacted(self, text: str) -> str:
        return redact(text, self._reader.workspace.config.redact_patterns)[0]

    def _excerpt(self, text: str) -> str:
        line = " ".join(self.redacted(text).split())
        return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT].rstrip()}…"

    def _tied_code(self, doc: int, alert: Alert) -> CodeDiff | None:
        changed = list(filter(alert.is_about, alerts_of(self._reader).ties(doc)))
        return next(iter(code_diffs(self._reader.checkout, changed[:1], focus_of(alert))), None)

    def _find_versions(self, commit: str | None, path: str) -> tuple[CodeFile | None, CodeFile | None]:
        """A file before and after a commit, or the uncommitted change."""
        checkout = self._reader.checkout
        history = history_of(checkout)
        if not checkout.tip:
            return None, None
        if commit:
            return history.source_at(f"{commit}^", path), history.source_at(commit, path)
        return history.source_at(checkout.tip, path), checkout.source(path)


def claim_of(memory: Memory, alert: Alert) -> str:
    """Return the sentence that the alert points at. For an alert on the whole memory, return what the memory says."""
    if alert.line >= memory.body_line and alert.rule != "possible-conflict":
        claims, lines = Statements(memory), memory.body.split("\n")
        offset = sum(len(line) + 1 for line in lines[: alert.line - memory.body_line]) + alert.column - 1
        if offset < len(memory.body):
            sentence = claims.sentence(Stated(alert.subject, len(claims.text) - len(memory.body) + offset)).strip()
            # A fence has no sentences, and its lines cannot be read once they are joined.
            line = lines[alert.line - memory.body_line].strip()
            return (line if "`" in line else f"`{line}`") if sentence.startswith(("```", "~~~")) else sentence
    headings = [text for text in (memory.title, memory.description) if alert.subject in text]
    parts = memory.sections
    return next(filter(None, (*headings, parts.get("what"), memory.description, parts.get("why"), memory.title)))
