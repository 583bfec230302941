import os

import click

from mdmem.cli.output import emit, emit_json, json_option, note, open_store, paint, severity_option, warn
from mdmem.render.pull_request import review_annotations, review_markdown
from mdmem.render.review import review_text, strict_failure


@click.command(
    "review",
    epilog="""\b
Examples:
  mdmem review
  mdmem review origin/release --format markdown > comment.md
  mdmem review --format github --strict --severity high""",
)
@click.argument("base", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["terminal", "markdown", "github", "json"]),
    default="terminal",
    help="markdown is for a comment; github prints annotations and writes the job summary.",
)
@click.option("--strict", is_flag=True, help="Fail if the change raises an alert, or cannot be checked.")
@severity_option
@json_option
def command(base: str | None, form: str, strict: bool, severity: str, as_json: bool) -> None:
    """Tell a reviewer what a change means for the memories.

    Compares the work tree with its merge base with BASE, which is the default branch unless given.
    """
    # The other formats are made to be posted, and a private rule must not be.
    review = open_store().review(base, severity=severity, private=as_json or form in ("terminal", "json"))
    warn(review.warnings)
    if as_json or form == "json":
        emit_json(review.to_dict())
    elif form == "github":
        for annotation in review_annotations(review, strict=strict):
            emit(annotation)
        _write_job_summary(review_markdown(review))
    else:
        emit(review_markdown(review) if form == "markdown" else review_text(review, paint()))
    if strict and not review.ok:
        note("error", strict_failure(review))
        raise click.exceptions.Exit(1)


def _write_job_summary(markdown: str) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8", errors="replace") as summary:
            summary.write(f"\n{markdown}\n")
    else:
        warn(["GITHUB_STEP_SUMMARY is not set, so no job summary was written."])
