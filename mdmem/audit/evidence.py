"""The few lines of code that would decide a claim: where its names are defined, or its rarest words stand together."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from mdmem.alerts.inquiry import Inquiry
from mdmem.audit.lines import Line
from mdmem.audit.report import Evidence
from mdmem.claims.kinds import KINDS, MENTIONS
from mdmem.claims.model import Probe
from mdmem.code.definition_lines import definition_starts
from mdmem.code.paths import is_test

_MOST_PLACES, _MOST_TERMS, _MOST_FILES = 3, 16, 6
_SHARE_OF_THE_BEST = 0.8
_LINES_OF_A_PLACE, _LONGEST_LINE = 2, 200


def word_probes(line: Line) -> list[Probe]:
    return [Probe("word", each) for each in line.terms[:_MOST_TERMS]]


def evidence_for(inquiry: Inquiry, line: Line) -> tuple[Evidence, ...]:
    places = dict.fromkeys([*_of_alerts(line), *_definitions(inquiry, line), *_by_words(inquiry, line)])
    found: dict[Evidence, None] = {}
    for path, index in list(places)[:_MOST_PLACES]:
        source = inquiry.checkout.source(path)
        quoted = inquiry.checkout.quoted_lines(source)[index : index + _LINES_OF_A_PLACE] if source else []
        lines = ((number, text.strip()) for number, text in enumerate(quoted, index + 1))
        found |= {
            Evidence(path, number, text[:_LONGEST_LINE]): None for number, text in lines if re.search(r"\w", text)
        }
    return tuple(found)


def _of_alerts(line: Line) -> Iterator[tuple[str, int]]:
    return ((each.path, each.path_line - 1) for each in line.alerts if each.path_line)


def _definitions(inquiry: Inquiry, line: Line) -> Iterator[tuple[str, int]]:
    claims = [each for each in line.claims if each.kind in MENTIONS and not KINDS[each.kind].paths]
    names = dict.fromkeys(each.owner if each.name.endswith("=") else each.name for each in claims)
    probes = [Probe("value", name) for name in names if name.isidentifier()]
    homes = inquiry.finder.definitions_now(probes, 3)
    # A name that several files define does not say which of them is meant.
    for probe, path in [(each, path) for each in probes for path in homes[each][:1] if len(homes[each]) < 3]:
        if source := inquiry.checkout.source(path):
            yield from (
                (path, source.utf8.count(b"\n", 0, at)) for at in list(definition_starts(source, probe.name))[:1]
            )


def _by_words(inquiry: Inquiry, line: Line) -> Iterator[tuple[str, int]]:
    finder = inquiry.finder
    candidates = finder.candidates_now(word_probes(line))
    total = len(inquiry.checkout.files) + 1
    weights = {probe.name.lower(): math.log(total / len(paths)) for probe, paths in candidates.items() if paths}
    scores = Counter[str]()
    for probe, paths in candidates.items():
        scores.update({path: weights[probe.name.lower()] for path in paths if not is_test(path)})
    named = [path for claim in line.claims if claim.kind == "path" for path in finder.paths.ending_with(claim.name)[:1]]
    best = []
    for path in dict.fromkeys([*named, *sorted(scores, key=lambda each: (-scores[each], each))[:_MOST_FILES]]):
        source = inquiry.checkout.source(path)
        lines = source.lines if source and not source.is_minified else []
        lowered = (re.sub("[-_]", "", text.lower()) for text in lines)
        keys = [(re.sub("[-_]", "", word), weight) for word, weight in weights.items()]
        by_line = [sum(weight for word, weight in keys if word in text) for text in lowered]
        if by_line and (most := max(by_line)):
            best.append((path not in named, -most, path, by_line.index(most)))
    least = _SHARE_OF_THE_BEST * max((-each[1] for each in best), default=0)
    return ((path, index) for is_other, score, path, index in sorted(best) if -score >= least or not is_other)
