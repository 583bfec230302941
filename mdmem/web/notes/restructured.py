"""reStructuredText, read by docutils, as the tokens that markdown gives. Links and code are then handled alike."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives
from markdown_it.token import Token

from mdmem.text.restructured import from_restructured_text
from mdmem.web.notes.callouts import TONES, closing, opening
from mdmem.web.notes.markdown import inline_tokens, markdown_tokens

_LONGEST = 300_000
# docutils takes time that grows with the square of a paragraph's length.
_LONGEST_PARAGRAPH = 10_000
_ITEM_OR_ROW = re.compile(r"^[ \t]*(?:[-*+] |(?:#|\d+)[.)] |\+[-=]{2})", re.MULTILINE)
_SETTINGS = {
    **dict.fromkeys(("file_insertion_enabled", "raw_enabled", "doctitle_xform", "docinfo_xform"), False),
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "_disable_config": True,
    "traceback": True,
}
_BLOCKS = {
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "block_quote": "blockquote",
    "table": "table",
    "thead": "thead",
    "tbody": "tbody",
    "row": "tr",
    "entry": "td",
    **dict.fromkeys(("definition_list", "field_list", "option_list"), "dl"),
    **dict.fromkeys(("definition", "field_body", "description"), "dd"),
}
_TERMS = ("term", "field_name", "option_group")
_INLINE = {"emphasis": "em", "strong": "strong", "subscript": "sub", "superscript": "sup"}
_HIDDEN = ("comment", "substitution_definition", "colspec", "pending", "meta")
_SPHINX_BOXES = {
    "versionadded": ("tip", "Added in version"),
    "versionchanged": ("note", "Changed in version"),
    "deprecated": ("deprecated", "Deprecated since version"),
    "seealso": ("seealso", "See also"),
    "todo": ("todo", "To do"),
    **dict.fromkeys(("tab", "group-tab", "tab-item", "dropdown"), ("tab", "")),
}
_SPHINX_CODE = ("code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "mermaid")
_SPHINX_OBJECTS = "function class method attribute data exception property envvar option describe confval".split()
_SPHINX_SILENT = ("currentmodule", "module", "index", "highlight", "rst-class", "tabs", "tab-set", "only", "glossary")


def restructured_tokens(text: str) -> list[Token]:
    """A file that docutils cannot take is shown as the search reads it."""
    _register_sphinx_directives()
    try:
        if len(text) <= _LONGEST and max(map(len, _paragraphs(text))) < _LONGEST_PARAGRAPH:
            return list(_blocks(publish_doctree(text, settings_overrides=_SETTINGS), 0))
    except Exception:  # noqa: BLE001  Odd input makes docutils raise all kinds of errors.
        pass
    return markdown_tokens(from_restructured_text(text))


def _paragraphs(text: str) -> Iterator[str]:
    for block in re.split(r"\n(?:[ \t]*+\n)++", text):
        yield from _ITEM_OR_ROW.split(block) if _ITEM_OR_ROW.match(block) else [block]


class _SphinxDirective(Directive):
    """Stands in for those of Sphinx's directives that only hold text."""

    optional_arguments, final_argument_whitespace, has_content = 1, True, True
    option_spec = defaultdict(lambda: directives.unchanged, name=directives.unchanged)  # noqa: RUF012

    def run(self) -> list[nodes.Node]:
        name, argument = self.name.lower().removeprefix("py:"), "".join(self.arguments)
        if name in _SPHINX_CODE:
            language, _, first = ("mermaid", "", argument) if name == "mermaid" else argument.partition("\n")
            code = nodes.literal_block("", "\n".join([first, *self.content]).strip("\n"), language=language)
            code.line = self.content_offset + 1
            return [code]
        box = nodes.container()
        if name in _SPHINX_BOXES:
            kind, label = _SPHINX_BOXES[name]
            title, rest = ("", argument) if name in ("seealso", "todo") else argument.partition("\n")[::2]
            box["callout"] = kind, f"{label} {title}".strip()
            box += [nodes.paragraph(rest, "", *self.state.inline_text(rest, self.lineno)[0])] if rest else []
        elif name in _SPHINX_OBJECTS:
            box["callout"] = "tab", f"`` {' '.join(argument.split())} ``"
        self.state.nested_parse(self.content, self.content_offset, box)
        return [box]


