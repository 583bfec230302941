"""What every rule is given."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from mdmem.alerts.dismissals import Dismissal, in_comments, in_settings
from mdmem.alerts.engine import alerts_of
from mdmem.model.alerts import Alert, AlertRule, Severity
from mdmem.reader.reader import Reader


class Scan:
    """The text of the paths in `read` is scanned; the ties and links of those in `followed` are looked up.

    `others` has the text of markdown files that are no memories. Only what they mention is checked.
    """

    def __init__(
        self,
        reader: Reader,
        *,
        read: Collection[str],
        followed: Collection[str],
        others: Mapping[str, str] | None = None,
    ) -> None:
        self.others = others or {}
        self.reader, self.workspace = reader, reader.workspace
        self._dismissals: dict[str, list[Dismissal]] = {}
        self._read, self._followed = read, followed

    @cached_property
    def read(self) -> list[int]:
        """The documents whose text is to be scanned."""
        return [doc for path, doc in self.reader.by_path.items() if path in self._read]

    def is_read(self, doc: int) -> bool:
        return self.reader.rows[doc].path in self._read

    @cached_property
    def current(self) -> list[int]:
        """The documents to follow. What a record or a replaced memory refers to may well be gone."""
        docs = (doc for path, doc in self.reader.by_path.items() if path in self._followed)
        current = list(filter(self.reader.snapshot.is_current, docs))
        records = self.reader.records.among(current)
        return [doc for doc in current if doc not in records]

    def alerts(self, rule: AlertRule) -> Iterator[tuple[int, Alert]]:
        alerts_of(self.reader).load(self.current)
        return ((doc, alert) for doc in self.current for alert in alerts_of(self.reader).of(doc) if alert.rule == rule)

    def is_dismissed(self, path: str, rule: str, subject: str, line: int, severity: Severity) -> bool:
        if (doc := self.reader.by_path.get(path)) is not None:
            return alerts_of(self.reader).is_dismissed(doc, rule, subject, line, severity)
        if path not in self._dismissals:
            settings = self.workspace.config.check_ignore
            self._dismissals[path] = [*in_comments(self.others.get(path, "")), *in_settings(path, settings)]
        return any(each.covers(rule, subject, line, severity) for each in self._dismissals[path])

    def alerts_outside(self, rule: AlertRule) -> Iterator[tuple[str, Alert]]:
        return ((path, alert) for path, alerts in self._outside.items() for alert in alerts if alert.rule == rule)

    @cached_property
    def _outside(self) -> dict[str, list[Alert]]:
        return alerts_of(self.reader).of_texts(self.others) if self.others else {}
