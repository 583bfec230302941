"""What a memory forbids in the code."""

from typing import Any, NamedTuple

FORBID_KEY = "forbid"
_SHAPE = "is not text, or a mapping with `pattern` or `text` and perhaps `except`. Put quotes around the pattern"


class Forbidden(NamedTuple):
    """An entry of `forbid`: a structural pattern or, with `is_text`, a regular expression."""

    pattern: str
    is_text: bool = False
    exceptions: tuple[str, ...] = ()
    """The files, folders and globs in which it is allowed."""
    problem: str = ""
    """Why the entry cannot be read. `pattern` is then the entry as it was parsed."""

    @classmethod
    def read(cls, item: Any) -> "Forbidden":
        """Read one item of the frontmatter's list."""
        keys = item if isinstance(item, dict) else {"pattern": item}
        pattern, allowed = keys.get("text", keys.get("pattern")), keys.get("except") or []
        paths = allowed if isinstance(allowed, list) else [allowed]
        is_one_pattern = len(keys.keys() - {"except"}) == 1
        if not (is_one_pattern and isinstance(pattern, str) and all(isinstance(path, str) for path in paths)):
            return cls(str(item), problem=_SHAPE)
        # YAML ends a block of text with a line break. The spaces around a regular expression are a part of it.
        pattern = pattern.rstrip("\n") if "text" in keys else pattern.strip()
        return cls(pattern, "text" in keys, tuple(path.replace("\\", "/") for path in paths if path))

    @property
    def identity(self) -> tuple[str, bool]:
        """What is forbidden, wherever that is."""
        return self.pattern, self.is_text

    def to_dict(self) -> dict[str, Any]:
        """Return the entry as a mapping of the frontmatter."""
        exceptions = {"except": list(self.exceptions)} if self.exceptions else {}
        return {"text" if self.is_text else "pattern": self.pattern, **exceptions}


class Extent(NamedTuple):
    """Where in a file a pattern matches. Lines and columns count from 0, and columns in characters."""

    line: int
    column: int
    end_line: int
    end_column: int
