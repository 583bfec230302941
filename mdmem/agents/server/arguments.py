"""A tool's parameters: one declaration gives both the schema and the reading of what a client sends.

The schemas keep to what every client accepts: a flat object, one plain type a property, no unions, no references.
"""

import contextlib
import difflib
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import MAX_MEMORY_BYTES

MOST_ITEMS = 200
_EXPECTED = {
    "string": "a string",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": 'a list of strings, such as ["a", "b"]',
}


class Parameter(NamedTuple):
    name: str
    kind: Literal["string", "integer", "number", "boolean", "array"] = "string"
    description: str = ""
    choices: tuple[str, ...] = ()
    required: bool = False
    minimum: int = 0
    longest: int = MAX_MEMORY_BYTES
    """In characters, for a string and for all the items of a list together."""
    splits: bool = True
    """Whether a string that is given for a list is split at its commas."""

    def schema(self) -> dict[str, Any]:
        schema = {
            "type": self.kind,
            "items": {"type": "string"} if self.kind == "array" else None,
            "enum": list(self.choices),
            "description": self.description,
        }
        return {key: value for key, value in schema.items() if value}


def input_schema(parameters: Sequence[Parameter]) -> dict[str, Any]:
    required = [parameter.name for parameter in parameters if parameter.required]
    properties = {parameter.name: parameter.schema() for parameter in parameters}
    return {"type": "object", "properties": properties, **({"required": required} if required else {})}


def read_arguments(parameters: Sequence[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments in their declared types. Every problem is named at once, so one retry can fix them all."""
    declared = {parameter.name: parameter for parameter in parameters}
    arguments: dict[str, Any] = {}
    problems = [_unknown(name, declared) for name in given if name not in declared]
    if problems:
        problems.append(f"The arguments are: {', '.join(declared)}.")
    for name, parameter in declared.items():
        value = given.get(name)
        # Some clients fill the arguments that they do not use with null or an empty string.
        if value is None or (value == "" and (parameter.kind != "string" or parameter.choices)):
            if parameter.required:
                problems.append(f"`{name}` is required.")
            continue
        try:
            arguments[name] = _convert(parameter, value)
        except (ValueError, OverflowError, RecursionError):
            problems.append(f"`{name}` must be {_expectation(parameter)}, not {json.dumps(value)[:80]}.")
        else:
            problems += _past_a_limit(parameter, arguments[name])
    if problems:
        raise InvalidInputError(" ".join(problems))
    return arguments


def suggestion(name: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(name.casefold()[:80], known, n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _unknown(name: str, declared: Mapping[str, Parameter]) -> str:
    return f"Unknown argument `{name[:80]}`.{suggestion(name, list(declared))}"


def _past_a_limit(parameter: Parameter, value: object) -> list[str]:
    items = value if isinstance(value, list) else [str(value)]
    if len(items) > MOST_ITEMS:
        return [f"`{parameter.name}` has {len(items):,} items. Give at most {MOST_ITEMS}."]
    if (length := sum(map(len, items))) > parameter.longest:
        return [f"`{parameter.name}` has {length:,} characters. Give at most {parameter.longest:,}."]
    return []


def _expectation(parameter: Parameter) -> str:
    if parameter.choices:
        return f"one of {', '.join(parameter.choices)}"
    bound = f" of at least {parameter.minimum}" if parameter.kind in ("integer", "number") else ""
    return _EXPECTED[parameter.kind] + bound


def _convert(parameter: Parameter, value: object) -> object:
    match parameter.kind:
        case "array":
            return _to_list(value) if parameter.splits else _to_whole_items(value)
        case "boolean":
            spelling = str(value).strip().casefold()
            if spelling in ("true", "false", "1", "0"):
                return spelling in ("true", "1")
        case "integer" | "number":
            number = float(_to_text(value))
            if math.isfinite(number) and number >= parameter.minimum:
                if parameter.kind == "number":
                    return number
                if number.is_integer():
                    return int(number)
        case "string":
            if not parameter.choices:
                return _to_text(value)
            if (choice := _to_text(value).strip().casefold()) in parameter.choices:
                return choice
    raise ValueError(value)


def _to_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(value)
    return str(value)


def _to_list(value: object) -> list[str]:
    if isinstance(value, str):
        value = _decode_list(value.strip())
    items = [_to_text(item).strip() for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if item]


def _to_whole_items(value: object) -> list[str]:
    """A pattern may hold commas and brackets, and the spaces at its ends may matter."""
    if isinstance(value, str) and value.startswith(('["', "[]")):
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    return list(filter(None, map(_to_text, value if isinstance(value, list) else [value])))


def _decode_list(text: str) -> object:
    if text.startswith(("[", '"')):
        with contextlib.suppress(ValueError):
            return json.loads(text)
        # `[id]/page.tsx` is a path; `['a', 'b']` and `["a", "b"` are lists gone wrong.
        if text.endswith("]") or '"' in text or "'" in text:
            raise ValueError(text)
    # The commas of a glob such as `*.{js,ts}` separate nothing.
    return [text] if "{" in text else text.split(",")