@cache
def _register_sphinx_directives() -> None:
    objects = (f"{domain}{name}" for name in _SPHINX_OBJECTS for domain in ("", "py:"))
    for name in (*_SPHINX_BOXES, *_SPHINX_CODE, *_SPHINX_SILENT, *objects):
        directives.register_directive(name, _SphinxDirective)


def _blocks(parent: Any, depth: int) -> Iterator[Token]:
    for node in parent.children:
        name = node.tagname
        if name in _HIDDEN:
            continue
        if names := node["ids"][1:] if name == "section" else node["ids"]:
            yield Token("inline", "", 0, children=[Token("anchor", "", 0, meta={"name": each}) for each in names])
        if name == "system_message":
            # A directive that is unknown or switched off is shown as its source.
            sources = [each.astext() for each in node.findall(nodes.literal_block)]
            shown = (each for each in sources if node["level"] > 2 or each.startswith(".."))
            yield from (Token("code_block", "code", 0, content=each) for each in shown)
        elif name in ("literal_block", "doctest_block", "math_block"):
            language = "math" if name == "math_block" else node.get("language", "")
            first = (node.line or 1) - 2
            lines = [first, first + node.astext().count("\n") + 2]
            yield Token("fence", "code", 0, content=node.astext(), info=language, map=lines)
        elif name == "title" and parent.tagname == "section":
            yield from _text_block(node, "heading", f"h{min(depth, 6)}", lines_above=1)
        elif name == "image" or isinstance(node, nodes.TextElement) and name != "target":  # noqa: RUF021
            yield from _text_block(node, "paragraph", "dt" if name in _TERMS else "p")
        elif name in _TERMS:
            yield from _text_block(nodes.literal("", node.astext()), "paragraph", "dt")
        elif name == "transition":
            yield Token("hr", "hr", 0)
        elif name in TONES or "callout" in node:
            own = node.pop(0).astext() if name == "admonition" else name.capitalize()
            kind, title = node.get("callout", (name, own))
            box = opening(kind, title, None)
            for each in box[2:3]:
                each.children = inline_tokens(title)
            yield from (*box, *_blocks(node, depth), closing(box[0]))
        elif tag := _BLOCKS.get(name):
            tag = "th" if name == "entry" and parent.parent.tagname == "thead" else tag
            spans = {f"{side}span": node[f"more{side}s"] + 1 for side in ("row", "col") if f"more{side}s" in node}
            yield Token(f"{name}_open", tag, 1, attrs=spans, block=True)
            yield from (*_blocks(node, depth), Token(f"{name}_close", tag, -1, block=True))
        elif name != "target":
            yield from _blocks(node, depth + (name == "section"))


def _text_block(node: Any, kind: str, tag: str, lines_above: int = 0) -> Iterator[Token]:
    first = node.line - 1 - lines_above if node.line else None
    lines = None if first is None else [first, first + node.rawsource.count("\n") + 1]
    yield Token(f"{kind}_open", tag, 1, map=lines, block=True)
    yield Token("inline", "", 0, content=node.rawsource, map=lines, children=list(_inline(node)))
    yield Token(f"{kind}_close", tag, -1, block=True)


def _inline(node: Any) -> Iterator[Token]:
    name = node.tagname
    inner = (each for child in node.children for each in _inline(child))
    if isinstance(node, nodes.Text):
        yield Token("text", "", 0, content=node.astext())
    elif name in ("literal", "title_reference"):
        yield Token("code_inline", "code", 0, content=node.astext())
    elif name == "math":
        yield Token("math_inline", "", 0, content=node.astext(), meta={"source": node.rawsource, "is_block": False})
    elif name == "image":
        yield Token("image", "img", 0, attrs={"src": node["uri"]}, content=node.get("alt", ""))
    elif name == "problematic":
        # Sphinx's roles, such as :class: and :doc:, are unknown to docutils.
        written = " ".join(from_restructured_text(f"x {node.astext()}")[2:].split())
        written = re.sub(r"^\[\]\((.*)\.rst\)$", r"[\1](\1.rst)", written)
        yield from inline_tokens(written)
    elif name in ("reference", "footnote_reference") and (target := node.get("refuri") or "refid" in node):
        yield Token("link_open", "a", 1, attrs={"href": f"#{node['refid']}" if target is True else target})
        yield from (*inner, Token("link_close", "a", -1))
    elif tag := _INLINE.get(name):
        yield from (Token(f"{tag}_open", tag, 1), *inner, Token(f"{tag}_close", tag, -1))
    elif name != "system_message":
        yield from inner
