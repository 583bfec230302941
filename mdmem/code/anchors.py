"""The anchors that a link into a markdown page can name."""

import re

from mdmem.text.markdown import Markdown
from mdmem.text.outline import outline

# A tag's name or id, an attribute list's id, and a label of MyST.
_OWN_ANCHOR = re.compile(r"""\b(?:id|name)=["']?([^"'\s>]+)|\{[^{}\n]*#([\w.:-]+)|^\(([\w.:-]+)\)=""", re.MULTILINE)
_HEADING = re.compile(r"^[ \t>]*#{1,6} +(.+)|<h[1-6][^<>]*>(.*?)</h[1-6]>", re.MULTILINE)
# A site's generator adds headings where a page includes another file or a module's docstrings.
_INCLUDES = re.compile(r"^\s*(?:::: \w+\.|-+8<-+|\{[%{!]|`{3}\{|import \w+ from|<!--\s*@?include)", re.MULTILINE)


def anchors_in(text: str) -> list[str] | None:
    """Return None if the page may get more anchors than its text shows."""
    if _INCLUDES.search(text):
        return None
    headings = [each.anchor for each in outline(Markdown(text, html=False))]
    others = (re.sub(r"<[^<>]*>", "", "".join(each)) for each in (*_OWN_ANCHOR.findall(text), *_HEADING.findall(text)))
    return list(dict.fromkeys([*headings, *others]))
