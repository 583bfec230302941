"""All that rules match in the code today, old matches included."""

from collections import Counter
from collections.abc import Sequence

from mdmem.forbidding.rules import CodeRule
from mdmem.forbidding.scanner import Scanner, quoted
from mdmem.model.memory import Memory
from mdmem.model.rule_matches import RuleMatch, RuleMatches
from mdmem.model.validity import state_of
from mdmem.reader.reader import Reader


def survey(reader: Reader, memories: Sequence[Memory], limit: int | None = None) -> tuple[RuleMatches, ...]:
    """Count the matches of each memory's patterns, and give the first `limit` of them."""
    rules = list(map(CodeRule, memories))
    if not rules:
        return ()
    scanner, checkout = Scanner(reader), reader.checkout
    found: dict[int, list[RuleMatch]] = {id(memory): [] for memory in memories}
    files: Counter[CodeRule] = Counter()
    for path in checkout.files:
        if (covering := scanner.covering(rules, path)) and (source := scanner.read(checkout, path, covering)):
            for match in scanner.matches(source, covering):
                found[id(match.memory)].append(match)
        files.update(covering.keys())
    return tuple(
        RuleMatches(
            rule.memory,
            len(matches := found[id(rule.memory)]),
            tuple(quoted(reader, match) for match in matches[:limit]),
            files[rule],
            tuple(scanner.unchecked.get(rule, {}).values()),
            state_of(rule.memory, superseded=_is_superseded(reader.with_stores(), rule.memory)),
        )
        for rule in rules
    )


def _is_superseded(reader: Reader, memory: Memory) -> bool:
    doc = reader.by_path.get(memory.path)
    return doc is not None and reader.lineage.is_superseded(doc)
