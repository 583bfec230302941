"""The GitHub action's script, run as a runner would run it, and the pre-commit hooks' commands."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.fixture
def runner(shop, rule, tmp_path):
    """The checkout of a pull request that alters the rule's code: detached, with only the remote's branches."""
    shop.replace("src/auth.py", "900", "3600")
    shop.write("click.py", "raise SystemExit('the repository ran its own code')\n")
    shop.commit()
    clone = shop.clone(tmp_path / "runner")
    clone.git("switch", "-q", "--detach")
    clone.git("remote", "set-head", "origin", "--delete")
    return clone


def run_action(repo, base_ref="main", **inputs):
    """The finished process, the job summary and the step's outputs."""
    (step,) = (step for step in ACTION["runs"]["steps"] if step["id"] == "review")
    given = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
    values = {f"inputs.{name}": value for name, value in given.items()}
    values["steps.install.outputs.python"] = sys.executable
    environment = {name: values[text.strip("${ }")] for name, text in step["env"].items()}
    summary, outputs = repo.root.parent / "summary", repo.root.parent / "outputs"
    for file in (summary, outputs):
        file.write_text("")
    environment |= {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(outputs)}
    environment |= {"RUNNER_TEMP": str(repo.root.parent), "GITHUB_BASE_REF": base_ref}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd=repo.root, env=os.environ | environment, capture_output=True, text=True)
    return done, summary.read_text(), dict(line.split("=", 1) for line in outputs.read_text().splitlines())


@pytest.mark.parametrize(
    ("options", "status"), [({}, 0), ({"strict": "true"}, 1), ({"check": "warnings", "base_ref": ""}, 1)]
)
def test_the_action_annotates_summarises_and_fails_as_asked(runner, rule, options, status):
    done, summary, outputs = run_action(runner, **options)
    assert done.returncode == status, done.stderr
    assert done.stdout.startswith(f"::{'error' if 'strict' in options else 'warning'} file=src/auth.py,line=5,")
    assert rule.title in summary
    assert Path(outputs["report"]).read_text() == summary
    assert runner.git("status", "--porcelain") == ""


def test_a_check_error_fails_the_action_unless_told_otherwise(runner):
    runner.note("broken", "Text", title="a: b")
    assert [run_action(runner, check=check)[0].returncode for check in ("errors", "never")] == [1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"base": "$(touch x)"}, "cannot find $(touch x)"), ({"strict": "yes"}, "must be"), ({"check": ""}, "must be")],
)
def test_bad_inputs_are_refused(runner, options, message):
    done, summary, outputs = run_action(runner, **options)
    assert done.returncode
    assert message in done.stdout + done.stderr
    assert (summary, outputs, runner.git("status", "--porcelain")) == ("", {}, "")


def test_no_script_has_an_expression_pasted_into_it():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_action_and_the_documented_workflows(repo):
    shutil.copy(ROOT / "action.yml", repo.root)
    blocks = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text())
    workflows = [re.sub(r"OWNER/mdmem@\S+", "./", block) for block in blocks if "\njobs:" in block]
    assert workflows
    # actionlint reads only a local action's inputs and outputs, so its steps are also given as a workflow's.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflows.append(yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}))
    for number, workflow in enumerate(workflows):
        repo.write(f".github/workflows/{number}.yml", workflow)
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_hooks_commands_work_inside_a_commit(shop, rule):
    hooks = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    assert all(hook["always_run"] and not hook["pass_filenames"] for hook in hooks.values())

    def commit_with(hook, *arguments):
        script = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m {hooks[hook]['entry']} {' '.join(arguments)}\n"
        shop.write(".git/hooks/pre-commit", script).chmod(0o755)
        before = shop.git("rev-parse", "HEAD")
        shop.git("commit", "-qam", "Change", check=False)
        return shop.git("rev-parse", "HEAD") != before

    shop.git("mv", "src/auth.py", "src/tokens.py")
    assert not commit_with("mdmem-check", "--strict")
    assert commit_with("mdmem-fix", "--strict")
    assert "src/tokens.py" in shop.read(rule.path)
