"""AsciiDoc as the tokens that markdown gives. To what the search reads, this adds lists, tables and admonitions."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from markdown_it.token import Token

from mdmem.text.asciidoc import from_asciidoc
from mdmem.web.notes.markdown import markdown_tokens

_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```.*")
_COMPOUND = re.compile(r"={4,}|\*{4,}|_{4,}|--")
_ADMONITION = re.compile(r"\[?(NOTE|TIP|IMPORTANT|WARNING|CAUTION)(?:: +(.*)|[\],#.].*)")
_LANGUAGE = re.compile(r"\[(?:(mermaid|latexmath)|(?:source[^,]*)?, *([\w+#-]+))")
_ATTRIBUTE = re.compile(r":([\w-]+): +(.*)")
_ITEM = re.compile(r"\s*(\*{1,5}|-|\.{1,5}|<\d+>) +(\S.*)")
_TERM = re.compile(r"(\S.{0,200}?)(?:::{1,3}|;;)(?: +(.*))?")
_CELL = re.compile(r"(?:(?<=\s)|^)(?:[\d.]*[+*])?[<^>]?(?:\.[<^>])?[adehlms]?\||(?<!\\)\|")
_INLINE = re.compile(
    r"`[^`\n]{1,500}`|(?<![\w*])\*(?=[^\s*])(?P<strong>[^*\n]{1,500}+)(?<=\S)\*(?![\w*])"
    r"|<<(?P<id>[\w:-]{1,200}+)(?:,(?P<label>[^<>]{0,500}+))?>>|latexmath:\[(?P<formula>[^\]]{1,500}+)\]"
    r"|\b(?P<macro>image|xref|include)::?(?P<target>[^\s\[]{1,500}+)\[(?P<text>[^\]]{0,500}+)\]"
)
_FENCE, _LONGEST_VALUE, _DEEPEST = "~" * 12, 300, 8


def asciidoc_tokens(path: str, text: str) -> list[Token]:
    lines = list(_Translation(path).run(text.split("\n")))
    tokens = markdown_tokens("\n".join(line for _, line in lines))
    for token in tokens:
        if token.map:
            first, last = (lines[min(index, len(lines) - 1)][0] for index in (token.map[0], token.map[1] - 1))
            token.map = [first, max(first, last) + 1]
    return tokens


class _Translation:
    def __init__(self, path: str) -> None:
        self._path, self._values = path, {"nbsp": "\u00a0", "empty": "", "sp": " "}
        self._numbers = Counter[int]()
        self._markers: list[str] = []
        """Those of the lists that are open, the outermost first."""

    def run(self, source: list[str]) -> Iterator[tuple[int, str]]:
        """Yield each line of markdown with the index of the line that it comes from."""
        blocks: list[tuple[str, str]] = []
        lines, attributes, paragraph_end = enumerate(map(str.rstrip, source)), "", ""
        for index, line in lines:
            colons = ":" * (3 + _DEEPEST - min(len(blocks), _DEEPEST))
            if paragraph_end and (not line or _COMPOUND.fullmatch(line) or _VERBATIM.fullmatch(line)):
                yield index - 1, paragraph_end
                paragraph_end = ""
            if _VERBATIM.fullmatch(line) or line == "|===":
                inside = list(_until(lines, "```" if line[0] == "`" else line))
                yield from self._table(inside, attributes) if line[0] == "|" else _code(index, line, inside, attributes)
            elif blocks and line == blocks[-1][0]:
                yield from ((index, each) for each in ("", blocks.pop()[1], ""))
            elif _COMPOUND.fullmatch(line):
                found = _ADMONITION.fullmatch(attributes)
                kind = found[1].lower() if found else "" if line == "--" else "quote"
                blocks.append((line, colons if kind else ""))
                yield from ((index, each) for each in ("", colons + kind if kind else ""))
            elif line.startswith("[") and line.endswith("]"):
                attributes = line
                continue
            elif (
                line
                and not paragraph_end
                and (found := _ADMONITION.fullmatch(line) or _ADMONITION.fullmatch(attributes))
            ):
                yield from ((index, each) for each in (colons + found[1].lower(), self._inline(found[2] or line)))
                paragraph_end = colons
            else:
                yield from ((index, each) for each in self._line(line, attributes))
            attributes = attributes if line.startswith(".") else ""
        yield len(source) - 1, paragraph_end

    def _line(self, line: str, attributes: str) -> list[str]:
        if found := _ATTRIBUTE.fullmatch(line):
            self._values[found[1]] = self._filled(found[2])[:_LONGEST_VALUE]
        elif found := _ITEM.fullmatch(line):
            return [self._marker("." if found[1][0] == "<" else found[1]) + self._inline(found[2])]
        elif re.match(r"\.[^\s.]", line):
            return ["", f"**{self._inline(line[1:])}**", ""]
        elif re.match(r"=+ ", line):
            self._markers = []
            return ["", from_asciidoc(self._path, f"{attributes}\n{self._filled(line)}").rpartition("\n")[2]]
        elif not line.startswith("//") and (found := _TERM.fullmatch(line)):
            return ["", f"**{self._inline(found[1])}**  ", *([self._inline(found[2])] if found[2] else [])]
        return [self._inline(line)] if not line.startswith("//") else []

    def _marker(self, written: str) -> str:
        """In AsciiDoc, any marker that is not open yet starts a list inside the last one."""
        is_new = written not in self._markers
        depth = len(self._markers) if is_new else self._markers.index(written)
        self._markers[depth:] = [written]
        self._numbers[depth] = 1 if is_new else self._numbers[depth] + 1
        return "    " * depth + (f"{self._numbers[depth]}." if written[0] == "." else "-").ljust(3) + " "

    def _table(self, inside: list[tuple[int, str]], attributes: str) -> Iterator[tuple[int, str]]:
        cells: list[tuple[int, str]] = []
        for index, line in inside:
            more, *started = _CELL.split(line)
            cells[-1:] = [(at, f"{text} {more}") for at, text in cells[-1:]]
            cells += [(index, each) for each in started]
        named = re.search(r"""cols=["']?(?:(\d{1,2})\*[^,"]*(?:["'\]]|$)|([^"'\]]+))""", attributes)
        in_first_line = sum(at == cells[0][0] for at, _ in cells)
        width = max((int(named[1] or len(re.split("[,;]", named[2])))) if named else in_first_line, 1)
        for start in range(0, len(cells), width):
            row = [self._inline(text.strip()) for _, text in cells[start : start + width]]
            written = "| " + " | ".join([*row, *[""] * (width - len(row))]) + " |"
            lines = [written] if start else ["", written, "|---" * width + "|"]
            yield from ((cells[start][0], each) for each in lines)
        yield from ((index, "") for index, _ in inside[-1:])

    def _inline(self, line: str) -> str:
        marked = _INLINE.sub(self._replacement, self._filled(line))
        plain = (
            from_asciidoc(self._path, f"x{marked}")[1:] if marked.startswith("[") else from_asciidoc(self._path, marked)
        )
        return re.sub(r"\[\]\(([^()]*)\)", r"[\1](\1)", plain).removesuffix(" +") + "  " * line.endswith(" +")

    def _replacement(self, found: re.Match[str]) -> str:
        target, text = found["target"], found["text"]
        if found["strong"]:
            return f"**{found['strong']}**"
        if found["id"]:
            return f"[{(found['label'] or found['id']).strip()}](#{found['id']})"
        if found["formula"]:
            return f"$`{found['formula']}`$"
        if found["macro"] == "image":
            place = target if "://" in target else posixpath.join(self._values.get("imagesdir", ""), target)
            return f"![{text.partition(',')[0]}]({place})"
        if found["macro"] == "xref":
            page, mark, anchor = target.partition("#") if "." in target or "#" in target else ("", "#", target)
            link = re.search(r"\]\((.*)\)", from_asciidoc(self._path, f"xref:{page}[x]")) if page else None
            return f"[{text or page or anchor}]({link[1] if link else page}{mark}{anchor})"
        return f"`{found[0]}`" if found["macro"] else found[0]

    def _filled(self, line: str) -> str:
        return re.sub(r"\{([\w-]+)\}", lambda found: self._values.get(found[1], found[0]), line)


def _until(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, str]]:
    for index, line in lines:
        if line == delimiter:
            return
        yield index, line


def _code(index: int, edge: str, inside: list[tuple[int, str]], attributes: str) -> list[tuple[int, str]]:
    found = _LANGUAGE.match(attributes)
    language = (found[1] or found[2]).replace("latexmath", "math") if found else edge.strip(edge[0])
    return [] if edge[0] == "/" else [(index, _FENCE + language), *inside, (index + len(inside) + 1, _FENCE)]
