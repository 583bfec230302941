"""Running the shell examples of a page of the manual, and comparing what they print with what the page shows.

A page is one script. Its `sh` blocks must succeed, as must set-up that is hidden between `<!-- sh` and `-->`. In a
`console` block, each `$ command` is followed by its output. An example that cannot run here is a `text` block.
"""

import re
from typing import NamedTuple

_BLOCK = re.compile(r"^(?:```(sh|console)|<!-- sh)\n(.*?)^(?:```|-->)$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
_BEGIN, _END = "=== output begins", "=== output ends"
# What differs from run to run, and what may stand in its place.
_VARYING = {
    r"(?m:^…\n)": r"(?:.*\n)*",
    r"…": r".*",
    r"\d{4}-\d\d-\d\d-\d{4}": r"\d{4}-\d\d-\d\d-\d{4}",
    r"\d{4}-\d\d-\d\d": r"\d{4}-\d\d-\d\d",
    r"\b\d\d:\d\d\b": r"\d\d:\d\d",
    r"(?<=\d\.\d)\d\b": r"\d?",
    r"\b(?=[a-z]*\d)(?:[a-z\d]{6}|[a-z\d]{10}|[a-z\d]{12})\b": r"(?:[a-z\d]{6}|[a-z\d]{10}|[a-z\d]{12})",
}


class Shown(NamedTuple):
    command: str
    output: str

    def matches(self, printed: str) -> bool:
        """Ids, hashes, dates, times and a score's last digit aside. `…` stands for anything."""
        pattern, position, stand_ins = "", 0, list(_VARYING.values())
        for found in re.finditer("|".join(f"({each})" for each in _VARYING), self.output):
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


def outputs_in(stdout: str) -> list[str]:
    return re.findall(f"{_BEGIN}\n(.*?){_END}\n", stdout, re.DOTALL)
