"""What alerts cost on a large repository, in units of one search in a store of one note.

    python -m benchmarks.alert_costs REPOSITORY...

Works in a scratch clone of each, after `init --adopt`. A cost is the processor time of the command and of the git
processes that it starts, and the unit is measured in the same run.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.processes import environment, git, mdmem, run
from benchmarks.tables import table

CODE = (".c", ".py", ".go", ".rs", ".ts")


def cost(clone, *arguments):
    """Return the seconds of processor time and the peak megabytes. Findings may make the command exit with 1."""
    command = list(map(str, mdmem(clone, *arguments)))
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment())
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def unit(folder):
    folder.mkdir()
    git(folder, "init", "-q")
    run(mdmem(folder, "add", "Tokens expire", "-m", "One leaked."))
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Add a note")
    return statistics.median([cost(folder, "search", "tokens")[0] for _ in range(12)][1:])


def commit_one(clone, path):
    with open(clone / path, "a", encoding="utf-8") as file:
        file.write("\n")
    git(clone, "commit", "-qm", "Touch a file", "--", path)
    # A file that was written a moment ago is read again, whatever the caches say.
    time.sleep(2)


def measure(repository, clone):
    # A copy that lacks its largest files exits 1 after checking out the rest.
    subprocess.run(["git", "clone", "-qs", repository, clone], capture_output=True, check=False)
    run(mdmem(clone, "init", "--adopt"))
    git(clone, "add", ".mdmem.toml")
    git(clone, "commit", "-qm", "Adopt the notes")
    recent = run(["git", "-C", clone, "log", "-200", "--format=", "--name-only"]).split("\n")
    files = [path for path in dict.fromkeys(recent) if path.endswith(CODE) and (clone / path).is_file()]
    time.sleep(2)
    yield "`status` on day one", cost(clone, "status")
    shutil.rmtree(clone / ".git/mdmem-index/answers", ignore_errors=True)
    yield "first `check`", cost(clone, "check")
    commit_one(clone, files[0])
    yield "`check` after one commit", cost(clone, "check")
    yield "`review HEAD~20`", cost(clone, "review", "HEAD~20")
    commit_one(clone, files[1])
    yield "the same after one commit", cost(clone, "review", "HEAD~20")
    chance = random.Random(1)
    lines = {path: (clone / path).read_bytes().count(b"\n") for path in chance.sample(files, 15)}
    costs = sorted(cost(clone, "why", f"{path}:{chance.randint(1, count)}") for path, count in lines.items() if count)
    yield "`why` on a line, median", costs[len(costs) // 2]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", type=Path, nargs="+")
    for repository in parser.parse_args().repositories:
        with tempfile.TemporaryDirectory() as folder:
            costs = list(measure(repository, Path(folder, "clone")))
            seconds = unit(Path(folder, "one"))
        rows = ([name, f"{cpu / seconds:.0f}", f"{cpu:.1f}", f"{megabytes:.0f}"] for name, (cpu, megabytes) in costs)
        print(table([f"{repository}, unit {seconds:.2f} s", "units", "seconds", "MB"], rows), flush=True)


if __name__ == "__main__":
    main()
