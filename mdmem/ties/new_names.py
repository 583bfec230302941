"""The new name of a symbol that was renamed within its file."""

from collections.abc import Callable
from functools import lru_cache

from mdmem.code.code_file import CodeFile
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN
from mdmem.code.outline import Symbol
from mdmem.code.tokens.excerpts import tokens_in
from mdmem.model.memory import Tie

_Form = tuple[object, ...]


def new_name(tie: Tie, old: CodeFile, new: CodeFile) -> str | None:
    """Return the one symbol that `new` has gained and that is the tie's in all but name."""
    symbols = old.outline.matching(tie.symbol) if tie.symbol else []
    candidates: list[Symbol] = []
    # Most renames change nothing else, and text is far quicker to compare than tokens.
    for forms_of in (_nameless_text, _nameless_tokens) if symbols else ():
        gained = _gained(old, new, forms_of)
        if candidates := list(
            dict.fromkeys(each for form in forms_of(old, symbols[0]) for each in gained.get(form, ()))
        ):
            break
    if len(candidates) > 1:
        # Among symbols with the same body, prefer one that kept its own name, and then one that kept its scope.
        names = symbols[0].names
        candidates = [each for each in candidates if each.names[-1] == names[-1]] or [
            each for each in candidates if each.names[:-1] == names[:-1]
        ]
    return new.outline.name_of(candidates[0]) if len(candidates) == 1 else None


@lru_cache(64)
def _gained(
    old: CodeFile, new: CodeFile, forms_of: Callable[[CodeFile, Symbol], list[_Form]]
) -> dict[_Form, list[Symbol]]:
    had = {symbol.names for symbol in old.outline.symbols}
    gained: dict[_Form, list[Symbol]] = {}
    for symbol in new.outline.symbols:
        for form in forms_of(new, symbol) if symbol.names not in had else ():
            gained.setdefault(form, []).append(symbol)
    return gained


def _nameless_text(source: CodeFile, symbol: Symbol) -> list[_Form]:
    name = symbol.names[-1]
    is_code = source.language not in (MARKDOWN, *DATA_FORMATS)
    return [tuple(text.partition(name)[::2] for text in source.texts_of(symbol))] if is_code else []


def _nameless_tokens(source: CodeFile, symbol: Symbol) -> list[_Form]:
    """Return its tokens without its name: blanked in the definition alone, and wherever it names itself."""
    blocks = [(first + 1, stop) for first, stop in symbol.blocks] if source.language == MARKDOWN else symbol.blocks
    tokens = [token for token in tokens_in(source, blocks, symbol.names) if token.runs]
    plain = [token.slot if token.slot >= 0 else token[:2] for token in tokens]
    own = [index for index, token in enumerate(tokens) if token.kind == "name" and token.text in symbol.names]
    blanks = dict.fromkeys((frozenset(own[:1]), frozenset(own)))
    return [tuple(None if index in blank else each for index, each in enumerate(plain)) for blank in blanks]
