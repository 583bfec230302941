"""AsciiDoc as markdown with the same lines. No Python parser of today's AsciiDoc gives positions."""

import posixpath
import re

_TITLE = re.compile(r"(={1,6}|#{1,6}) +(\S.*)")
_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```.*")
# The edges of example, sidebar, quote and open blocks and of tables, and the `+` that continues a list's item.
_EDGE = re.compile(r"={4,}|\*{4,}|_{4,}|--|[|,:!]={3,}|\+|'{3}|<{3}")
_ATTRIBUTE = re.compile(r":!?([\w-]+)!?:(?: +(.*))?")
_BLOCK_ID = re.compile(r"\[\[([\w.:-]+)(?:,.*)?\]\]|\[\w*#([\w:-]+).*\]")
_LANGUAGE = re.compile(r"\[(?:source)?, *([\w+#-]+)")
_DIRECTIVE = re.compile(r"(?:ifn?def|ifeval|endif|toc)::.*\]")
_LIST_ITEM = re.compile(r"\s*(?:[-*.]+|\d+\.) ")
_INLINE = re.compile(
    r"`(?P<plus>\+?)(?P<code>[^`\n]{1,500}?)(?P=plus)`"
    r"|\b(?:(?P<macro>xref|link|image|include)::?|(?=https?://))(?P<target>[^\s\[]{1,500}+)\[(?P<text>[^\]]{0,500}+)\]"
    r"|<<(?P<id>[^\s,<>]{1,200}+)(?:,(?P<label>[^<>]{0,500}+))?>>"
)
_FACTS = {"status": "Status", "date": "Date", "revdate": "Date"}
_FENCE = "~" * 8


def from_asciidoc(path: str, text: str) -> str:
    lines: list[str] = []
    delimiter = attributes = ""
    for line in map(str.rstrip, text.split("\n")):
        if delimiter:
            lines.append("" if delimiter[0] == "/" else _FENCE if line == delimiter else line)
            delimiter = "" if line == delimiter else delimiter
        elif _VERBATIM.fullmatch(line):
            delimiter = "```" if line[0] == "`" else line
            language = found[1] if (found := _LANGUAGE.match(attributes)) else line.strip(delimiter)
            lines.append("" if line[0] == "/" else _FENCE + language)
            attributes = ""
        elif line.startswith("[") and line.endswith("]"):
            lines.append("")
            attributes = line
        else:
            lines.append(_line(path, line, attributes))
            attributes = attributes if line.startswith(".") else ""
    return "\n".join(lines)


def _line(path: str, line: str, attributes: str) -> str:
    """`attributes` is the line in brackets above it, if there is one."""
    if line.startswith("//") or _EDGE.fullmatch(line) or _DIRECTIVE.fullmatch(line):
        return ""
    if attribute := _ATTRIBUTE.fullmatch(line):
        return f"{_FACTS[attribute[1]]}: {attribute[2] or ''}" if attribute[1] in _FACTS else ""
    if line[:1].isspace() and not _LIST_ITEM.match(line):
        # One space is enough to make a line literal.
        return line.lstrip().rjust(max(len(line), len(line.lstrip()) + 4))
    line = _INLINE.sub(lambda found: _inline(path, found), line)
    if title := _TITLE.fullmatch(line):
        own = _BLOCK_ID.fullmatch(attributes)
        return f"{'#' * len(title[1])} {title[2]}" + (f" {{#{own[1] or own[2]}}}" if own else "")
    return line


def _inline(path: str, found: re.Match[str]) -> str:
    if found["code"]:
        return f" `{found['code']}` " if found["plus"] else found[0]
    text = found["text"] if found["target"] else found["label"] or ""
    target = _target(path, found["macro"] or "link", found["target"]) if found["target"] else ""
    if found["id"] and ".adoc" in found["id"]:
        target = _target(path, "xref", found["id"])
    return (f"[{text}]({target})" if target else text or found["target"] or found["id"]).ljust(len(found[0]))


def _target(path: str, macro: str, written: str) -> str:
    """The file or address that a macro leads to. Nothing where an attribute or Antora's catalog decides that."""
    if "://" in written:
        return written
    file = written.partition("#")[0]
    # Images are looked for in `imagesdir`, and a link to a page names its HTML.
    if macro == "image" or re.search(r"[{:$@]|^/|\.html$", file) or (macro == "xref" and not file.endswith(".adoc")):
        return ""
    # Antora counts from the `pages` folder of the module.
    module = re.match(r"(?:.*/)?modules/[^/]+/", path)
    if module and macro == "xref" and not file.startswith("./"):
        return posixpath.relpath(f"/{module[0]}pages/{file}", f"/{posixpath.dirname(path)}")
    return file
