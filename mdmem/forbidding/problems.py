"""Why a pattern cannot be used."""

from collections.abc import Iterator

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.forbidding.grammars import GRAMMARS, grammar_of
from mdmem.forbidding.rules import MOST_PATTERNS, CodeRule, defect_of
from mdmem.forbidding.structural import readings
from mdmem.model.forbidden import Forbidden
from mdmem.model.memory import Memory
from mdmem.text.regexes import compile_untrusted


def problems_of(checkout: Checkout, memory: Memory) -> Iterator[tuple[Forbidden, str]]:
    """Yield each entry that forbids nothing, with a message that gives the reason and the remedy."""
    for entry in memory.forbid[:MOST_PATTERNS]:
        is_text = entry.is_text
        if reason := defect_of(entry) or (_of_text(entry) if is_text else _of_code(checkout, CodeRule(memory), entry)):
            yield entry, f"the pattern `{entry.pattern[:80]}` {reason}."
    for entry in memory.forbid[MOST_PATTERNS : MOST_PATTERNS + 1]:
        yield entry, f"it forbids more than {MOST_PATTERNS} patterns. Split it into several memories."


def _of_text(entry: Forbidden) -> str:
    try:
        compile_untrusted(entry.pattern)
    except ValueError as error:
        return f"{error}. Correct or simplify it"
    return ""


def _of_code(checkout: Checkout, rule: CodeRule, entry: Forbidden) -> str:
    """Say why a structural pattern is not valid code, or return "" if it is.

    The languages of the rule's own files are tried first, since a shell grammar accepts almost any words.
    """
    tried = set()
    for path in filter(rule.covers, checkout.files):
        if (grammar := grammar_of(CodeFile(path, b""))) and grammar not in tried:
            if readings(entry.pattern, grammar):
                return ""
            tried.add(grammar)
    names = sorted(grammar.name for grammar in tried if not grammar.is_data)
    if not names and any(readings(entry.pattern, grammar) for grammar in GRAMMARS):
        return ""
    where = f"the languages of the memory's files ({', '.join(names)})" if names else "any language"
    return f"is not one whole piece of code in {where}. Write one, such as `name($$$)`, or forbid it as text"
