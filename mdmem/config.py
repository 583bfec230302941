"""Settings: the repository's `.mdmem.toml` over the user's own file.

The repository's file comes from whoever wrote the clone, so it may not name a host, a key or a model to fetch.
"""

import math
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.model.dates import WEEKDAYS
from mdmem.model.errors import ConfigError
from mdmem.model.stores import RESERVED_NAMES, StoreLink, is_link_name
from mdmem.text.encoding import decode, with_line_feeds

CONFIG_NAME = ".mdmem.toml"
FORMAT = 1
MAX_CONFIG_BYTES = 64 * 1024
_USER_ONLY = ("semantic.model", "semantic.endpoint", "semantic.api_key")
_REPOSITORY_ONLY = (
    "project",
    "store.path",
    "store.include",
    "store.exclude",
    "check.ignore",
    "store.records",
    "store.guidance",
    "links",
)


class Config(NamedTuple):
    """Each field is a key of the file, with an underscore for the dot after its table."""

    format: int = FORMAT
    project: str = ""
    week_start: str = "sunday"
    default_branch: str = ""
    types: tuple[str, ...] = ()
    store_path: str = "memories"
    store_include: tuple[str, ...] = ()
    check_ignore: tuple[str, ...] = ()
    redact_patterns: tuple[str, ...] = ()
    deep_filename: float = 20.0
    deep_description: float = 15.0
    deep_body: float = 3.0
    deep_recency: float = 5.0
    deep_recency_days: float = 7.0
    semantic_model: str = ""
    semantic_endpoint: str = ""
    semantic_api_key: str = ""
    semantic_threshold: float = 0.0
    store_exclude: tuple[str, ...] = ()
    store_records: tuple[str, ...] = ()
    store_guidance: tuple[str, ...] = ()
    links: tuple[StoreLink, ...] = ()


_TABLES = ("store", "check", "redact", "deep", "semantic")
KEYS = {name.replace("_", ".", 1) if name.startswith(_TABLES) else name: name for name in Config._fields}


def user_config_path() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or os.path.expanduser("~/.config")
    return Path(folder, "mdmem", "config.toml")


def load_config(path: Path) -> tuple[Config, list[str]]:
    """The settings in force for the repository file at `path`, and a warning for each key that was ignored."""
    values: dict[str, Any] = {}
    warnings = []
    for file, barred in ((user_config_path(), _REPOSITORY_ONLY), (path, _USER_ONLY)):
        for key, value in _entries(_read(file)):
            if key not in KEYS:
                warnings.append(f"{file}: unknown setting {key!r} is ignored. Known: {', '.join(KEYS)}.")
            elif key in barred:
                home = user_config_path() if barred is _USER_ONLY else CONFIG_NAME
                warnings.append(f"{file}: {key} is ignored here. It is read only from {home}.")
            else:
                value = _checked(file, key, value)
                # Lists add up, so that a clone cannot switch the user's own redaction off.
                values[KEYS[key]] = values.get(KEYS[key], ()) + value if isinstance(value, tuple) else value
    for key in _USER_ONLY:
        if value := os.environ.get(f"MDMEM_{KEYS[key].upper()}"):
            values[KEYS[key]] = value
    return Config(**values), warnings


def links_in(raw: bytes) -> tuple[StoreLink, ...]:
    """Return the links of an earlier version of the settings, or none if it cannot be read."""
    try:
        return _links(Path(CONFIG_NAME), tomllib.loads(with_line_feeds(decode(raw[:MAX_CONFIG_BYTES]).text))["links"])
    except (ValueError, RecursionError, KeyError, ConfigError):
        return ()


def _read(path: Path) -> dict[str, Any]:
    if not os.path.isfile(path):
        return {}
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_CONFIG_BYTES + 1)
        if len(raw) > MAX_CONFIG_BYTES:
            raise ConfigError(f"{path} is larger than 64 KiB. Shorten it.")
        table = tomllib.loads(with_line_feeds(decode(raw).text))
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}. Check its permissions.") from error
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path} is not valid TOML: {error}. Correct it, or remove it to use defaults.") from error
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise ConfigError(f"{path} has format {table['format']}, but this mdmem reads format {FORMAT}. Upgrade mdmem.")
    return table


def _entries(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and key != "links":
            yield from ((f"{key}.{inner}".lower(), setting) for inner, setting in value.items())
        else:
            yield key.lower(), value


def _checked(file: Path, key: str, value: Any) -> Any:
    default = Config._field_defaults[KEYS[key]]
    if key == "links":
        return _links(file, value)
    if key == "week_start":
        value = str(value).lower()
        valid, expected = value in WEEKDAYS, f"one of {', '.join(WEEKDAYS)}"
    elif isinstance(default, tuple):
        value = tuple(value) if isinstance(value, list) else (value,)
        valid, expected = all(isinstance(item, str) for item in value), "a list of quoted strings"
    elif isinstance(default, str):
        valid, expected = isinstance(value, str), "a quoted string"
    elif isinstance(default, int):
        valid, expected = type(value) is int and value > 0, "a whole number, 1 or more"
    elif key == "semantic.threshold":
        valid, expected = type(value) in (int, float) and 0 <= value <= 1, "a number from 0 to 1"
    else:
        valid, expected = type(value) in (int, float) and 0 <= value < math.inf, "a number, 0 or more"
    if not valid:
        raise ConfigError(f"{file}: {key} must be {expected}, not {value!r}.")
    return value


def _links(file: Path, table: Any) -> tuple[StoreLink, ...]:
    links = []
    for name, entry in table.items() if isinstance(table, dict) else [("NAME", None)]:
        url, path = (entry.get("url"), entry.get("path", "")) if isinstance(entry, dict) else (None, "")
        if not (isinstance(url, str) and isinstance(path, str)):
            raise ConfigError(f'{file}: each link is a table, as in [links.org], with url = "…". Correct {name!r}.')
        if not is_link_name(name):
            raise ConfigError(
                f"{file}: {name!r} cannot name a link. Use lower-case letters, digits, `-` and `_`, and none of: "
                f"{', '.join(RESERVED_NAMES)}."
            )
        links.append(StoreLink(name, url, path))
    return tuple(links)
