"""The rules that an edit would break, before it is saved."""

from collections.abc import Iterator, Mapping

from mdmem.code.checkout import MAX_SOURCE_BYTES
from mdmem.code.code_file import CodeFile
from mdmem.forbidding.rules import rules_of
from mdmem.forbidding.scanner import Covering, Scanner
from mdmem.forbidding.structural import may_match
from mdmem.git.contents import ignored_among
from mdmem.model.rule_matches import RuleMatch
from mdmem.reader.reader import Reader


def broken_by(reader: Reader, texts: Mapping[str, str]) -> list[RuleMatch]:
    """Return the matches that these files would gain with these texts. An empty text stands for a deletion."""
    rules, scanner = rules_of(reader), Scanner(reader, keeps_answers=False)
    sources = (CodeFile(path, text.encode(errors="replace")) for path, text in texts.items())
    small = (each for each in sources if len(each.content) <= MAX_SOURCE_BYTES)
    after = [
        (each, scanner.matches(each, _patterns_near_the_edit(reader, each, scanner.covering(rules, each.path))))
        for each in small
    ]
    if not any(matches for _, matches in after):
        return []
    from mdmem.forbidding.pairing import added_matches, rules_matched

    rules = rules_matched(after)
    saved = filter(None, map(reader.checkout.source, texts))
    before = [(each, scanner.matches(each, scanner.covering(rules, each.path))) for each in saved]
    return _unignored(reader, added_matches(before, after))


def _patterns_near_the_edit(reader: Reader, source: CodeFile, covering: Covering) -> Covering:
    """Leave out the structural patterns whose words are not near the edit. Most edits then need no parser."""
    if not covering or (saved := reader.checkout.source(source.path)) is None:
        return covering
    near = "\n".join(_near_the_edit(saved.lines, source.lines)).encode()
    return {
        rule: [each for each in entries if each.is_text or may_match(each.pattern, near)]
        for rule, entries in covering.items()
    }


def _near_the_edit(old: list[str], new: list[str]) -> Iterator[str]:
    """Yield the changed lines, their neighbours up to a blank line, and the lines that they are indented under."""
    first, stop = _shared_lines(old, new), len(new)
    stop -= _shared_lines(old[first:][::-1], new[first:][::-1])
    while first > 0 and new[first - 1].strip():
        first -= 1
    while stop < len(new) and new[stop].strip():
        stop += 1
    yield from new[first:stop]
    depth = next((_indentation(line) for line in new[first:] if line.strip()), 0)
    for line in filter(str.strip, reversed(new[:first])) if depth else ():
        if _indentation(line) < depth:
            yield line
            if not (depth := _indentation(line)):
                return


def _shared_lines(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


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
