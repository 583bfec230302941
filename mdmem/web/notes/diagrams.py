"""Mermaid diagrams as SVG. They are drawn in a process of their own, since only a process can be stopped in time."""

import faulthandler
import json
import re
import subprocess
import sys
import threading
from contextlib import suppress

from mdmem.cache import digest

SECONDS_A_DIAGRAM = 20.0
_LONGEST = 50_000
_MOST_KEPT = 500


class Diagrams:
    """Close it after use. Threads may share it."""

    def __init__(self, seconds: float = SECONDS_A_DIAGRAM) -> None:
        self._seconds, self._lock = seconds, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._sources: dict[str, str] = {}
        self._drawn: dict[str, bytes] = {}

    def key_of(self, source: str) -> str:
        """Remember a diagram for `svg`. The result is empty if it is known that it cannot be drawn."""
        key = digest(source)
        if len(source) > _LONGEST or self._drawn.get(key) == b"":
            return ""
        self._sources[key] = self._sources.pop(key, source)
        for oldest in list(self._sources)[:-_MOST_KEPT]:
            self._sources.pop(oldest, None)
            self._drawn.pop(oldest, None)
        return key

    def svg(self, key: str) -> bytes:
        """The result is empty if the diagram has an error, or was not finished in time."""
        with self._lock:
            if key not in self._drawn and (source := self._sources.get(key)):
                self._drawn[key] = self._draw(source)
            return self._drawn.get(key, b"")

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _draw(self, source: str) -> bytes:
        command, pipe = [sys.executable, "-P", "-m", __name__, str(self._seconds)], subprocess.PIPE
        try:
            process = self._process or subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            assert process.stdin and process.stdout
            self._process = process
            process.stdin.write(f"{json.dumps(source)}\n".encode())
            process.stdin.flush()
            return str(json.loads(process.stdout.readline())).encode("utf-8", "replace")
        except (OSError, ValueError):
            self.close()
            return b""


def _with_size(svg: str) -> str:
    """As an image, a drawing of `width="100%"` would be blown up to the width of the page."""
    box = re.match(r'<svg[^>]* viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"', svg)
    height = f' height="{box[2]}"' if box and " height=" not in svg.partition(">")[0] else ""
    return svg.replace('width="100%"', f'width="{box[1]}"{height}', 1) if box else svg


def _answer_requests(seconds: float) -> None:
    import mermaidx

    for line in sys.stdin:
        # This watchdog needs no interpreter, so it also ends a loop inside the JavaScript engine.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            svg = _with_size(mermaidx.render(json.loads(line), backend="quickjs").svg())
        except RuntimeError:
            svg = ""
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(svg), flush=True)


if __name__ == "__main__":
    _answer_requests(float(sys.argv[1]))
