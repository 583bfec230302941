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

from mdmem.render.review import NOTHING_TO_REPORT
from tests.review.comments import pull_request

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


def run_step(name, folder, values, environment):
    (step,) = (step for step in ACTION["runs"]["steps"] if step["id"] == name)
    values = {f"inputs.{name}": each["default"] for name, each in ACTION["inputs"].items()} | values
    values = (
        dict.fromkeys(["steps.install.outputs.python", "steps.python.outputs.python-path"], sys.executable) | values
    )
    environment = environment | {name: values[text.strip("${ }")] for name, text in step["env"].items()}
    environment |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_WORKSPACE": str(folder), "RUNNER_TEMP": str(folder.parent)}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)


def run_action(repo, base_ref="main", **inputs):
    """The finished process, the job summary and the step's outputs."""
    summary, outputs = repo.root.parent / "summary", repo.root.parent / "outputs"
    for file in (summary, outputs):
        file.write_text("")
    environment = {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(outputs), "GITHUB_BASE_REF": base_ref}
    done = run_step("review", repo.root, {f"inputs.{name}": value for name, value in inputs.items()}, environment)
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


def test_it_reads_a_checkout_that_belongs_to_another_user(runner, rule, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert runner.git("rev-parse", "HEAD", check=False) == ""
    assert rule.title in run_action(runner)[1]


@pytest.mark.parametrize("step", ["install", "review", "comment"])
def test_each_step_tells_python_where_its_library_is(repo, step):
    python = repo.write("tools/bin/python", '#!/bin/sh\nls "${LD_LIBRARY_PATH%%:*}"\nexit 1\n')
    python.chmod(0o755)
    repo.write("tools/lib/libpython3.12.so", "")
    names = "steps.install.outputs.python steps.python.outputs.python-path steps.review.outputs.report"
    values = dict.fromkeys([*names.split(), "github.token", "github.event.pull_request.number"], str(python))
    assert "libpython3.12.so" in run_step(step, repo.root, values, {}).stdout


def test_one_comment_is_kept_current(repo):
    with pull_request() as thread:

        def post(text, folder="."):
            values = {"steps.review.outputs.report": str(repo.write("report", f"## Memory review\n\n{text}\n"))}
            values |= {"github.token": "made-up", "github.event.pull_request.number": "7"}
            done = run_step("comment", repo.root, values | {"inputs.working-directory": folder}, thread.environment)
            assert done.returncode == 0, done.stderr
            return done.stdout

        post(NOTHING_TO_REPORT)
        assert thread.comments == []
        post("First")
        (first,) = thread.comments
        thread.comments[:0] = [first | {"id": 1000 + each, "user": {"login": "someone"}} for each in range(120)]
        post("Second")
        post("Another store", folder="web")
        post(NOTHING_TO_REPORT)
        endings = [each["body"].rpartition("\n")[2] for each in thread.comments]
        assert endings == [*["First"] * 120, NOTHING_TO_REPORT, "Another store"]
        thread.is_fork = True
        assert post("Third").startswith("::notice::The review is in the job summary.")


def test_no_script_has_an_expression_pasted_into_it():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_action_and_the_documented_workflows(repo):
    shutil.copy(ROOT / "action.yml", repo.root)
    blocks = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/review.md").read_text())
    workflows = [re.sub(r"OWNER/mdmem@\S+", "./", block) for block in blocks if "\njobs:" in block]
    assert workflows
    workflows += [file.read_text() for file in ROOT.glob(".github/workflows/*.yml")]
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
