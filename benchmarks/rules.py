"""python -m benchmarks.rules cost CURL, or replay CLONES"""

import json
import re
import shutil
import tempfile
import uuid
from collections import Counter
from itertools import product
from pathlib import Path

import click

from benchmarks.processes import Contender, git, mdmem, race, run
from mdmem import Store
from mdmem.workspace import open_workspace

_LABELS = Path(__file__).parent / "labels" / "rules.json"
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
# Calls that curl's own checker bans, which hardly occur, and calls that it makes everywhere, which cost the most.
_RARE = "gets strtok sprintf vsprintf strcat strncat strncpy gmtime localtime atoi sscanf malloc realloc strdup"
_COMMON = "strlen memcpy memset strcmp"
_STRUCTURAL = [f"{name}($$$)" for name in f"{_RARE} {_COMMON}".split()]
_TEXT = [r"\bFIXME\b", r"^\s*//"]
_SCOPE = ["lib", "src"]
_EDITED = ("lib/escape.c", "lib/url.c", "lib/http.c")
_HARMLESS, _BREAKING = "static int f(int a) { return a; }", "static int f(char *a) { return atoi(a); }"


@click.group()
def main() -> None:
    """Measure rules. The repositories that are given are cloned, and not changed."""


@main.command()
@click.argument("curl", type=_FOLDER)
@click.option("--commits", type=click.IntRange(1), default=15, show_default=True, help="Reviewed one by one.")
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True, help="Timed runs of the rest.")
def cost(curl: Path, commits: int, rounds: int) -> None:
    """Print the CPU time of review, the hook and check with 20 rules and with none. `ast-grep` must be on PATH."""
    with tempfile.TemporaryDirectory() as scratch:
        clones = {name: _clone(curl, Path(scratch, name)) for name in ("none", "rules")}
        for name, root in clones.items():
            patterns = [*(("forbid", each) for each in _STRUCTURAL), *(("forbid_text", each) for each in _TEXT)]
            for number, (key, pattern) in enumerate(patterns):
                given = {key: pattern} if name == "rules" else {}
                Store.open(root).add(f"Decision {number}", why="It is unsafe.", files=_SCOPE, **given)
            git(root, "add", "memories")
            git(root, "commit", "-qm", "Add memories")
        root = clones["rules"]
        check = Contender(lambda _: mdmem(root, "check"))
        first = check._replace(before=lambda: shutil.rmtree(open_workspace(root).index_dir))
        scan = Contender(lambda _: _ast_grep_scan(), folder=root)
        _report("first check", race({"ast-grep": scan, "rules": first}, rounds))
        _report("second check", race({"ast-grep": scan, "rules": check}, rounds))
        uncovered = _edit("tests/server/util.c", _HARMLESS)
        hooks = {event: _hook(root, event, uncovered) for event in ("file", "before-edit")}
        _report("hooks, no rule for the file", race(hooks, rounds))
        for path, (kind, code) in product(_EDITED, {"harmless": _HARMLESS, "breaking": _BREAKING}.items()):
            hooks = {name: _hook(each, "before-edit", _edit(path, code)) for name, each in clones.items()}
            _report(f"hook, {kind} edit of {path}", race(hooks, rounds))
        latest = _output(curl, "rev-list", "--no-merges", f"-{commits + 1}", "HEAD", "--", *_SCOPE).split()
        hunks = _recent_edits(curl, latest)
        hooks = {name: _hook(each, "before-edit", *hunks) for name, each in clones.items()}
        _report(f"hook, {len(hunks)} edits from recent commits", race(hooks, len(hunks)))
        _report("review of one commit", race({name: _review(each, latest) for name, each in clones.items()}, commits))


