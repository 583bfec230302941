"""The rules that an edit would break, before it is saved."""

from collections.abc import Mapping

from mdmem.code.checkout import MAX_SOURCE_BYTES
from mdmem.code.code_file import CodeFile
from mdmem.forbidding.rules import rules_of
from mdmem.forbidding.scanner import Scanner
from mdmem.git.contents import ignored_among
from mdmem.model.rule_matches import RuleMatch
from mdmem.reader.reader import Reader


def broken_by(reader: Reader, texts: Mapping[str, str]) -> list[RuleMatch]:
    """Return the matches that these files would gain with these texts. An empty text stands for a deletion."""
    rules, scanner = rules_of(reader), Scanner(reader, keeps_answers=False)
    sources = (CodeFile(path, text.encode(errors="replace")) for path, text in texts.items())
    small = (each for each in sources if len(each.content) <= MAX_SOURCE_BYTES)
    after = [(each, scanner.matches(each, scanner.covering(rules, each.path))) for each in small]
    if not any(matches for _, matches in after):
        return []
    from mdmem.forbidding.pairing import added_matches, rules_matched

    rules = rules_matched(after)
    saved = filter(None, map(reader.checkout.source, texts))
    before = [(each, scanner.matches(each, scanner.covering(rules, each.path))) for each in saved]
    return _unignored(reader, added_matches(before, after))


def matches_in(reader: Reader, source: CodeFile) -> list[tuple[RuleMatch, bool]]:
    """Return each match in an editor's text, and whether it is new since the last commit."""
    scanner = Scanner(reader, keeps_answers=False)
    covering = scanner.covering(rules_of(reader), source.path)
    if not (matches := _unignored(reader, scanner.matches(source, covering))):
        return []
    from mdmem.forbidding.pairing import added_matches
    from mdmem.history.history import history_of

    checkout = reader.checkout
    old = (
        history_of(checkout).source_at(checkout.tip, source.path)
        if checkout.tip
        else checkout.saved_source(source.path)
    )
    before = [(old, Scanner(reader).matches(old, covering))] if old else []
    added = set(map(id, added_matches(before, [(source, matches)])))
    return [(match, id(match) in added) for match in matches]


def _unignored(reader: Reader, matches: list[RuleMatch]) -> list[RuleMatch]:
    """No review will see a file that git ignores, so no rule applies to it."""
    repo = reader.workspace.repo
    ignored = ignored_among(repo, {each.path for each in matches}) if repo else ()
    return [each for each in matches if each.path not in ignored]
