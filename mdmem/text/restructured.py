"""reStructuredText as markdown with the same lines.

docutils is not used: its tree gives no position to inline markup and drops what Sphinx's directives hold, and it is
eight times slower.
"""

import re
from itertools import groupby

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+\s*$")
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:+.-]+?) ?::(?:\s+(.*))?$")
_TARGET = re.compile(r"\.\. +_[^:]+: +(\S+)$")
_FOOTNOTE = re.compile(r"\.\. +\[[^\]]+\]")
_FIELD = re.compile(r":[\w -]+:(?:\s|$)")
_INLINE = re.compile(
    r"``.{1,500}?``|(?P<role>:[\w:+.-]{1,40}:)?`(?P<text>[^`<]{0,500}+)(?:<(?P<target>[^`<>]{1,500})>)?`(?P<link>__?)?",
    re.DOTALL,
)
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "parsed-literal")
_FILE_DIRECTIVES = ("include", "literalinclude", "image", "figure")
_HIDDEN_DIRECTIVES = ("raw", "math", "toctree", "index", "meta", "graphviz", "testsetup")
_CODE_ROLES = frozenset(
    "attr class code command const data enum envvar exc file func literal macro member meth mod obj option "
    "program samp struct type var".split()
)
_FENCE = "~" * 8
_SHORTEST_ADORNMENT = 4


def from_restructured_text(text: str) -> str:
    return _Translation(text).run()


class _Translation:
    def __init__(self, text: str) -> None:
        self._source = text.split("\n")
        self._lines = [""] * len(self._source)
        self._is_prose = [False] * len(self._source)
        # A title's level is the order in which its style of adornment first appears.
        self._styles: list[tuple[str, bool]] = []

    def run(self) -> str:
        index = 0
        while index < len(self._source):
            index = self._title(index) or self._explicit_markup(index) or self._text(index)
        runs = groupby(zip(self._is_prose, self._lines, strict=True), key=lambda each: each[0])
        texts = ((is_prose, "\n".join(line for _, line in run)) for is_prose, run in runs)
        return "\n".join(_INLINE.sub(_inline, text) if is_prose else text for is_prose, text in texts)

    # Each of these three translates what starts at a line, and returns the line after it, or 0 if it is not its own.

    def _title(self, index: int) -> int:
        has_overline = bool(_ADORNMENT.match(self._at(index))) and self._at(index + 2) == self._at(index)
        line = index + has_overline
        title, underline = self._at(line), self._at(line + 1)
        if not (title and _ADORNMENT.match(underline)) or _ADORNMENT.match(title):
            return 0
        if len(underline) < min(len(title), _SHORTEST_ADORNMENT) or (title[0].isspace() and not has_overline):
            return 0
        if (style := (underline[0], has_overline)) not in self._styles:
            self._styles.append(style)
        self._lines[line] = f"{'#' * min(self._styles.index(style) + 1, 6)} {_INLINE.sub(_inline, title).strip()}"
        return line + 2

    def _explicit_markup(self, index: int) -> int:
        """A directive, a link's target, a footnote or a comment."""
        line = self._at(index).lstrip()
        if not (line == ".." or line.startswith(".. ")) or _FOOTNOTE.match(line):
            return 0
        end = self._end_of_block(index, _indent(self._source[index]))
        if not (directive := _DIRECTIVE.match(line)):
            if (target := _TARGET.match(line)) and not target[1].endswith("_"):
                self._lines[index] = _link("", target[1])
            return end
        name, argument, content = directive[1], directive[2] or "", index + 1
        while content < end and _FIELD.match(self._at(content).lstrip()):
            content += 1
        if name in _CODE_DIRECTIVES:
            return self._code(content - 1, end, argument)
        if name in _FILE_DIRECTIVES:
            self._lines[index] = _link("", argument)
        elif argument and name not in _HIDDEN_DIRECTIVES:
            self._prose(index, argument.rjust(len(self._at(index))))
        return end if name in _HIDDEN_DIRECTIVES else content

    def _text(self, index: int) -> int:
        line = self._at(index)
        if not line or (_ADORNMENT.match(line.lstrip()) and line.strip() != "::"):
            return index + 1
        self._prose(index, line.replace(":", " ", 1) if _FIELD.match(line) else line)
        if line.endswith("::") and not self._at(index + 1):
            marker = re.match(r"\s*(?:(?:[-*+]|#\.|\d+[.)])\s+)?", line)
            end = self._end_of_block(index, marker.end() if marker else 0)
            return self._code(index + 1, end, "") if end > index + 2 else index + 1
        return index + 1

    def _prose(self, index: int, line: str) -> None:
        # Markdown takes text after four spaces for code, but not text after no-break spaces.
        self._lines[index], self._is_prose[index] = "\u00a0" * _indent(line) + line.lstrip(), True

    def _code(self, opening: int, end: int, language: str) -> int:
        """The fences take the line before the code, and the blank line after it or else its last."""
        closing = end if not self._at(end) else end - 1
        if closing <= opening:
            return end
        self._lines[opening:closing] = [_FENCE + language, *self._source[opening + 1 : closing]]
        self._lines[closing : closing + 1] = [_FENCE] if closing < len(self._source) else []
        return closing + 1

    def _end_of_block(self, index: int, indent: int) -> int:
        """The line after the last of those below `index` that are indented further."""
        end = index + 1
        for below in range(index + 1, len(self._source)):
            if self._at(below):
                if _indent(self._source[below]) <= indent:
                    break
                end = below + 1
        return end

    def _at(self, index: int) -> str:
        return self._source[index].rstrip() if index < len(self._source) else ""


def _inline(found: re.Match[str]) -> str:
    """The markdown for a literal, a role or a link. It is as long as they are, wherever that is possible."""
    if found["text"] is None:
        return found[0]
    role, text, target = (found["role"] or "").strip(":").rpartition(":")[2], found["text"], found["target"]
    margin = " " * len(found["role"] or "")
    if role in _CODE_ROLES or not (role or found["link"] or target):
        name = target or text
        # In `~shop.Cart` and `.Cart`, the first character tells Sphinx what to show and where to look.
        bare = name.lstrip("~!." if role and role != "file" else "")
        return f"{margin}{f' {text}' if target else ''}{' ' * (len(name) - len(bare))}`{bare}`{' ' if target else ''}"
    if role == "doc":
        written = _link(text if target else "", f"{target or text}.rst") or text
    else:
        is_link = target and (role == "download" or found["link"]) and not target.endswith("_")
        written = (is_link and _link(text, target)) or text
    return written.ljust(len(found[0])) + "\n" * (found[0].count("\n") - written.count("\n"))


def _link(text: str, target: str) -> str:
    """Nothing for a path from the top of the site, or in another project, as in `werkzeug:wsgi`."""
    is_known = "://" in target or not (target.startswith(("/", "<", "#")) or ":" in target)
    return f"[{text}]({target})" if is_known and len(target.split()) == 1 else ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
