"""The outcome of a comparison, and the alert that it makes."""

from typing import Literal, NamedTuple

from mdmem.model.alerts import Alert, AlertRule
from mdmem.model.memory import Tie
from mdmem.ties.severity.claims import Claims

Level = Literal["cosmetic", "slight", "low", "high"]


class Verdict(NamedTuple):
    """`cosmetic` cannot alter behaviour. `slight` is an ordinary edit to a file that is tied as a whole."""

    level: Level
    rule: AlertRule = "stale-tie"
    subject: str = ""
    message: str = ""
    line: int = 1
    column: int = 1
    replacement: str = ""
    path: str = ""

    def alert(self, commit: str | None = None) -> Alert | None:
        if self.level != "low" and self.level != "high":
            return None
        place = (self.line, self.column)
        return Alert(self.rule, self.level, *place, self.subject, self.message, commit, self.replacement, self.path)


def about_tie(claims: Claims, tie: Tie, level: Level, happened: str) -> Verdict:
    """A verdict that doubts the tie, and no one sentence."""
    place = claims.position_of_tie(tie)
    return Verdict(level, "stale-tie", tie.label, f"{tie.label} {happened}", *place, path=tie.path)
