import sys

import click

from mdmem.cli.output import emit, emit_json, json_option, note, open_store, warn
from mdmem.render.links import link_error_text, link_source, link_state_text, links_text
from mdmem.render.terminal import one_line


@click.command(
    "link",
    epilog="""\b
Examples:
  mdmem link git@example.com:org/memory.git --name org
  mdmem link
  mdmem link --update
  mdmem link --remove org""",
)
@click.argument("target", metavar="[URL | NAME]", default="")
@click.option("--name", default="", metavar="NAME", help="What to call the store. By default, its repository's name.")
@click.option("--path", default="", metavar="FOLDER", help="Its memories' folder, if not that repository's store.")
@click.option("--update", is_flag=True, help="Fetch every linked store, or the one that is named.")
@click.option("--remove", is_flag=True, help="Take the named store out of the settings, and delete its copy.")
@json_option
def command(target: str, name: str, path: str, update: bool, remove: bool, as_json: bool) -> None:
    """Link another repository's memories, or list the links.

    They then answer here, offline and read-only. The link is recorded in .mdmem.toml; each clone fetches its own copy
    with --update, through your own git and credentials.
    """
    if (update and remove) or (path and (update or remove)) or (target and name and (update or remove)):
        raise click.UsageError("Give a URL to link, or else --update or --remove with at most one name.")
    if remove and not (target or name):
        raise click.UsageError("Name the link to remove. `mdmem link` lists them.")
    if (name or path) and not (target or update or remove):
        raise click.UsageError("Give the URL of the repository to link.")
    store = open_store(slow=True)
    if update:
        report = store.update_links(*filter(None, [target or name]), announce=_announce)
        text = links_text(report)
    elif remove:
        report = store.unlink(target or name)
        text = one_line(f"Removed the link {report.links[0].name} to {link_source(report.links[0])}.")
    elif target:
        report = store.link(target, name=name, path=path)
        link = report.links[0]
        text = one_line(f"Linked {link.name} to {link_source(link)}: {link_state_text(link)}.")
        text += "\nCommit .mdmem.toml to share the link. Each teammate then runs `mdmem link --update`."
    else:
        report = store.links()
        text = links_text(report)
    warn(report.warnings)
    for failed in (each for each in report.links if each.error):
        note("error", link_error_text(failed))
    if as_json:
        emit_json(report.to_dict())
    else:
        emit(text)
    sys.exit(0 if report.ok else 1)


def _announce(name: str, address: str) -> None:
    note("note", f"fetching {name} from {address}")
