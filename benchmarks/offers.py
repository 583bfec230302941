"""python -m benchmarks.offers CLONES"""

import json
import statistics
import uuid
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.passages import labelled
from benchmarks.processes import mdmem, run
from mdmem.model.memory import estimate_tokens
from mdmem.workspace import open_workspace


@click.command()
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--later", is_flag=True, help="Take the commits whose labels judge only what the hooks said.")
@click.option("--verbose", is_flag=True, help="Show what the hooks said.")
def main(clones, later, verbose) -> None:
    """Measure what the prompt and file hooks tell an agent that sets out to make a real commit.

    CLONES is as for benchmarks.passages. labels/commits.jsonl has each commit's files, and the sections that would be
    of use in it. The prompt is the commit's subject. Any other line that a hook gives counts as a distraction.
    Search by meaning is switched off, as it is after `init --adopt`.
    """
    sizes, distracting, useful, missed = [], 0, 0, 0
    for folder, commits in labelled(clones, "later_commits.jsonl" if later else "commits.jsonl"):
        open_workspace(folder).hybrid_marker.unlink(missing_ok=True)
        run(mdmem(folder, "index"))
        for commit in commits:
            subject = run(["git", "-C", folder, "log", "-1", "--format=%s", commit["commit"]]).strip()
            answers = list(filter(None, _answers(folder, subject, commit["files"])))
            sizes.append(sum(map(estimate_tokens, answers)))
            for heading, *lines in map(str.splitlines, answers):
                idle = [line for line in lines if not any(cited in line for cited in commit["useful"])]
                distracting += sum(map(estimate_tokens, idle)) + (estimate_tokens(heading) if idle == lines else 0)
            useful += len(commit["useful"])
            missed += sum(not any(cited in answer for answer in answers) for cited in commit["useful"])
            if verbose:
                click.echo("\n".join([f"== {commit['commit']} {subject} {commit['files']}", *answers]))
    click.echo(f"{len(sizes)} commits, {sizes.count(0)} in silence; tokens: median {statistics.median(sizes):g}")
    click.echo(f"{sum(sizes):,} tokens in all, {distracting / max(sum(sizes), 1):.0%} of them distracting")
    if not later:
        click.echo(f"{missed} of {useful} useful passages missed")


def _answers(folder: Path, prompt: str, files: list[str]) -> Iterator[str]:
    """Of one session of Claude Code, which is sent the prompt and then reads each file."""
    session = {"session_id": str(uuid.uuid4()), "cwd": str(folder.resolve())}
    read = {"hook_event_name": "PostToolUse", "tool_name": "Read"}
    events = [
        ("prompt", {"hook_event_name": "UserPromptSubmit", "prompt": prompt}),
        *(("file", read | {"tool_input": {"file_path": str(folder.resolve() / file)}}) for file in files),
    ]
    for event, given in events:
        said = run(mdmem(folder, "hook", event), json.dumps(session | given), CLAUDE_PROJECT_DIR=session["cwd"])
        yield json.loads(said)["hookSpecificOutput"]["additionalContext"] if said.strip() else ""


if __name__ == "__main__":
    main()
