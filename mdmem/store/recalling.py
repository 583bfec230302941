from collections.abc import Sequence
from typing import TYPE_CHECKING

from mdmem.model.results import Results
from mdmem.store.base import StoreBase

if TYPE_CHECKING:
    from mdmem.recall.briefing import Briefing
    from mdmem.recall.summary import Summary
    from mdmem.recall.timeline import Timeline

DEFAULT_BUDGET = 1500


class Recalling(StoreBase):
    def context(self, *, budget: int = DEFAULT_BUDGET, file: str | Sequence[str] = (), domain: str = "") -> "Briefing":
        """A briefing for a cold start, in at most `budget` tokens. `file` stands in for what this branch changes."""
        from mdmem.recall.briefing import brief

        return brief(self._workspace(), budget, _paths(file), domain)

    def timeline(
        self,
        anchor: str = "",
        *,
        before: int | None = None,
        after: int | None = None,
        query: str = "",
        pick: bool = False,
        file: str = "",
        all: bool = False,
    ) -> "Timeline":
        """Events around a memory, a session, a commit, a time or the best match of `query`; else the latest."""
        from mdmem.recall.timeline import Request, timeline

        return timeline(self._workspace(), Request(anchor, before, after, query, pick, str(file), all))

    def summary(self, period: str = "this week") -> "Summary":
        """Counts of what was recorded and committed in a period, which is named as for the `when` filter."""
        from mdmem.recall.summary import summarise

        return summarise(self._workspace(), period)

    def recall_files(self, file: str | Sequence[str]) -> Results:
        """The few memories that still hold and that someone opening these files should know."""
        from mdmem.recall.reminders import for_files

        return for_files(self._workspace(), _paths(file))

    def recall_prompt(self, prompt: str) -> Results:
        """At most three memories that still hold and that match a prompt strongly."""
        from mdmem.recall.reminders import for_prompt

        return for_prompt(self._workspace(), prompt)


def _paths(given: str | Sequence[str]) -> list[str]:
    return [str(path) for path in (given if isinstance(given, list | tuple) else [given]) if path]
