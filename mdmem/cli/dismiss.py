import click

from mdmem.cli.completion import complete_id
from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.terminal import one_line


@click.command(
    "dismiss",
    context_settings={"ignore_unknown_options": True},
    epilog="""\b
Examples:
  mdmem dismiss docs/api.md:88
  mdmem dismiss k7m2q9 dead-mention load_cart
  mdmem dismiss docs/examples.md secret""",
)
@click.argument("reference", metavar="ID", shell_complete=complete_id)
@click.argument("rule", default="")
@click.argument("subject", default="")
@json_option
def command(reference: str, rule: str, subject: str, as_json: bool) -> None:
    """Silence a finding of `check` for good.

    Name it by its PATH:LINE, as `check` prints that. Or give a memory or a file as ID, with the RULE and the SUBJECT
    from `check --json`. A RULE without a SUBJECT is silenced for the whole file. For a file outside the store, the
    dismissal goes into .mdmem.toml.
    """
    dismissed = open_store().dismiss(reference, rule, subject)
    warn(dismissed.warnings)
    if as_json:
        emit_json(dismissed.to_dict())
    else:
        emit(one_line(f'Dismissed: "{dismissed.entry}" is now in {dismissed.path}'))