@main.command()
@click.argument("clones", type=_FOLDER)
@click.option("--only", default="", metavar="TEXT", help="Only the rules with this in their title.")
def replay(clones: Path, only: str) -> None:
    """Review 200 past commits of the repositories in labels/rules.json, each under one rule from its own guidance.

    CLONES has a clone of each under its name. Each alert is printed, with its label.
    """
    for case in (each for each in json.loads(_LABELS.read_bytes())["rules"] if only in each["title"]):
        with tempfile.TemporaryDirectory() as scratch:
            root, counts = Path(scratch, "clone"), Counter()
            git(clones / case["repository"].split("/")[1], "clone", "-q", "--shared", "--no-checkout", ".", root)
            git(root, "sparse-checkout", "set", "--no-cone", *case["rule"]["files"])
            git(root, "checkout", "-q", case["commit"])
            rule = Store.open(root).add(case["title"], private=True, **case["rule"]).memory
            for commit in _output(root, "rev-list", "--first-parent", "-200", case["commit"]).split():
                git(root, "checkout", "-qf", commit)
                review = Store.open(root).review("HEAD~", private=True)
                counts.update(commits=1, with_alerts=bool(review.broken_rules), not_checked=len(review.not_checked))
                counts.update(alerts=len(review.broken_rules))
                for match in review.broken_rules:
                    place = f"{commit[:10]} {match.path}:{match.line}"
                    counts[label := case["false"].get(place, "true")] += 1
                    click.echo(f"  {label}: {place}: {match.text}")
            if counts["alerts"] != case["alerts"]:
                click.echo(f"The labels are of {case['alerts']} alerts. Check which of these are true.")
            old = Store.open(root).rule_matches(rule.id).total
            click.echo(f"{case['repository']}: {dict(counts)}, matches at the oldest commit: {old}")


def _edit(path: str, code: str) -> dict[str, object]:
    include = '#include "curl_setup.h"'
    arguments = {"file_path": path, "old_string": include, "new_string": f"{include}\n{code}"}
    return {"tool_name": "Edit", "tool_input": arguments}


def _recent_edits(curl: Path, commits: list[str]) -> list[dict[str, object]]:
    """The reverse of the first hunk of each C file in these commits, where it still applies."""
    edits: list[dict[str, object]] = []
    for commit in commits:
        diff = _output(curl, "show", "--format=", "--diff-filter=M", commit, "--", *(f"{each}/*.c" for each in _SCOPE))
        for path, hunk in re.findall(r"(?m)^\+\+\+ b/(.*)\n@@.*\n((?:[-+ ].*\n)+)", diff)[:5]:
            old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != mark) for mark in "-+")
            if old in _output(curl, "show", f"HEAD:{path}"):
                edits.append(
                    {"tool_name": "Edit", "tool_input": {"file_path": path, "old_string": old, "new_string": new}}
                )
    return edits


def _hook(root: Path, event: str, *payloads: dict[str, object]) -> Contender:
    def stdin(round_: int) -> str:
        return json.dumps(payloads[round_ % len(payloads)] | {"session_id": uuid.uuid4().hex})

    return Contender(lambda _: mdmem(root, "hook", event), stdin=stdin)


def _review(root: Path, commits: list[str]) -> Contender:
    """The commits are reverted in turn, so that each review meets contents that no cache knows."""
    pending = iter(commits)
    return Contender(
        lambda _: mdmem(root, "review", "HEAD~"), lambda: git(root, "revert", "--no-edit", "-Xtheirs", next(pending))
    )


def _report(label: str, results: dict[str, dict[str, float]]) -> None:
    first, second = (each["cpu"] for each in results.values())
    times = ", ".join(f"{name} {1000 * each['cpu']:.0f} ms" for name, each in results.items())
    click.echo(f"{label}: {times}, ratio {second / first:.2f}")


def _ast_grep_scan() -> list[str]:
    """The 18 structural patterns in one scan. In C, a call must be given its context."""
    patterns = ({"context": f"void f() {{ {each}; }}", "selector": "call_expression"} for each in _STRUCTURAL)
    rules = ({"id": f"r{number}", "language": "c", "rule": {"pattern": each}} for number, each in enumerate(patterns))
    return ["ast-grep", "scan", "--json=compact", "--inline-rules", "\n---\n".join(map(json.dumps, rules)), *_SCOPE]


def _clone(source: Path, root: Path) -> Path:
    git(source, "clone", "-q", "--shared", ".", root)
    return root


def _output(root: Path, *arguments: str) -> str:
    return run(["git", "-C", root, *arguments])


if __name__ == "__main__":
    main()
