"""Trying rules on files. What a pattern matches in a blob is worked out once, and kept under the blob's id."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from mdmem.cache import Table
from mdmem.code.checkout import MAX_SOURCE_BYTES, Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.fingerprint import UTF16_MARKS
from mdmem.code.roles import is_code, is_settings
from mdmem.files.sweep import is_memory_path
from mdmem.forbidding import structural
from mdmem.forbidding.grammars import Grammar, grammar_of
from mdmem.forbidding.rules import CodeRule
from mdmem.forbidding.textual import TextMatcher
from mdmem.model.forbidden import Extent, Forbidden
from mdmem.model.rule_matches import RuleMatch, Unchecked
from mdmem.reader.reader import Reader

MAX_PARSED_BYTES = 1024 * 1024
_IGNORING_COMMENT = re.compile(r"(?:#|//|/\*|--|;|%|\(\*|\{-)[^\"]{0,200}\bmdmem-ignore\b")
_NO_PROGRAMS = frozenset(("", *".txt .am .ac .in .m4 .mk .cmake .mod .xml .conf .env .example".split()))
_LONGEST_QUOTE = 200
_BYTES_SNIFFED = 8000
_TOO_LARGE = "it is larger than {} MiB, so rules were not tried on it. Name it under `except` in the rule."
_MINIFIED = "it is minified, so structural patterns were not tried on it. Name it under `except` in the rule."
_NO_GRAMMAR = "its language has no grammar for structural patterns. Use a text pattern, or name it under `except`."

Covering = dict[CodeRule, list[Forbidden]]
"""The rules that apply to one file, each with its entries that make no exception for it."""
ScannedFile = tuple[CodeFile, list[RuleMatch]]


class Scanner:
    """`unchecked` collects, for each rule, the files that it could not be tried on."""

    def __init__(self, reader: Reader, *, keeps_answers: bool = True) -> None:
        """Text that is not saved yet is seen only once, so its answers are not worth keeping."""
        self._reader, self._text_matcher = reader, TextMatcher()
        self._answers = reader.checkout.cache.table("matches of patterns") if keeps_answers else Table()
        self.unchecked: dict[CodeRule, dict[str, Unchecked]] = {}

    def covering(self, rules: Iterable[CodeRule], path: str) -> Covering:
        """The store's own files are never covered, since a memory quotes what it forbids."""
        workspace = self._reader.workspace
        found = {rule: entries for rule in rules if (entries := rule.entries_for(path))}
        is_memory = found and is_memory_path(workspace, path) and not workspace.is_included(path)
        return {} if is_memory or workspace.is_private(path) else found

    def read(self, checkout: Checkout, path: str, rules: Covering) -> CodeFile | None:
        """Return the file, or note why these rules cannot be tried on it."""
        if (content := checkout.content(path)) is not None:
            return CodeFile(path, content)
        if checkout.is_file(path) and is_code(path) and _may_be_text(checkout, path):
            reason = checkout.why_unseen(path) or _TOO_LARGE.format(MAX_SOURCE_BYTES >> 20)
            for rule in rules:
                self._note(rule, Unchecked(path, reason))
        return None

    def matches(self, source: CodeFile, rules: Covering) -> list[RuleMatch]:
        """Return the matches that no exception allows, in the order of the lines."""
        if not (rules and source.content and _is_text(source.content)):
            return []
        found = []
        for rule, entry, places in self._places(source, rules):
            blocks = rule.blocks_in(source) if places else None
            found += [
                RuleMatch(rule.memory, entry, source.path, place)
                for place in map(Extent._make, places)
                if (blocks is None or any(first <= place.line < stop for first, stop in blocks))
                and not _is_ignored(source, place)
            ]
        return sorted(found, key=lambda match: match.place)

    def _places(self, source: CodeFile, rules: Covering) -> Iterator[tuple[CodeRule, Forbidden, list[Any]]]:
        grammar = grammar_of(source)
        key = (source.id, grammar and grammar.name)
        known, text = dict(self._answers.get(key, {})), cache(source.utf8.decode)
        tree = cache(lambda grammar: structural.parse(text(), grammar))
        for rule, entry in ((rule, entry) for rule, entries in rules.items() for entry in entries):
            pattern, name = entry.pattern, entry.identity
            if name not in known:
                if entry.is_text:
                    places = self._in_text(rule, source.path, text(), pattern)
                elif self._can_match(rule, source, grammar, pattern) and grammar:
                    places = structural.find(tree(grammar), pattern, grammar)
                else:
                    places = None
                if places is None:
                    continue
                known[name] = [tuple(place) for place in places]
                self._answers[key] = known
            yield rule, entry, known[name]

    def _in_text(self, rule: CodeRule, path: str, text: str, pattern: str) -> list[Extent] | None:
        try:
            places = self._text_matcher.find(text, pattern)
        except ValueError:  # `check` and `review` report an invalid pattern in the memory that has it.
            return None
        if places is None:
            reason = f"the pattern `{pattern[:80]}` took too long on {path}, and was given up. Simplify it."
            self._note(rule, Unchecked(rule.memory.path, reason))
        return places

    def _can_match(self, rule: CodeRule, source: CodeFile, grammar: Grammar | None, pattern: str) -> bool:
        """Return False if the file need not be parsed for this pattern, or cannot be."""
        path = source.path
        has_words = structural.may_match(pattern, source.utf8)
        if grammar is None:
            if _is_program(path):
                self._note(rule, Unchecked(path, _NO_GRAMMAR, has_words))
            return False
        if not (has_words and structural.readings(pattern, grammar)):
            return False
        if len(source.content) > MAX_PARSED_BYTES:
            self._note(rule, Unchecked(path, _TOO_LARGE.format(MAX_PARSED_BYTES >> 20)))
            return False
        # Finding the column of a match takes as long as its line is.
        if source.is_minified:
            self._note(rule, Unchecked(path, _MINIFIED))
        return not source.is_minified

    def _note(self, rule: CodeRule, gap: Unchecked) -> None:
        gaps = self.unchecked.setdefault(rule, {})
        if gap.path not in gaps or gap.may_match > gaps[gap.path].may_match:
            gaps[gap.path] = gap


def quoted(reader: Reader, match: RuleMatch) -> RuleMatch:
    """Return the match with its line of code, in which secrets are hidden."""
    source = reader.checkout.source(match.path)
    line = "".join(reader.quoted_lines(source)[match.place.line : match.line] if source else ()).strip()
    return match._replace(text=line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…")


def _may_be_text(checkout: Checkout, path: str) -> bool:
    """For a file that is too large to read, or that is not on the disk."""
    try:
        with open(checkout.real_path(path) or "", "rb") as file:
            return _is_text(file.read(_BYTES_SNIFFED))
    except OSError:
        return True


def _is_text(content: bytes) -> bool:
    return b"\0" not in content[:_BYTES_SNIFFED] or content.startswith(UTF16_MARKS)


def _is_ignored(source: CodeFile, place: Extent) -> bool:
    """A formatter that wraps a call leaves the comment on its last line."""
    if b"mdmem-ignore" not in source.utf8:
        return False
    lines = (line for number in {place.line, place.end_line} for line in source.lines[number : number + 1])
    return any("mdmem-ignore" in line and _IGNORING_COMMENT.search(line) for line in lines)


@lru_cache(1)
def _is_program(path: str) -> bool:
    """Documents, settings and build files are no code that a structural pattern could be meant for."""
    return is_code(path) and not is_settings(path) and posixpath.splitext(path)[1].lower() not in _NO_PROGRAMS
