"""Runs and times commands."""

import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

Command = Sequence[str | Path]


class Contender(NamedTuple):
    command: Callable[[int], Command]
    """What to run in the given round."""
    before: Callable[[], object] = lambda: None
    stdin: Callable[[int], str] = lambda _: ""
    folder: Path | None = None
    variables: Mapping[str, str] = {}


def mdmem(store: Path | None, *arguments: str | Path) -> Command:
    script = shutil.which("mdmem", path=Path(sys.executable).parent)
    return [*([script] if script else [sys.executable, "-m", "mdmem"]), *(["-C", store] if store else []), *arguments]


def script(name: str, *arguments: str | Path) -> Command:
    return [sys.executable, Path(__file__).with_name(name), *arguments]


def git(store: Path, *arguments: str | Path) -> None:
    settings = ["user.name=Benchmark", "user.email=benchmark@example.com", "commit.gpgsign=false", "gc.auto=0"]
    run(["git", "-C", store, *(part for setting in settings for part in ("-c", setting)), *arguments])


def environment(**variables: str) -> dict[str, str]:
    # Without cached bytecode, every Python contender would be timed compiling itself.
    settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUTF8": "1"}
    # The personal store of whoever runs this would otherwise be searched too.
    return {**os.environ, **settings, "XDG_DATA_HOME": str(Path(__file__).with_name("no-data")), **variables}


def run(command: Command, stdin: str = "", folder: Path | None = None, **variables: str) -> str:
    arguments, env = list(map(str, command)), environment(**variables)
    done = subprocess.run(arguments, input=stdin, capture_output=True, encoding="utf-8", cwd=folder, env=env)
    if done.returncode:
        raise click.ClickException(f"{' '.join(map(str, command))[:300]} failed:\n{done.stderr}")
    return done.stdout


def race(contenders: Mapping[str, Contender], rounds: int, *, warm_up: bool = True) -> dict[str, dict[str, float]]:
    """Median times and peak memory. Contenders take turns, so that a busy moment costs them all alike."""
    names = list(contenders)
    samples: dict[str, list[list[float]]] = {name: [] for name in names}
    for round_ in range(-1 if warm_up else 0, rounds):
        first = round_ % len(names)
        for name in names[first:] + names[:first]:
            each = contenders[name]
            each.before()
            timed = script("stopwatch.py", *each.command(round_))
            figures = run(timed, each.stdin(round_), each.folder, **each.variables)
            if round_ >= 0:
                samples[name].append([float(figure) for figure in figures.split()])
    return {name: _summary(*zip(*samples[name], strict=True)) for name in names}


def _summary(walls: Sequence[float], cpus: Sequence[float], megabytes: Sequence[float]) -> dict[str, float]:
    return {"wall": statistics.median(walls), "cpu": statistics.median(cpus), "megabytes": max(megabytes)}
