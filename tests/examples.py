"""Running the shell examples of a page of the manual, and comparing what they print with what the page shows.

A page is one script. Its `sh` blocks must succeed, as must set-up that is hidden between `<!-- sh` and `-->`. In a
`console` block, each `$ command` is followed by its output. An example that cannot run here is a `text` block.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

_BLOCK = re.compile(r"^(?:```(sh|console)|<!-- sh)\n(.*?)^(?:```|-->)$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
_BEGIN, _END = "=== output begins", "=== output ends"
_PROGRESS = re.compile(r"(?m)^[A-Z][a-z ]+ [\d,]+/[\d,]+\n")
"""A slow machine prints such lines, and a quick one does not."""
# What differs from run to run, and what may stand in its place.
_VARYING = {
    r"(?m:^…\n)": r"(?:.*\n)*",
    r"…": r".*",
    r"\d{4}-\d\d-\d\d-\d{4}": r"\d{4}-\d\d-\d\d-\d{4}",
    r"\d{4}-\d\d-\d\d": r"\d{4}-\d\d-\d\d",
    r"\b\d\d:\d\d\b": r"\d\d:\d\d",
    r"(?<=\d\.\d)\d\b": r"\d?",
    r"(?<=since )[a-f\d]{7}\b": r"[a-f\d]{7}",
    r"\b(?=[a-z]*\d)(?:[a-z\d]{6}|[a-z\d]{10}|[a-z\d]{12})\b": r"(?:[a-z\d]{6}|[a-z\d]{10}|[a-z\d]{12})",
}


class Shown(NamedTuple):
    command: str
    output: str

    def matches(self, printed: str, also_varying: str = "") -> bool:
        """Ids, hashes, dates, times and a score's last digit aside. `…` stands for anything.

        `also_varying` is a pattern for more numbers that may differ.
        """
        varying = ({also_varying: r"[\d,.]+"} if also_varying else {}) | _VARYING
        pattern, position, stand_ins = "", 0, list(varying.values())
        for found in re.finditer("|".join(f"({each})" for each in varying), self.output):
            pattern += re.escape(self.output[position : found.start()]) + stand_ins[found.lastindex - 1]
            position = found.end()
        return bool(re.fullmatch(pattern + re.escape(self.output[position:]), printed))


def script_of(page: str) -> tuple[str, list[Shown]]:
    script, shown = [], []
    for language, text in _BLOCK.findall(page):
        if language != "console":
            script.append(text)
            continue
        before, *parts = _COMMAND.split(text)
        assert not before, f"output with no command belongs in a text block: {before}"
        for command, output in zip(parts[::2], parts[1::2], strict=True):
            shown.append(Shown(command, output))
            script.append(f"echo '{_BEGIN}'\n{{ {command}\n}} 2>&1 || true\necho '{_END}'\n")
    return "".join(script), shown


def run_example(folder: Path, *command: str) -> str:
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=env, input="", capture_output=True, encoding="utf-8")
    assert (done.returncode, "Traceback" in done.stdout + done.stderr) == (0, False), done.stdout + done.stderr
    return done.stdout


def differences(page: str, folder: Path, also_varying: str = "") -> str:
    """Run the page in `folder`, and return what it should show in place of each output that differs."""
    script, shown = script_of(page)
    stdout = _PROGRESS.sub("", run_example(folder, "bash", "-e", "-o", "pipefail", "-c", script))
    pairs = zip(shown, re.findall(f"{_BEGIN}\n(.*?){_END}\n", stdout, re.DOTALL), strict=True)
    return "\n".join(f"$ {each.command}\n{output}" for each, output in pairs if not each.matches(output, also_varying))
