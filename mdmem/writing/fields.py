"""Checking and redacting what a writer gives, field by field, and turning it into frontmatter values."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Any

from mdmem.files.compose import Commented
from mdmem.files.lists import tie_value
from mdmem.files.parse import Parsed, clean_domain, parse
from mdmem.files.wikis import split_tags
from mdmem.model.dates import local, read_moment
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import CONFIDENCES, MAX_MEMORY_BYTES, TYPES, Memory, Tie, canonical_type
from mdmem.model.sections import NoteSection
from mdmem.model.stores import is_read_only
from mdmem.reader.filters import known_types, unknown_type
from mdmem.reader.reader import Reader
from mdmem.reader.superseded import SECTION_HASHES_KEY, section_hashes
from mdmem.text.encoding import with_line_feeds
from mdmem.text.secrets import NOT_A_SECRET, find_unsure, redact
from mdmem.text.secrets.tags import find_open_tags
from mdmem.ties.stamping import make_tie
from mdmem.ties.states import tie_states
from mdmem.writing.worktrees import other_worktree

LINE_KEYS = ("title", "description", "domain", "project", "source", "session", "status")
_OPEN_TAG_WARNING = "it has an unclosed <private>. Nothing was cut, and it cannot be promoted until the tag is closed."


class UnsureSecretError(InvalidInputError):
    """Text that would be shared has a `<private>` with no clear end, or a value that may be a secret."""


class Fields:
    """Collects `redacted` and `warnings` over one write. Opens the index only if a field needs it."""

    def __init__(self, reader: Reader, *, private: bool) -> None:
        self.reader, self.workspace, self.private = reader, reader.workspace, private
        self.redacted: list[str] = []
        self.warnings: list[str] = list(reader.workspace.warnings)
        self.already_superseded: dict[str, list[str]] = {}
        self.hashes_of_sections: dict[str, dict[str, str]] = {}
        """The frontmatter that goes with superseding sections, if any are."""

    def value(self, key: str, given: Any) -> Any:
        """What to store under `key`. Empty if the key is to be left out."""
        if key == "title" and not self.line(given, key):
            raise InvalidInputError("the title is empty. Say in a few words what should be remembered.")
        if key in LINE_KEYS:
            return clean_domain(self.line(given)) if key == "domain" else self.line(given, key)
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
                return list(map(tie_value, self.ties(given)))
        return self.extra(key, given)

    def text(self, given: str, *, was: str = "", place: str = "", first_line: int = 1) -> str:
        """Free text, without secrets. If it is an edit of `was`, what stood there already is left alone.

        An unclosed `<private>`, or a value that may be a secret, is refused if the text would be shared. `place` and
        `first_line` are for that message.
        """
        if len(str(given)) > MAX_MEMORY_BYTES:
            raise InvalidInputError("not saved: it is larger than 1 MiB. Split it into smaller memories.")
        clean = _storable(given)
        for tag in find_open_tags(clean, was)[:1]:
            line = first_line + clean.count("\n", 0, tag.start)
            where = f"line {line} of {place or 'the text'}"
            if not self.private:
                raise UnsureSecretError(
                    f"not saved: it is not clear how much the <private> in {where} should hide. "
                    "Put <private> and </private> around that text or, if the tag itself is meant, backticks around it."
                )
            if _OPEN_TAG_WARNING not in self.warnings and find_open_tags(clean):
                self.warnings.append(_OPEN_TAG_WARNING)
        safe = self.without_secrets(clean, was=was)
        for unsure in find_unsure(safe, was=was)[:1] if not self.private else ():
            # Counted in the text as it was given, where a secret that was cut may have taken several lines.
            line = first_line + clean.count("\n", 0, max(clean.find(safe[unsure.start : unsure.end]), 0))
            raise UnsureSecretError(
                f"not saved: line {line} of {place or 'the text'} may hold a secret ({unsure.kind}). Remove it, or "
                f"put <private> and </private> around it. If it is none, end that line with {NOT_A_SECRET}."
            )
        return safe

    def without_secrets(self, given: str, *, was: str = "") -> str:
        """As `text`, but for a piece of a memory whose tags are judged later."""
        safe, kinds = redact(_storable(given), self.workspace.config.redact_patterns, was=was)
        self.redacted += [kind for kind in kinds if kind not in self.redacted]
        return safe

    def line(self, given: str, key: str = "") -> str:
        return " ".join(self.text(given, place=f"the {key}" if key else "").split())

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
        safe = [Tie(*(self.without_secrets(part) if isinstance(part, str) else part for part in tie)) for tie in ties]  # type: ignore[arg-type]
        return list(dict.fromkeys(safe))

    def checked(self, path: str, content: bytes) -> Parsed:
        """How the file will read. Refuses one that the next search would have to skip or warn of."""
        parsed = parse(path, content, private=self.private)
        if parsed.memory is None or parsed.broken:
            problem = parsed.problems[0]
            raise InvalidInputError(f"not saved: line {problem.line}: {problem.message.removeprefix('skipped: ')}")
        return parsed

    def _tie(self, spec: str) -> Tie:
        if worktree := other_worktree(self.workspace, spec):
            raise InvalidInputError(
                f"not saved: {spec} lies in another worktree, {worktree}. Give the path within this checkout, or work "
                "on the memory in that one."
            )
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
        return [self._link_to(*place) for place in dict.fromkeys(map(self.reader.locate, references))]

    def _link_to(self, doc: int, section: NoteSection | None) -> Commented:
        reader = self.reader
        old = reader.memory(doc)
        if old.private and not self.private:
            kind = old.store or "private"
            raise InvalidInputError(f"{old.id} is {kind}, so teammates could not follow the link. Remove it instead.")
        if section and not section.title:
            raise InvalidInputError("lines cannot be superseded, since they move with every edit. Name a heading.")
        link = f"{old.id}#{section.anchor}" if section else old.id
        title = f"{old.title} > {section.title}" if section else old.title
        if section:
            self.hashes_of_sections.setdefault(SECTION_HASHES_KEY, {})[link] = section_hashes(old)[section]
        in_section = (new for each in reader.superseded.at(doc, section.line if section else 0) for new in each.current)
        if later := [reader.rows[new].id for new in (*reader.lineage.current(doc), *in_section)]:
            self.already_superseded[link] = later
        # Some who may read this repository may not read the linked one.
        if is_read_only(old.store):
            return Commented(link, f"in the linked store {old.store}")
        return Commented(link, title if self.private or reader.is_shared(old.path) else "")

    def extra(self, key: str, given: Any) -> Any:
        if isinstance(given, dict):
            return {self.line(name): self.extra(name, item) for name, item in given.items()}
        if isinstance(given, list | tuple):
            return [self.extra(key, item) for item in given]
        if isinstance(given, str):
            # Some secrets are known only by their key, as in `api_key: …`.
            label = f"{self.line(key)}: "
            return self.text(label + self.text(given), place=f"`{key}`").removeprefix(label)
        # A zero or False would count as empty and be left out. Every value is read back as text anyway.
        return str(given).lower() if given == 0 else given

    def warn_of_forks(self, memory: Memory) -> None:
        for old, later in self.already_superseded.items():
            if others := [new for new in later if new != memory.id and new not in memory.supersedes]:
                self.warnings.append(f"{old} was already superseded by {', '.join(others)}. Supersede that too.")


def as_list(given: Any) -> list[Any]:
    return [item for item in ([given] if isinstance(given, str | Tie) else given) if item]


def _storable(given: str) -> str:
    return with_line_feeds(str(given)).replace("\0", "").encode("utf-8", "replace").decode()


def _is_list(tag: str) -> bool:
    return tag.strip().startswith("[") and tag.strip().endswith("]")
