"""Checking and redacting what a writer gives, field by field, and turning it into frontmatter values."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Any

from mdmem.files.compose import Commented, Quoted
from mdmem.files.parse import Parsed, clean_domain, parse, split_tags
from mdmem.model.dates import local, read_moment
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import CONFIDENCES, TYPES, Memory, Tie, canonical_type
from mdmem.reader.filters import known_types, unknown_type
from mdmem.reader.reader import Reader
from mdmem.text.encoding import with_line_feeds
from mdmem.text.secrets import redact

LINE_KEYS = ("title", "description", "domain", "project", "source", "session", "status")


class Fields:
    """Collects `redacted` and `warnings` over one write. Opens the index only if a field needs it."""

    def __init__(self, reader: Reader, *, private: bool) -> None:
        self.reader, self.workspace, self.private = reader, reader.workspace, private
        self.redacted: list[str] = []
        self.warnings: list[str] = list(reader.workspace.warnings)
        self.already_superseded: dict[str, list[str]] = {}

    def value(self, key: str, given: Any) -> Any:
        """What to store under `key`. Empty if the key is to be left out."""
        if key == "title" and not self.line(given):
            raise InvalidInputError("the title is empty. Say in a few words what should be remembered.")
        if key in LINE_KEYS:
            return clean_domain(self.line(given)) if key == "domain" else self.line(given)
        match key:
            case "type":
                return self._type(given)
            case "confidence":
                return self._confidence(given)
            case "tags":
                return self.tags(given)
            case "pinned":
                return bool(given)
            case "created":
                return local(self._moment(key, given)).replace(microsecond=0) if given else ""
            case "stale_after":
                return self._moment(key, given).date() if given else ""
            case "supersedes":
                return self._supersedes(as_list(given))
            case "files":
                return tie_values(self.ties(given))
        return self._extra(given)

    def text(self, given: str) -> str:
        """Free text, without secrets, in a form that UTF-8 can hold."""
        clean = with_line_feeds(str(given)).replace("\0", "").encode("utf-8", "replace").decode()
        safe, kinds = redact(clean, self.workspace.config.redact_patterns)
        self.redacted += [kind for kind in dict.fromkeys(kinds) if kind not in self.redacted]
        return safe

    def line(self, given: str) -> str:
        return " ".join(self.text(given).split())

    def tags(self, given: str | Iterable[str]) -> list[str]:
        """A string may hold several, and some clients send a list as its JSON text."""
        tags: dict[str, str] = {}
        for item in map(str, as_list(given)):
            unwrapped = item.strip()[1:-1] if _is_list(item) else item
            for tag in split_tags(self.text(unwrapped).split(",")):
                tags.setdefault(tag.casefold(), tag)
        return list(tags.values())

    def ties(self, given: str | Sequence[str | Tie]) -> list[Tie]:
        ties = [item if isinstance(item, Tie) else self._tie(item) for item in as_list(given)]
        safe = [Tie(*(self.text(part) if isinstance(part, str) else part for part in tie)) for tie in ties]  # type: ignore[arg-type]
        return list(dict.fromkeys(safe))

    def checked(self, path: str, content: bytes) -> Parsed:
        """How the file will read. Refuses one that the next search would have to skip or warn of."""
        parsed = parse(path, content, private=self.private)
        if parsed.memory is None or parsed.broken:
            problem = parsed.problems[0]
            raise InvalidInputError(f"not saved: line {problem.line}: {problem.message.removeprefix('skipped: ')}")
        return parsed

    def _tie(self, spec: str) -> Tie:
        from mdmem.ties.stamping import make_tie
        from mdmem.ties.states import tie_states

        tie = make_tie(self.reader.checkout, spec, self.workspace.cwd)
        if tie_states(self.reader.checkout, [tie])[0].state != "unchanged":
            self.warnings.append(f"{self.line(tie.path)} matches no file here, so the memory will show it as missing.")
        return tie

    def _type(self, given: str) -> str:
        name = canonical_type(given)
        is_declared = name in (*TYPES, *map(canonical_type, self.workspace.config.types))
        if name and not is_declared and name not in (known := known_types(self.reader)):
            raise InvalidInputError(f"{unknown_type(given, known)} Add others under `types` in .mdmem.toml.")
        return name

    def _confidence(self, given: str) -> str:
        word = given.strip().casefold()
        if word and word not in CONFIDENCES:
            raise InvalidInputError(f"unknown confidence {given!r}. Use one of: {', '.join(CONFIDENCES)}.")
        return "" if word == CONFIDENCES[0] else word

    def _moment(self, key: str, given: date | str) -> datetime:
        moment = read_moment(given.isoformat()) if isinstance(given, date) else read_moment(str(given), whole=True)
        if moment is None:
            raise InvalidInputError(f"{key} {given!r} is not a clear date. Write YYYY-MM-DD or 2026-03-01T09:30+01:00.")
        return moment

    def _supersedes(self, references: list[str]) -> list[Commented]:
        if not references:
            return []
        docs = dict.fromkeys(self.reader.resolve(reference) for reference in references)
        return [self._link_to(doc) for doc in docs]

    def _link_to(self, doc: int) -> Commented:
        reader = self.reader
        old = reader.memory(doc)
        if old.private and not self.private:
            raise InvalidInputError(f"{old.id} is private, so teammates could not follow the link. Remove it instead.")
        if later := [reader.rows[new].id for new in reader.lineage.current(doc)]:
            self.already_superseded[old.id] = later
        return Commented(old.id, self.line(old.title))

    def _extra(self, given: Any) -> Any:
        if isinstance(given, dict):
            return {self.line(key): self._extra(item) for key, item in given.items()}
        if isinstance(given, list | tuple):
            return [self._extra(item) for item in given]
        # A zero or False would count as empty and be left out. Every value is read back as text anyway.
        return self.text(given) if isinstance(given, str) else str(given).lower() if given == 0 else given

    def warn_of_forks(self, memory: Memory) -> None:
        for old, later in self.already_superseded.items():
            if others := [new for new in later if new != memory.id and new not in memory.supersedes]:
                self.warnings.append(f"{old} was already superseded by {', '.join(others)}. Supersede that too.")


def tie_values(ties: Iterable[Tie]) -> list[Any]:
    def value(tie: Tie) -> Any:
        keys = tie.to_dict() | ({"hash": Quoted(tie.hash)} if tie.hash else {})
        return keys if len(keys) > 1 or "#" in tie.path else tie.path

    return [value(tie) for tie in ties]


def as_list(given: Any) -> list[Any]:
    return [item for item in ([given] if isinstance(given, str | Tie) else given) if item]


def _is_list(tag: str) -> bool:
    return tag.strip().startswith("[") and tag.strip().endswith("]")
