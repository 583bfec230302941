"""Messages that carry their remedy as data, so that each front end can word it in its own terms."""

from collections.abc import Callable
from typing import NamedTuple, Self


class Argument(NamedTuple):
    """An option, by its name in Python. Without a value it is a flag, or the option as such."""

    name: str
    value: str | None = None

    def __str__(self) -> str:
        option = "--" + self.name.replace("_", "-")
        return option if self.value is None else f"{option} {_quoted(self.value)}"


class Command(NamedTuple):
    """Something for the user to run. `target` is the memory or the text that it acts on."""

    name: str
    target: str = ""
    arguments: tuple[Argument, ...] = ()

    def __str__(self) -> str:
        return f"`{self.shell_line()}`"

    def shell_line(self) -> str:
        return " ".join(["mdmem", self.name, *filter(None, [self.target]), *map(str, self.arguments)])


Remedy = Argument | Command


class Message(str):
    """An error, a warning or a hint. As a string it has the command line's words, which the API and JSON also give."""

    parts: tuple[str | Remedy, ...]

    def __new__(cls, *parts: str | Remedy) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(inner for part in parts for inner in (part.parts if isinstance(part, cls) else [part]))
        return message


def worded(message: str, word: Callable[[Remedy], str]) -> str:
    """`message`, with each of its remedies as `word` puts it."""
    parts = message.parts if isinstance(message, Message) else (message,)
    return "".join(part if isinstance(part, str) else word(part) for part in parts)


def joined(separator: str, parts: list[str] | list[Argument] | list[Command]) -> Message:
    return Message(*[each for part in parts for each in (separator, part)][1:])


def _quoted(value: str) -> str:
    import shlex

    return shlex.quote(value)
