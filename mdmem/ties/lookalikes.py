"""What a missing symbol may have become. That is a guess, so it is offered to a person and never changes a state."""

import contextlib
import re
from itertools import islice

from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, hash_of_texts
from mdmem.code.headings import SEPARATOR
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN, related_suffixes
from mdmem.code.outline import Symbol, split_name
from mdmem.code.paths import inside_path
from mdmem.code.signatures import Signatures
from mdmem.history.renames import renames_of
from mdmem.model.errors import GitError
from mdmem.model.memory import Tie, TieStatus
from mdmem.model.remedies import Argument, Command
from mdmem.ties.new_names import new_name
from mdmem.ties.versions import stamped_version

# A name that is in more files than this is too common to identify a symbol.
_MOST_FILES = 40
# Without the old file, each symbol must be hashed under each lost name.
_MOST_SYMBOLS = 200


def lookalike(checkout: Checkout, status: TieStatus) -> Tie | None:
    """The one symbol with the same code under another name, or else with the same name in another file."""
    tie, path = status.tie, inside_path(status.tie.path)
    if status.state != "missing" or not tie.symbol or not path:
        return None
    subject = f"lookalike of {digest(tie)} in {checkout.name}"
    signature = checkout.derived(Signatures).of_files(related_suffixes(path))
    known = checkout.cache.get(subject, signature)
    if not known:
        found = _renamed(checkout, tie._replace(path=path), tie.symbol) or _with_same_name(checkout, path, tie.symbol)
        known = {"only": found[0] if len(found) == 1 else None}
        checkout.cache.put(subject, signature, known)
    return Tie(*known["only"]) if known["only"] else None


def retie_command(memory_id: str, old: Tie, new: str) -> Command:
    removed = old.label if old.symbol else old.path
    return Command("edit", memory_id, (Argument("remove_file", removed), Argument("add_file", new)))


def _renamed(checkout: Checkout, tie: Tie, name: str) -> list[tuple[str, str]]:
    path = tie.path
    source = checkout.source(path if checkout.is_file(path) else renames_of(checkout).trace(path).path or path)
    if source is None:
        return []
    names = tuple(name.split(SEPARATOR)) if source.language == MARKDOWN else split_name(name)
    outline, old = source.outline, None
    with contextlib.suppress(GitError):
        old = stamped_version(checkout, tie)
    if old and (renamed := new_name(tie, old.source, source)):
        return [(source.path, renamed)]
    # Without the old file, a key cannot be told from a neighbour that always had the same value.
    if not names or source.language in DATA_FORMATS:
        return []
    symbols = [] if old else outline.symbols[:_MOST_SYMBOLS]
    found = [symbol for symbol in symbols if _was_named(source, symbol, names[-1], tie.hash)]
    # A method of a class that was renamed keeps its own name, even if it was edited too.
    if not found and len(names) > 1 and names[:-1] not in outline.scopes:
        found = [symbol for symbol in outline.ending_with(names[1:]) if len(symbol.names) == len(names)]
        found = [each for each in found if not (old and old.source.outline.with_stored_name(outline.name_of(each)))]
    return [(source.path, outline.name_of(symbol)) for symbol in found]


def _was_named(source: CodeFile, symbol: Symbol, old: str, stamped: str | None) -> bool:
    """Tell whether the symbol has the stamped hash with its old name put back, once or at every occurrence."""
    word = re.compile(rf"(?<!\w){re.escape(symbol.names[-1])}(?!\w)")
    texts = source.texts_of(symbol)
    return any(hash_of_texts(word.sub(lambda _: old, text, count) for text in texts) == stamped for count in (1, 0))


def _with_same_name(checkout: Checkout, path: str, name: str) -> list[tuple[str, str]]:
    word = (split_name(name) or ("",))[-1]
    sources = filter(None, map(checkout.source, checkout.containing(word, related_suffixes(path))))
    # Pages share their headings by habit, and files of settings their keys.
    others = list(
        islice(
            (each for each in sources if each.may_define(name) and each.language not in (MARKDOWN, *DATA_FORMATS)),
            _MOST_FILES + 1,
        )
    )
    outlines = ((source.path, source.outline) for source in others if len(others) <= _MOST_FILES)
    return [
        (other, outline.name_of(symbol)) for other, outline in outlines for symbol in outline.with_stored_name(name)
    ]
