"""The knowledge graph of the reference MCP memory server. An entity becomes a memory."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mdmem.files.header import canonical_key
from mdmem.files.parse import KEYS
from mdmem.importers.reading import Reading, bullets, paragraphs, read_text, section
from mdmem.model.drafts import Draft
from mdmem.model.errors import InvalidInputError
from mdmem.model.ids import derived_id
from mdmem.sessions.transcript import dig, list_at, modified, text_at
from mdmem.text.turns import clean_text

KIND = "mcp-memory"

_FILE_NAMES = ("memory.jsonl", "memory.json")
_INSTALLED = "_npx/*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json*"
_MOST_NAMED = 3
_ENTITY_KEYS = {"type", "name", "entityType", "observations"}
_RELATION_KEYS = {"type", "from", "to", "relationType"}
_PERSONAL = frozenset(
    "person people user contact employee preference personal "
    "colleague coworker teammate developer engineer friend".split()
)
_GROUPS_OF_PEOPLE = ("team", "staff", "family")
_DESCRIPTIONS = frozenset("profile info information detail details data fact facts record entity context".split())


def default_path(reading: Reading) -> Path:
    if named := os.environ.get("MEMORY_FILE_PATH"):
        return Path(named)
    caches = (Path.home() / ".npm", Path.home() / "AppData/Local/npm-cache")
    installed = [file for cache in caches for file in cache.glob(_INSTALLED)]
    if not installed:
        raise InvalidInputError("the memory server's file was not found. Give its path, or set MEMORY_FILE_PATH.")
    if not reading.all_projects:
        reading.warnings.append(
            "the server's default file serves every project, and its records name none. "
            "Remove the memories that are not about this one."
        )
    return max(installed, key=modified)


def read(path: Path, reading: Reading) -> Iterator[Draft]:
    if path.is_dir():
        path = next((path / name for name in _FILE_NAMES if (path / name).exists()), path / _FILE_NAMES[0])
    kinds: dict[str, str] = {}
    facts: defaultdict[str, dict[str, None]] = defaultdict(dict)
    extras: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    relations = []
    for record in _records(read_text(path), reading):
        name = _name(record, "name")
        if name and (record.get("type") == "entity" or record.keys() & {"entityType", "observations"}):
            kinds[name] = kinds.get(name) or text_at(record, "entityType")
            stated = list_at(record, "observations") or [dig(record, "observations")]
            facts[name] |= dict.fromkeys(str(fact) for fact in stated if fact not in (None, "", []))
            # Forks of the server add keys. One that mdmem uses too, such as `tags`, may mean something else there.
            for key in (key for key in record if key not in _ENTITY_KEYS and record[key] is not None):
                extras[name][f"original_{key}" if canonical_key(key) in KEYS else key] = record[key]
        elif _name(record, "from") and _name(record, "to"):
            relations.append((_name(record, "from"), text_at(record, "relationType"), _name(record, "to")))
            reading.gaps.update(f"relations whose key {key!r} was left out" for key in record.keys() - _RELATION_KEYS)
        else:
            reading.skipped["neither an entity nor a relation"] += 1
    if reading.skipped and not kinds:
        raise InvalidInputError(f"{path} holds no entities of the MCP memory server. Check the path.")
    personal = {name for name, kind in kinds.items() if name == "default_user" or _is_personal(kind)}
    related = defaultdict(list)
    for start, relation, end in dict.fromkeys(relations):
        # A relation to a person goes with the person, so that no shared memory names them.
        if owner := next((name for name in (end, start) if name in personal), start if start in kinds else end):
            related[owner].append(f"{start} {relation.replace('_', ' ')} {end}")
        if owner not in kinds:
            reading.skipped["a relation between unknown entities"] += 1
    for name, kind in kinds.items():
        yield Draft(
            id=derived_id(f"{KIND} {name}"),
            title=reading.title(name),
            body=paragraphs(bullets(facts[name]), section("Related", bullets(related[name]))),
            created=modified(path),
            tags=[kind] if kind else [],
            source=KIND,
            private=name in personal,
            extra=extras[name],
        )


def _name(record: Any, key: str) -> str:
    return " ".join(clean_text(text_at(record, key)).split())


def _is_personal(kind: str) -> bool:
    """The last word says what a thing is: `user_service` is a service, and `user_profile` describes a person."""
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", kind)]
    while len(words) > 1 and words[-1] in _DESCRIPTIONS:
        words.pop()
    if len(words) > 1 and words[-2] in _GROUPS_OF_PEOPLE and words[-1].removesuffix("s") == "member":
        return True
    return bool(words) and (
        words[-1] in _PERSONAL or words[-1].removesuffix("s") in _PERSONAL or words[0] == "personal"
    )


def _records(text: str, reading: Reading) -> Iterator[Any]:
    """One record a line, as the server writes; or formatted, or as an array or a whole graph, as people save them."""
    decoder = json.JSONDecoder()
    position = 0
    while start := re.compile(r"[^\s,\ufeff]").search(text, position):
        try:
            # The decoder's own error counts every line before it, which is slow in a large file of anything else.
            if start[0] not in "{[":
                raise ValueError
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            reading.skipped["not JSON"] += 1
            if reading.skipped["not JSON"] <= _MOST_NAMED:
                line = text.count("\n", 0, start.start()) + 1
                reading.warnings.append(f"line {line} is not JSON. If it holds a record, correct it and import again.")
            position = text.find("\n", start.start()) + 1 or len(text)
            continue
        is_graph = isinstance(dig(value, "entities"), list)
        yield from value["entities"] + list_at(value, "relations") if is_graph else list_at(value) or [value]
