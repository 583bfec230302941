import os
import sys
from glob import glob

import click

from mdmem.cli.output import directory, emit, emit_json, json_option, open_store, paint, severity_option, warn
from mdmem.render.check import check_annotations, check_sarif, check_summary, check_text, rules_text


@click.command(
    "check",
    epilog="""\b
Examples:
  mdmem check --strict
  mdmem check AGENTS.md docs/
  mdmem check --fix""",
)
@click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
@click.option("--fix", is_flag=True, help="Rewrite the paths of code that moved: in the store, or in each PATH.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--matches", is_flag=True, help="List the old matches of each rule, and do not only count them.")
@severity_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["terminal", "github", "sarif", "json"]),
    default="terminal",
    help="github prints annotations; sarif is for code scanning.",
)
@json_option
def command(
    paths: tuple[str, ...], fix: bool, strict: bool, matches: bool, severity: str, form: str, as_json: bool
) -> None:
    """Check the shared memories, for pre-commit and CI.

    Errors: broken frontmatter, conflict markers, secrets, duplicate ids, dangling, cyclic or forked reversals, and
    names that break on Windows. Warnings: dead mentions, changed values and lists, unknown names, broken links,
    stale ties, expired memories, possible conflicts and near-duplicates.

    With a PATH, check those markdown files or folders instead, against the code. That needs no store. What no rule can
    settle is counted, and `mdmem audit` lists it.
    """
    report = open_store(slow=True).check(_expanded(paths), fix=fix, strict=strict, severity=severity, matches=matches)
    warn(report.warnings)
    if as_json or form in ("json", "sarif"):
        emit_json(check_sarif(report) if form == "sarif" and not as_json else report.to_dict())
    else:
        if text := "\n".join(check_annotations(report)) if form == "github" else check_text(report, paint()):
            emit(text)
        if report.rules:
            emit(rules_text(report))
        click.echo(check_summary(report), file=sys.stderr)
    if not report.ok:
        raise click.exceptions.Exit(1)


def _expanded(paths: tuple[str, ...]) -> tuple[str, ...]:
    """The shells of Windows leave `docs/*.md` to the program."""
    if os.name != "nt":
        return paths
    wild = {path: glob(path, root_dir=directory(), recursive=True) for path in paths if "*" in path or "?" in path}
    return tuple(each for path in paths for each in wild.get(path) or [path])
