"""What to look for. Each filter is declared once, here: command-line options and tool schemas are made from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from typing import Any, Literal, NamedTuple

from mdmem.model.dates import PERIODS
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import CONFIDENCES

MAX_QUERY_CHARACTERS = 10_000
CURRENT_PROJECT = "."
PROMPT_TYPE = "prompt"
COMMIT_TYPE = "commit"
SESSION_TYPES = frozenset({"session", PROMPT_TYPE})


class Option(NamedTuple):
    """How a field of `Query` is offered to users, and by which commands."""

    kind: Literal["text", "texts", "flag", "count", "fraction"]
    help: str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    commands: tuple[str, ...] = ("search", "deep", "list")


def _option(default: Any, option: Option) -> Any:
    return field(default=default, metadata={"option": option})


_SEARCH, _DEEP = ("search",), ("deep",)


@dataclass(frozen=True)
class Query:
    """Words and filters. A field that holds several values also takes one string. Empty means not given."""

    text: str = ""
    type: Sequence[str] = _option((), Option("texts", "Only these types; commit searches the history.", "TYPE"))
    tag: Sequence[str] = _option((), Option("texts", "Only memories with all of these tags.", "TAG"))
    file: Sequence[str] = _option((), Option("texts", "Only memories tied to a path, file name or folder.", "PATH"))
    source: Sequence[str] = _option((), Option("texts", "Only memories written by these tools.", "TOOL"))
    domain: str = _option("", Option("text", "Only this domain and everything under it.", "A/B"))
    project: str = _option("", Option("text", "Only this project; '.' is the current one.", "NAME"))
    when: str = _option("", Option("text", f"Only this period: {', '.join(PERIODS)}.", "PERIOD"))
    since: str = _option("", Option("text", "From this date, timestamp or epoch number.", "TIME"))
    until: str = _option("", Option("text", "Up to and including this date, timestamp or epoch number.", "TIME"))
    stale: bool = _option(False, Option("flag", "Only memories that have an alert."))
    all: bool = _option(False, Option("flag", "Include archived memories."))
    limit: int = _option(10, Option("count", "How many results to give.", "N"))
    offset: int = _option(0, Option("count", "How many results to skip.", "N"))
    sort: str = _option(
        "relevance",
        Option(
            "text",
            "The order. score is that of search, for deep too.",
            choices=("relevance", "newest", "oldest", "score"),
        ),
    )
    repo: Sequence[str] = _option((), Option("texts", "Also search this repository's memories.", "PATH"))
    at: str = _option("", Option("text", "Answer as of this tag or commit.", "REV"))
    mode: str = _option(
        "",
        Option("text", "Match words, meaning or both.", choices=("keyword", "semantic", "hybrid"), commands=_SEARCH),
    )
    recent_first: bool = _option(
        False, Option("flag", "Try the last 7 days, then 30, then everything.", commands=("search", "deep"))
    )
    min_score: float = _option(0.0, Option("fraction", "Drop hits that score less (0 to 1).", "X", commands=_SEARCH))
    explain: bool = _option(False, Option("flag", "Say why each hit ranks where it does.", commands=_SEARCH))
    history: bool = _option(False, Option("flag", "Also deleted memories and earlier wordings.", commands=_DEEP))
    branches: bool = _option(False, Option("flag", "Also memories on unmerged branches.", commands=_DEEP))
    literal: bool = False
    """Read `text` as plain words, whatever operators it seems to hold."""
    author: Sequence[str] = _option((), Option("texts", "Only memories that these people added.", "NAME"))
    status: Sequence[str] = _option((), Option("texts", "Only these statuses, such as proposed or current.", "STATUS"))
    confidence: str = _option("", Option("text", "Only this confidence.", choices=CONFIDENCES))
    path: Sequence[str] = _option((), Option("texts", "Only memories kept under this folder or glob.", "PATH"))
    store: Sequence[str] = _option((), Option("texts", "Only these stores: local, personal, pulls or a link.", "NAME"))
    kind: str = _option("", Option("text", "Only guidance, or only records.", choices=("guidance", "record")))

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InvalidInputError(f"the query must be text, not {self.text!r}.")
        if len(self.text) > MAX_QUERY_CHARACTERS:
            raise InvalidInputError(
                f"the query has {len(self.text):,} characters; the limit is {MAX_QUERY_CHARACTERS:,}. Shorten it."
            )
        for name, option in OPTIONS.items():
            object.__setattr__(self, name, _checked(name, option, getattr(self, name)))

    @property
    def is_sorted_by_date(self) -> bool:
        return self.sort in ("newest", "oldest")

    @classmethod
    def of(cls, query: "str | Query", options: dict[str, Any]) -> "Query":
        """A query from text and keyword arguments. An argument that is None counts as not given."""
        base = vars(query) if isinstance(query, Query) else {"text": query}
        if unknown := options.keys() - {*OPTIONS, "literal"}:
            raise InvalidInputError(f"unknown option {min(unknown)!r}. Use: {', '.join(OPTIONS)}.")
        return cls(**base | {name: value for name, value in options.items() if value is not None})


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Query) if each.metadata}


def _checked(name: str, option: Option, value: Any) -> Any:
    match option.kind:
        case "texts":
            texts = map(str, value if isinstance(value, list | tuple | set | frozenset) else [value])
            return tuple(text for text in texts if text.strip())
        case "text":
            text = value.isoformat() if isinstance(value, date) else str(value).strip()
            if text and option.choices and text not in option.choices:
                raise InvalidInputError(f"unknown {name} {text!r}. Use one of: {', '.join(option.choices)}.")
            return text
        case "count" if not isinstance(value, int) or value < 0:
            raise InvalidInputError(f"{name} must be a whole number, 0 or more, not {value!r}.")
        case "fraction" if not isinstance(value, int | float) or not 0 <= value <= 1:
            raise InvalidInputError(f"{name} must be a number from 0 to 1, not {value!r}.")
    return value
