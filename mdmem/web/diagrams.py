"""Mermaid diagrams as SVG, where the `diagrams` extra is installed."""

import subprocess
import sys
from functools import cache, lru_cache
from importlib.util import find_spec

_SECONDS = 20
_PROGRAM = (
    "import sys, mermaidx; sys.stdout.buffer.write(mermaidx.render(sys.stdin.buffer.read().decode()).svg().encode())"
)


@cache
def can_draw() -> bool:
    return find_spec("mermaidx") is not None


@lru_cache(128)
def draw(source: str) -> bytes | None:
    """None if Mermaid cannot read it. It runs in a process of its own, so that a hostile diagram can be stopped."""
    # -P keeps the current folder, which may be a stranger's clone, off the path.
    command, given = [sys.executable, "-P", "-c", _PROGRAM], source.encode("utf-8", "replace")
    try:
        return subprocess.run(command, input=given, capture_output=True, check=True, timeout=_SECONDS).stdout
    except (subprocess.SubprocessError, OSError):
        return None
