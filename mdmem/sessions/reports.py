"""What a sync or an import answers with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.model.memory import Memory


class Saved(NamedTuple):
    """A file that was written. It leaves out the body, since one sync can write gigabytes."""

    id: str
    path: str
    title: str
    type: str
    source: str
    session: str
    private: bool

    @classmethod
    def of(cls, memory: Memory) -> "Saved":
        return cls(*(getattr(memory, name) for name in cls._fields))


@dataclass(frozen=True)
class SyncReport:
    """`added`, `updated` and `unchanged` count sessions; `skipped` counts transcripts, by reason."""

    added: int
    updated: int
    unchanged: int
    skipped: Mapping[str, int]
    extracts: tuple[Saved, ...]
    redacted: tuple[str, ...]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "skipped": dict(self.skipped),
            "extracts": [extract._asdict() for extract in self.extracts],
            "redacted": list(self.redacted),
            "warnings": list(self.warnings),
        }


@dataclass(frozen=True)
class ImportReport:
    """`memories` are the files written or, in a dry run, to be written. `skipped` counts records, by reason."""

    kind: str
    path: str
    dry_run: bool
    memories: tuple[Saved, ...]
    skipped: Mapping[str, int]
    redacted: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def imported(self) -> int:
        return len(self.memories)

    @property
    def private(self) -> int:
        return sum(memory.private for memory in self.memories)

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "imported": self.imported,
            "private": self.private,
            "memories": [memory._asdict() for memory in self.memories],
            "skipped": dict(self.skipped),
            "redacted": list(self.redacted),
            "warnings": list(self.warnings),
        }
