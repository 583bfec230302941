"""What a change to tied code means for a memory. Nothing here reads a file or asks git."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN
from mdmem.code.outline import Symbol, split_name
from mdmem.code.tokens.contents import RETURN, Facts
from mdmem.code.tokens.excerpts import tokens_in
from mdmem.code.tokens.model import Token, same_behaviour
from mdmem.model.alerts import AlertRule
from mdmem.model.memory import Tie
from mdmem.ties.severity.claims import Claims
from mdmem.ties.severity.contradictions import Contradiction, contradictions, lost_words
from mdmem.ties.severity.verdicts import Level, Verdict, about_tie

_LONGEST_SHOWN = 60
_MOST_HELPERS = 20
_EXCERPTS_IN_MEMORY = 64
_Form = tuple[object, ...]


def compare(claims: Claims, tie: Tie, old: CodeFile, new: CodeFile | None) -> Verdict:
    """How the tie's code went from `old` to `new`, which is None if the file is gone.

    The tie need have no hash. A move between files is for the caller to report.
    """
    if new is None:
        return about_tie(claims, tie, "high", "is missing")
    if not pins_code(tie):
        return _compare_files(claims, tie, old, new)
    before, after = _excerpt(old, tie), _excerpt(new, tie)
    if after is None:
        if renamed := new_name(tie, old, new):
            verdict = about_tie(claims, tie, "low", f"is missing, and may now be {new.path}#{renamed}")
            return verdict._replace(replacement=f"{new.path}#{renamed}")
        return about_tie(claims, tie, "high", "is missing")
    if before is None:
        return about_tie(claims, tie, "low", "has changed, and could not be compared with what it was")
    extended, prose = _with_helpers(before, after, new), new.language in (None, MARKDOWN)
    if found := next(contradictions(claims, before, extended, () if prose else None), None):
        return _high(claims, tie, found, new)
    if same_behaviour(list(before.tokens), list(after.tokens)):
        return Verdict("cosmetic")
    if not prose and (found := next(lost_words(claims, before, extended), None)):
        return _high(claims, tie, found, new)
    return about_tie(claims, tie, "low", "has changed")._replace(path=new.path)


def new_name(tie: Tie, old: CodeFile, new: CodeFile) -> str | None:
    """The one symbol that `new` has gained and that is the tie's in all but name."""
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
        # Twins are told apart by what stayed: their own name, or their scope.
        names = symbols[0].names
        candidates = [each for each in candidates if each.names[-1] == names[-1]] or [
            each for each in candidates if each.names[:-1] == names[:-1]
        ]
    return new.outline.name_of(candidates[0]) if len(candidates) == 1 else None


@lru_cache(_EXCERPTS_IN_MEMORY)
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
    """Its tokens without its name: in the definition alone, and wherever it names itself."""
    blocks = [(first + 1, stop) for first, stop in symbol.blocks] if source.language == MARKDOWN else symbol.blocks
    tokens = [token for token in tokens_in(source, blocks, symbol.names) if token.runs]
    plain = [token.slot if token.slot >= 0 else token[:2] for token in tokens]
    own = [index for index, token in enumerate(tokens) if token.kind == "name" and token.text in symbol.names]
    blanks = dict.fromkeys(map(frozenset, (own[:1], own)))
    return [tuple(None if index in blank else each for index, each in enumerate(plain)) for blank in blanks]


@lru_cache(_EXCERPTS_IN_MEMORY)
def _excerpt(source: CodeFile, tie: Tie) -> Facts | None:
    if not pins_code(tie):
        return Facts(tokens_in(source, [(0, len(source.lines))]))
    found = source.find(tie)
    if found is None:
        return None
    symbols = source.outline.matching(tie.symbol) if tie.symbol else []
    names = next((symbol.names for symbol in symbols if symbol.blocks == found.blocks), ())
    return Facts(tokens_in(source, found.blocks, names))


def _compare_files(claims: Claims, tie: Tie, old: CodeFile, new: CodeFile) -> Verdict:
    if b"\0" in old.content + new.content and any("\0" in line for line in (*old.lines[:100], *new.lines[:100])):
        return Verdict("slight")
    before, after = _excerpt(old, Tie(old.path)), _excerpt(new, Tie(new.path))
    assert before and after
    defined = () if old.language == MARKDOWN else old.outline.last_names
    if found := next(contradictions(claims, before, after, defined), None):
        return _high(claims, tie, found, new)
    level = _extent_of_change(before, after)
    if level != "low":
        return Verdict(level)
    return about_tie(claims, tie, level, "was mostly rewritten")._replace(path=new.path)


@lru_cache(_EXCERPTS_IN_MEMORY)
def _extent_of_change(before: Facts, after: Facts) -> Level:
    """A file that only grew still has all that the memory was about."""
    if same_behaviour(list(before.tokens), list(after.tokens)):
        return "cosmetic"
    sides = [[token.text for token in side.tokens if token.runs and token.kind != "syntax"] for side in (before, after)]
    old, new = (Counter(pairwise(side)) for side in sides)
    return "low" if 2 * (old & new).total() < old.total() else "slight"


def _with_helpers(before: Facts, after: Facts, new: CodeFile) -> Facts:
    """What was moved into a constant or a helper of the same file is not removed."""
    fresh = [name for name, roles in after.roles.items() if name not in before.roles and "code" in roles]
    helpers = [each for name in fresh for each in new.outline.matching(name)] if new.language != MARKDOWN else []
    extra = [
        token._replace(role="code") if token.role == "interface" else token
        for each in helpers[:_MOST_HELPERS]
        for token in tokens_in(new, each.blocks, each.names)
    ]
    return Facts([*after.tokens, *extra]) if extra else after


def _high(claims: Claims, tie: Tie, found: Contradiction, new: CodeFile) -> Verdict:
    message = _message(tie, found, prose=new.language == MARKDOWN)
    rule: AlertRule = "changed-value" if found.old or found.claim.values else "stale-tie"
    return Verdict("high", rule, found.claim.text, message, *claims.position(found.claim), path=new.path)


def _message(tie: Tie, found: Contradiction, *, prose: bool) -> str:
    code = f"`{tie.symbol}`" if tie.symbol else tie.label
    if found.name:
        return f'says "{found.claim.text}"; {code} no longer has `{found.name}`'
    if found.old is None:
        return f"names `{found.claim.text}`, which {code} no longer has"
    said = found.claim.text if found.claim.values else _shown(found.old.token)
    if found.new is None:
        return f"says {said}, which {code} no longer has"
    label, now = found.new.label, _shown(found.new.token)
    if label == RETURN:
        return f"says {said}; {code} now returns {now}"
    if tie.symbol and (label,) == split_name(tie.symbol)[-1:]:
        return f"says {said}; {code} is now {now}"
    return f"says {said}; {code} now has {now}" + (
        f" for `{label}`" if label and found.new.is_adjacent and not prose else ""
    )


def _shown(token: Token) -> str:
    text = " ".join(token.text.split()) if token.value is None else str(token.value)
    text = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
    return f'"{text}"' if token.kind == "string" else text
