"""Paths as arguments of git. Each is taken literally, but for one that starts with `GLOB`."""

from collections.abc import Iterable, Sequence

GLOB = ":(glob)"


def glob_pathspecs(globs: Iterable[str]) -> list[str]:
    """To git, a glob that matches a folder does not match what the folder holds."""
    return [f"{GLOB}{glob}{inside}" for glob in globs for inside in ("", "/**")]


def with_globs(arguments: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Return the arguments and the variables that make git read the paths after `--` as this module describes."""
    first = arguments.index("--") + 1 if "--" in arguments else len(arguments)
    if not any(path.startswith(GLOB) for path in arguments[first:]):
        return list(arguments), {}
    paths = (path if path.startswith(GLOB) else f":(literal){path}" for path in arguments[first:])
    return [*arguments[:first], *paths], {"GIT_LITERAL_PATHSPECS": "0"}
