"""What `add` and `edit` share: an option for each key, the body's sources, and the report of a write."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mdmem.cli.completion import complete_domain, complete_id, complete_tag, complete_type
from mdmem.cli.output import directory, emit, emit_json, json_option, note, warn
from mdmem.model.drafts import Written
from mdmem.model.errors import InvalidInputError, MdmemError
from mdmem.model.memory import CONFIDENCES, MAX_MEMORY_BYTES
from mdmem.render.upkeep import written_notices, written_text
from mdmem.text.encoding import decode

_OPTIONS = (
    click.option("-m", "--body", metavar="TEXT", help="The text; its first paragraph is the what."),
    click.option("--body-file", metavar="FILE", help="Read the text from FILE; - is standard input."),
    click.option("--why", metavar="TEXT", help="The Why section."),
    click.option("--impact", metavar="TEXT", help="The Impact section."),
    click.option("-t", "--type", metavar="TYPE", shell_complete=complete_type, help="decision, bugfix, pattern, ..."),
    click.option("--description", metavar="TEXT", help="A summary in one line."),
    click.option(
        "--tag", "tags", multiple=True, metavar="TAG", shell_complete=complete_tag, help="A concept. Repeats."
    ),
    click.option("--domain", metavar="A/B", shell_complete=complete_domain, help="A path of subjects."),
    click.option(
        "--file", "files", multiple=True, metavar="TIE", help="PATH, PATH#SYMBOL, PATH:12-18 or a glob. Repeats."
    ),
    click.option("--forbid", multiple=True, metavar="PATTERN", help="Code that its files must not gain. Repeats."),
    click.option("--forbid-text", multiple=True, metavar="REGEX", help="Text that its files must not gain. Repeats."),
    click.option("--except", "forbid_except", multiple=True, metavar="PATH", help="Where that is allowed. Repeats."),
    click.option(
        "--supersedes", multiple=True, metavar="ID", shell_complete=complete_id, help="What it replaces. Repeats."
    ),
    click.option("--project", metavar="NAME", help="Its project, if not the store's."),
    click.option("--source", metavar="TOOL", help="The tool that wrote it."),
    click.option("--session", metavar="ID", help="The agent session that it came from."),
    click.option(
        "--confidence",
        type=click.Choice((*CONFIDENCES, "")),
        metavar=f"[{'|'.join(CONFIDENCES)}]",
        help="Whether it has been checked.",
    ),
    click.option("--status", metavar="STATUS", help="archived hides it from searches."),
    click.option("--pinned/--no-pinned", default=None, help="Put it in every briefing."),
    click.option("--stale-after", metavar="DATE", help="The day from which it counts as stale."),
    click.option("--created", metavar="TIME", help="Its date or timestamp, if not now."),
    json_option,
)


def field_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given_values(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, with `--body-file` read into `body`."""
    values = {name: value for name, value in options.items() if value is not None and value != ()}
    if "body_file" in values:
        if "body" in values:
            raise click.UsageError("give the text with either --body or --body-file, not both.")
        values["body"] = _read_body(values.pop("body_file"))
    return values


def _read_body(name: str) -> str:
    try:
        with open(sys.stdin.fileno() if name == "-" else Path(directory(), name), "rb", closefd=name != "-") as file:
            raw = file.read(MAX_MEMORY_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"cannot read {name}: {error.strerror}. Check the path.") from error
    if len(raw) > MAX_MEMORY_BYTES:
        raise InvalidInputError(f"{name} is larger than 1 MiB. Split it into smaller memories.")
    return decode(raw).text


def save_from_editor(text: str, save: Callable[[str], Written]) -> Written:
    """Open `text` in the user's editor and save the result. If that fails, what they typed is kept in a file."""
    descriptor, name = tempfile.mkstemp(prefix="mdmem-", suffix=".md")
    with os.fdopen(descriptor, "wb") as file:
        file.write(text.encode())
    draft = Path(name)
    try:
        _run_editor(name)
        written = save(decode(draft.read_bytes()).text)
    except MdmemError as error:
        if draft.read_bytes() == text.encode():
            draft.unlink()
            raise
        raise InvalidInputError(f"{error} Your text is kept in {draft}.") from error
    draft.unlink()
    return written


def _run_editor(name: str) -> None:
    try:
        click.edit(filename=name)
    except click.ClickException as error:
        raise InvalidInputError(f"{error.message}. Check $VISUAL and $EDITOR, or give the text with -m.") from error


def report(verb: str, written: Written, as_json: bool) -> None:
    warn(written.warnings)
    if as_json:
        emit_json(written.to_dict())
    else:
        emit(written_text(verb, written))
    for notice in written_notices(written):
        note("note", notice)
