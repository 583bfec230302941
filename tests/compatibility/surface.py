"""The public surface, one fact to a line."""

import dataclasses
import inspect
import json
from pathlib import Path

import click

import mdmem
from mdmem.agents.server.app import TOOLS
from mdmem.agents.server.arguments import input_schema
from tests.reference import contexts

RECORD = Path(__file__).parent / "surface.txt"
_KEYED_BY_DATA = "extra types tags domains sources topics authors commit_authors files commit_files".split()


def api():
    for name in mdmem.__all__:
        yield f"api {name}"
        if inspect.isclass(kind := getattr(mdmem, name)):
            yield from (f"api {name} is {base.__name__}" for base in kind.__mro__[1:] if base.__name__ in mdmem.__all__)
            yield from () if issubclass(kind, Exception) else _members(kind)


def _members(kind):
    if dataclasses.is_dataclass(kind) or issubclass(kind, tuple):
        yield _signature(kind.__name__, kind)
    for name, member in inspect.getmembers(kind):
        if name[0] != "_" and not (issubclass(kind, tuple) and hasattr(tuple, name)):
            if inspect.isroutine(member):
                yield _signature(f"{kind.__name__}.{name}", member)
            elif isinstance(member, property):
                yield f"api {kind.__name__}.{name}"


def _signature(name, function):
    """A line for each parameter, so that adding one removes none."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    required = [each.name for each in parameters if each.default is each.empty and "VAR" not in each.kind.name]
    places = (
        each.kind.name.lower() if each.kind > each.POSITIONAL_OR_KEYWORD else at for at, each in enumerate(parameters)
    )
    lines = [f"api {name} takes {each.name} at {place}" for each, place in zip(parameters, places, strict=True)]
    return "\n".join([f"api {name} requires ({', '.join(required)})", *lines])


def command_line():
    for context in contexts():
        yield f"cli {context.command_path}"
        for parameter in context.command.params:
            names = (
                [*parameter.opts, *parameter.secondary_opts] if isinstance(parameter, click.Option) else ["ARGUMENT"]
            )
            yield from (f"cli {context.command_path} {name}" for name in names)
            for choice in filter(None, getattr(parameter.type, "choices", ())):
                yield f"cli {context.command_path} {names[-1]} {choice}"


def tools():
    for tool in TOOLS:
        schema = input_schema(tool.parameters)
        yield f"mcp {tool.name} requires ({', '.join(schema.get('required', ()))})"
        for name, rules in schema["properties"].items():
            yield f"mcp {tool.name} takes {name} as {rules['type']}"
            yield from (f"mcp {tool.name} takes {name} {choice}" for choice in rules.get("enum", ()))


def json_keys(repo, scratch):
    """`repo` holds the format 1 store. Each command gets something to report."""
    graph = scratch / "graph.jsonl"
    graph.write_text(json.dumps({"type": "entity", "name": "Queue", "entityType": "tool", "observations": ["Is SQS"]}))
    transcript = scratch / "session.jsonl"
    record = {
        "type": "user",
        "uuid": "u1",
        "sessionId": "s1",
        "cwd": str(repo.root),
        "timestamp": "2026-03-01T09:00:00Z",
    }
    transcript.write_text(json.dumps(record | {"message": {"role": "user", "content": "Why do tokens expire?"}}) + "\n")
    repo.git("switch", "-qc", "change")
    repo.write("src/auth.py", repo.read("src/auth.py").replace("15", "30"))
    for arguments in (
        ["init"],
        ["init", "--adopt"],
        ["add", "Tokens are signed", "-m", "With one key.", "--file", "src/auth.py#TokenService"],
        ["edit", "tokens15mins", "--add-tag", "expiry"],
        ["search", "tokens", "--explain"],
        ["deep", "tokens", "--history"],
        ["list"],
        ["show", "tokens15mins"],
        ["why", "src/auth.py#TokenService"],
        ["search", "--type", "commit", "--file", "src/auth.py", ""],
        ["timeline"],
        ["summary", "all time"],
        ["context"],
        ["log", "tokens15mins"],
        ["check"],
        ["review", "main"],
        ["triage"],
        ["dismiss", "tokens15mins", "expired"],
        ["confirm", "tokens15mins"],
        ["archive", "tokens15mins"],
        ["restore", "tokens15mins"],
        ["promote", "privatehabit"],
        ["rm", "privatehabit"],
        ["import", "mcp-memory", graph],
        ["sessions", "sync", transcript],
        ["sessions", "list"],
        ["export", scratch / "site"],
        ["setup", "cursor"],
        ["doctor", "codex"],
        ["index"],
        ["status"],
    ):
        name = " ".join(arguments[: 1 + (arguments[0] == "sessions")])
        yield from (f"json {name} {path}" for path in _paths(repo.json(*arguments, status=None)))


def _paths(value):
    for item in value if isinstance(value, list) else ():
        yield from _paths(item)
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield key
        if not (key in _KEYED_BY_DATA and isinstance(inner, dict)):
            yield from (f"{key}.{path}" for path in _paths(inner))


def surface(repo, scratch):
    return set("\n".join([*api(), *command_line(), *tools(), *json_keys(repo, scratch)]).split("\n"))


def recorded():
    return set(RECORD.read_text().splitlines())
