"""What a package's manifest declares: its name, its programs, and the versions of itself and of what it needs."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mdmem.code.code_file import CodeFile

OWN = ""
"""The name under which a manifest's own version is listed."""

_VERSION = re.compile(r"\d+(?:\.\d+)*")
_REQUIREMENT = re.compile(r"\s*([A-Za-z][\w.-]*)(?:\[[^\]]*\])?([^;#]*)")
_Pairs = Iterator[tuple[str, Any]]


class Manifest(NamedTuple):
    name: str
    programs: tuple[str, ...]
    versions: dict[str, tuple[str, ...]]
    """For each package or runtime, in lower case, the lowest version of each requirement. It may have none."""


def is_manifest(path: str) -> bool:
    return _reader_of(path) is not None


def read_manifest(source: CodeFile) -> Manifest | None:
    """Return None if the file does not parse."""
    read, name, programs, versions = _reader_of(source.path), "", [], dict[str, tuple[str, ...]]()
    try:
        for key, value in read(source.utf8.decode()) if read else ():
            if key == ":name":
                name = str(value).lower()
            elif key == ":program":
                programs.append(str(value))
            else:
                lowest = _VERSION.search(re.sub(r"(?:<=?|!=) *[\d.]+|^\w+:.*|^.*/.*", "", str(value)))
                versions[key.lower()] = (*versions.get(key.lower(), ()), *([lowest[0]] if lowest else []))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None
    return Manifest(name, tuple(programs), versions)


def _package_json(text: str) -> _Pairs:
    data = json.loads(text)
    yield from ((":name", data.get("name", "")), (OWN, data.get("version", "")))
    programs = data.get("bin", {})
    yield from ((":program", each) for each in (programs if isinstance(programs, dict) else [data.get("name")]))
    for key, table in data.items():
        if key.lower().endswith("dependencies") or key in ("engines", "require", "require-dev"):
            yield from table.items() if isinstance(table, dict) else ()
    if manager := data.get("packageManager"):
        yield manager.partition("@")[::2]


def _cargo(text: str) -> _Pairs:
    data = tomllib.loads(text)
    for table in (data, data.get("workspace", {}), *data.get("target", {}).values()):
        package = table.get("package", {})
        named = ((":name", "name"), (OWN, "version"), ("rust", "rust-version"))
        yield from ((name, package[key]) for name, key in named if isinstance(package.get(key), str))
        for key in table:
            yield from _dependency_table(table[key]) if key.endswith("dependencies") else ()
    yield from ((":program", each.get("name", "")) for each in data.get("bin", []))


def _pyproject(text: str) -> _Pairs:
    data = tomllib.loads(text)
    poetry = data.get("tool", {}).get("poetry", {})
    project = poetry | data.get("project", {})
    yield from ((":name", project.get("name", "")), (OWN, project.get("version", "")))
    yield from ((":program", each) for each in project.get("scripts", {}))
    if "requires-python" in project:
        yield "python", project["requires-python"]
    for table in (poetry, *poetry.get("group", {}).values()):
        yield from _dependency_table(table.get("dependencies", {}))
    groups = (
        data.get("project", {}).get("dependencies", []),
        *project.get("optional-dependencies", {}).values(),
        *data.get("dependency-groups", {}).values(),
    )
    yield from _requirements("\n".join(each for group in groups for each in group if isinstance(each, str)))


def _dependency_table(table: dict[str, Any]) -> _Pairs:
    return ((name, each.get("version", "") if isinstance(each, dict) else each) for name, each in table.items())


def _requirements(text: str) -> _Pairs:
    return ((found[1], found[2]) for line in text.split("\n") if (found := _REQUIREMENT.match(line)))


def _go_mod(text: str) -> _Pairs:
    yield from ((":name", each) for each in re.findall(r"(?m)^module (\S+)", text))
    yield from re.findall(r"(?m)^(go) (\S+)", text)
    for module, version in re.findall(r"(?m)^(?:require |\t)([\w.-]+/\S+) (v\S+)", text):
        yield re.sub(r"/v\d+$", "", module), version


def _gemspec(text: str) -> _Pairs:
    yield from ((":name", each) for each in re.findall(r"""\.name\s*=\s*["']([\w-]+)""", text))
    yield from (("ruby", each) for each in re.findall(r"required_ruby_version\s*=(.*)", text))
    yield from re.findall(r"""(?m)^[ \t]*(?:\w+\.add_\w*dependency|gem)[ (]+["']([\w-]+)["'](.*)""", text)


def _msbuild(text: str) -> _Pairs:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
    yield from re.findall(r'<Package(?:Reference|Version) Include="([\w.-]+)"(?: Version="([^"]*)")?', text)


def _pinned(runtime: str) -> Callable[[str], _Pairs]:
    return lambda text: iter([(runtime, text.strip())])


_READERS: dict[str, Callable[[str], _Pairs]] = {
    r"package\.json|composer\.json": _package_json,
    r"Cargo\.toml": _cargo,
    r"pyproject\.toml": _pyproject,
    r"requirements[\w.-]*\.txt": _requirements,
    r"go\.mod": _go_mod,
    r".+\.gemspec|Gemfile": _gemspec,
    r".+\.csproj|Directory\.\w+\.props": _msbuild,
    r"\.nvmrc|\.node-version": _pinned("node"),
    r"\.python-version": _pinned("python"),
    r"\.ruby-version": _pinned("ruby"),
}
_FILE_NAMES = re.compile("|".join(f"({each})" for each in _READERS))


def _reader_of(path: str) -> Callable[[str], _Pairs] | None:
    found = _FILE_NAMES.fullmatch(posixpath.basename(path))
    return list(_READERS.values())[found.lastindex - 1] if found and found.lastindex else None
