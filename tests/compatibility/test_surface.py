"""The names that the last release documented still exist. Each line of `surface.txt` is `KIND OWNER: NAME...`."""

from pathlib import Path

import click

import mdmem
from mdmem.agents.server.app import TOOLS
from mdmem.agents.server.arguments import input_schema
from tests.compatibility.stores import lay_out
from tests.reference import contexts

JSON_COMMANDS = (
    ["search", "tokens", "--explain"],
    ["search", "--type", "commit", "--file", "src/auth.py", ""],
    ["deep", "tokens", "--history"],
    ["show", "tokens15mins"],
    ["why", "src/auth.py#TokenService"],
    ["log", "tokens15mins"],
    ["check"],
    ["review", "main"],
    ["triage"],
    ["doctor", "codex"],
)


def missing(kind, present):
    """The recorded names of this kind that are not in `present`, which maps each owner to its names."""
    lines = (line.partition(":") for line in (Path(__file__).parent / "surface.txt").read_text().splitlines())
    recorded = {owner.removeprefix(f"{kind} "): names.split() for owner, _, names in lines if owner.startswith(kind)}
    assert recorded
    return [f"{owner} {name}" for owner, names in recorded.items() for name in names if name not in present[owner]] + [
        owner for owner in recorded if owner not in present
    ]


def key_paths(value):
    for item in value if isinstance(value, list) else ():
        yield from key_paths(item)
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield key
        yield from (f"{key}.{path}" for path in key_paths(inner))


def typed_names(command):
    for parameter in command.params:
        choices = getattr(parameter.type, "choices", ())
        if isinstance(parameter, click.Option):
            yield from (*parameter.opts, *parameter.secondary_opts)
            yield from (f"{name}={choice}" for name in parameter.opts for choice in choices)
        else:
            yield from choices


def test_the_api_keeps_its_names():
    classes = {name: getattr(mdmem, name) for name in mdmem.__all__}
    members = {name: {*dir(kind), *getattr(kind, "__annotations__", ())} for name, kind in classes.items()}
    assert missing("api", {"mdmem": mdmem.__all__, **members}) == []


def test_the_commands_keep_their_options():
    assert missing("cli", {each.command_path: set(typed_names(each.command)) for each in contexts()}) == []


def test_the_tools_keep_their_arguments():
    assert missing("mcp", {tool.name: input_schema(tool.parameters)["properties"] for tool in TOOLS}) == []


def test_the_json_keeps_its_keys(repo):
    lay_out(repo)
    repo.git("switch", "-qc", "change")
    repo.write("src/auth.py", repo.read("src/auth.py").replace("15", "30"))
    repo.store.add("Tokens are signed", "With one key.", files=["src/auth.py#TokenService"])
    printed = {}
    for arguments in JSON_COMMANDS:
        printed.setdefault(arguments[0], set()).update(key_paths(repo.json(*arguments, status=None)))
    assert missing("json", printed) == []
