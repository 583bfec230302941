"""What `doctor` found."""

from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


class Checkup(NamedTuple):
    name: str
    status: Literal["ok", "warning", "failed"]
    message: str
    remedy: str = ""


class AgentHealth(NamedTuple):
    agent: str
    checks: list[Checkup]
    last_called: datetime | None = None

    def to_dict(self) -> dict[str, Any]:
        checks = [check._asdict() | {"remedy": check.remedy or None} for check in self.checks]
        return {"agent": self.agent, "checks": checks, "last_called": self.last_called and self.last_called.isoformat()}


@dataclass(frozen=True)
class Diagnosis:
    agents: list[AgentHealth]
    warnings: list[str]

    @property
    def failures(self) -> int:
        return sum(check.status == "failed" for health in self.agents for check in health.checks)

    @property
    def ok(self) -> bool:
        return bool(self.agents) and not self.failures

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "agents": [health.to_dict() for health in self.agents], "warnings": self.warnings}

    def text(self, paint: Paint = NO_COLOUR) -> str:
        lines = []
        for health in self.agents:
            lines.append(paint(health.agent, "bold"))
            for (name, status, message, remedy), later in zip_longest(health.checks, health.checks[1:]):
                lines.append(
                    f"  {paint(status, _COLOURS[status])}{' ' * (9 - len(status))}{name:<15}{one_line(message)}"
                )
                lines += [f"{'':26}{one_line(remedy)}"] if remedy and not (later and later.remedy == remedy) else []
            lines.append("")
        if not self.agents:
            return "No agent is set up here."
        return "\n".join(
            [*lines, f"{counted(self.failures, 'check')} failed." if self.failures else "No check failed."]
        )
