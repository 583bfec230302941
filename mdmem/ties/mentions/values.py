"""Values that a note states of a definition which it names, and that the definition no longer has."""

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.git.trees import blob_id
from mdmem.model.alerts import Alert
from mdmem.model.dates import UNDATED
from mdmem.model.memory import Memory, Tie
from mdmem.ties.mentions.history import CodeHistory
from mdmem.ties.mentions.matching import ProbeMatcher
from mdmem.ties.mentions.model import Mention, Probe
from mdmem.ties.mentions.wording import tells_of_a_change

if TYPE_CHECKING:
    from mdmem.ties.severity.verdicts import Verdict

# A name that more files define could mean any of them.
_MOST_DEFINITIONS = 4
_LINES_OF_A_DEFINITION = 60
_LITERAL = re.compile(r"\b\d|[\"'`]|\b(?:true|false)\b", re.IGNORECASE)


def value_probe(mention: Mention) -> Probe | None:
    """What finds the name's definition, if the mention's sentence states a value."""
    names = [name for kind, name, _ in mention.probes if kind in ("name", "attribute")]
    return ("definition", names[-1], "") if names and mention.sentence else None


def defining_files(history: CodeHistory, asked: set[tuple[Probe, str]]) -> dict[tuple[Probe, str], list[str]]:
    """The files that defined each name at a commit.

    Those that define it now will do if they were there, which spares reading all the code of that commit.
    """
    unknown = sorted((each for each in asked if each not in history.values), key=lambda each: each[1])
    history.look_for({probe for probe, _ in asked})
    now = history.holders(history.tip, {probe for probe, _ in unknown})
    for probe, commit in unknown:
        paths = list(now[probe])
        if len(paths) <= _MOST_DEFINITIONS:
            history.budget.step()
            paths = [path for path in paths if path in history.tree(commit)]
            if not paths and probe[1].isupper():
                history.look_for({probe})
                paths = list(history.holders(commit, [probe])[probe])
        history.values[probe, commit] = paths if len(paths) <= _MOST_DEFINITIONS else []
    return {each: history.values[each] for each in asked}


def changed_value(
    history: CodeHistory, checkout: Checkout, mention: Mention, commit: str, paths: list[str], home: str
) -> Alert | None:
    """`paths` defined the name when it was written, at `commit`. `home` defines it now, in case it has moved."""
    probe = value_probe(mention)
    assert probe
    sources = {}
    for path in paths:
        source = checkout.source(path)
        if source := source if source and ProbeMatcher([probe]).find(path, source.content) else checkout.source(home):
            sources[path] = _saved_if_alike(checkout, source, probe[1])
    key = (probe, mention.sentence, commit, *(blob_id(each.content) + each.path for each in sources.values()))
    known = history.values.get(key)
    # An uncommitted change gets its commit later.
    if known is None or (known[1] and not known[1][2] and known[0] != history.tip):
        history.budget.step()
        known = history.tip, _compare(history, mention, probe[1], commit, sources)
        # Unsaved text would add an entry at every pause in typing.
        if all(each.content != checkout.unsaved.get(each.path) for each in sources.values()):
            history.values[key] = known
    if not known[1]:
        return None
    subject, message, cause, path = known[1]
    return Alert("changed-value", "high", mention.line, mention.column, subject, message, cause, "", path)


def _saved_if_alike(checkout: Checkout, source: CodeFile, name: str) -> CodeFile:
    """The saved file's verdict is cached, and stands while an editor has changed no literal of the definition."""

    def literals(version: CodeFile) -> list[str]:
        texts = (text for symbol in version.outline.ending_with((name,)) for text in version.texts_of(symbol))
        return [line for text in texts for line in text.split("\n") if _LITERAL.search(line)]

    saved = checkout.saved_source(source.path)
    return saved if saved and literals(saved) == literals(source) else source


def _compare(
    history: CodeHistory, mention: Mention, name: str, commit: str, sources: dict[str, CodeFile]
) -> tuple[str, str, str | None, str] | None:
    tree = history.tree(commit)
    contents = history.read([tree[path] for path in sources])
    pairs = [(CodeFile(path, contents.get(tree[path], b"")), new) for path, new in sources.items()]
    if not any(_may_have_changed(name, old, new) for old, new in pairs):
        return None
    names = [f"{owner}.{name}" for kind, _, owner in mention.probes if kind == "member"] or [name]
    defined = [(old, new, each) for old, new in pairs for each in old.outline.matching(names[0])]
    if len(defined) != 1:
        return None
    old, new, symbol = defined[0]
    tie = Tie(old.path, old.outline.name_of(symbol))
    verdict = _contradiction(mention, tie, old, new)
    if verdict is None or (tells_of_a_change(mention.sentence) and _contradiction(mention, tie, new, old)):
        return None

    def is_changed(blob: str) -> bool:
        return bool(_contradiction(mention, tie, old, CodeFile(new.path, history.read([blob]).get(blob, b""))))

    edits = [edit for edit in history.edits([new.path], commit)[::-1] if edit.blob]
    first = bisect_left(edits, True, key=lambda edit: is_changed(edit.blob))
    return verdict.subject, verdict.message, edits[first].commit if first < len(edits) else None, new.path


def _may_have_changed(name: str, old: CodeFile, new: CodeFile) -> bool:
    """Whether a line with a literal changed just after the name. It spares most files their parsing."""

    def literals(source: CodeFile) -> list[str]:
        starts = [index for index, line in enumerate(source.lines) if name in line]
        near = sorted({index + step for index in starts for step in range(_LINES_OF_A_DEFINITION)})
        return [source.lines[i] for i in near if i < len(source.lines) and _LITERAL.search(source.lines[i])]

    return old.content != new.content and literals(old) != literals(new)


def _contradiction(mention: Mention, tie: Tie, old: CodeFile, new: CodeFile) -> "Verdict | None":
    from mdmem.ties.severity.claims import Claims
    from mdmem.ties.severity.compare import compare

    verdict = compare(Claims(Memory("", "", "", UNDATED, body=mention.sentence)), tie, old, new)
    return verdict if verdict.rule == "changed-value" else None
