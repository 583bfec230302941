import sys

import click

from mdmem.cli.output import emit, emit_json, json_option, open_store, paint, warn
from mdmem.render.audit import audit_summary, claim_text
from mdmem.render.terminal import counted
from mdmem.store import DEFAULT_AUDIT_LIMIT


@click.command(
    "audit",
    epilog="""\b
Examples:
  mdmem audit AGENTS.md
  mdmem audit --since v1.4 --limit 50
  mdmem audit --confirm AGENTS.md:3f9c2a71d0""",
)
@click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
@click.option("--limit", "-n", type=click.IntRange(min=1), default=DEFAULT_AUDIT_LIMIT, help="The most claims to list.")
@click.option("--since", metavar="REV", help="Keep the claims whose code has changed since this revision.")
@click.option("--confirm", "ids", metavar="ID", multiple=True, help="Record that this claim is true. Repeatable.")
@json_option
def command(paths: tuple[str, ...], limit: int, since: str | None, ids: tuple[str, ...], as_json: bool) -> None:
    """List the claims that only a reader can judge.

    The likeliest to be wrong come first, each with its reasons and the lines of code that bear on it. Correct those
    that are wrong, and confirm the others: a confirmed claim stays away until its words or its evidence change.

    Without a PATH, all the shared notes are read. No model is called.
    """
    store = open_store(slow=True)
    if ids:
        written = store.confirm_claims(ids)
        return (
            emit_json({"confirmed": ids, "files": written})
            if as_json
            else emit(f"Confirmed {counted(len(written), 'claim')}.")
        )
    audit = store.audit(paths, limit=limit, since=since)
    warn(audit.warnings)
    if as_json:
        return emit_json(audit.to_dict())
    if audit.claims:
        emit("\n\n".join(claim_text(each, paint()) for each in audit.claims))
    advice = " Correct each one that is wrong, and run `mdmem audit --confirm ID` for the others." * bool(audit.total)
    return click.echo(audit_summary(audit) + advice, file=sys.stderr)
