"""LaTeX as MathML, which browsers draw by themselves."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_LONGEST = 5000
# A macro can expand without end.
_DEFINITION = re.compile(r"\\(?:[gex]?def|(?:re)?new(?:command|environment)|let|Declare)")
_ELEMENTS = frozenset(
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt "
    "mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none".split()
)
_ATTRIBUTES = frozenset(
    "accent accentunder columnalign display displaystyle fence form largeop linethickness lspace mathvariant maxsize "
    "minsize movablelimits notation rspace scriptlevel separator stretchy width".split()
)


def formula(latex: str, *, is_block: bool) -> Markup | None:
    """None if it cannot be drawn whole."""
    if len(latex) > _LONGEST or _DEFINITION.search(latex):
        return None
    try:
        # The library has `align`, which numbers its rows, but not `aligned`.
        known = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", latex)
        return _serialised(convert_to_element(known, display="block" if is_block else "inline"))
    except Exception:  # noqa: BLE001  Its errors have no common base.
        return None


def _serialised(element: Element) -> Markup:
    """The library escapes nothing and passes on `\\href` and `\\style`, so its own serialiser is not used."""
    text = html.unescape(element.text or "")
    if element.tag not in _ELEMENTS or re.match(r"\\[A-Za-z]", text):
        raise ValueError(f"{element.tag} {text} is not known")
    kept = (Markup(' {}="{}"').format(*each) for each in element.attrib.items() if each[0] in _ATTRIBUTES)
    inner = escape(text) + Markup().join(map(_serialised, element))
    return Markup("<{0}{1}>{2}</{0}>").format(element.tag, Markup().join(kept), inner)
