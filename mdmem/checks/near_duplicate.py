"""Current memories that say nearly the same, found without comparing every pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.reader.reader import Reader
from mdmem.reader.wording import Wording

# Stricter than the hint given on saving, since a warning can fail a build.
_ALIKE_WITH_THE_SAME_CLAIMS = 0.8
_ALIKE = 0.9
_REPETITIVE_TYPES = ("checkpoint", "handoff")
_MOST_RARE_TERMS = 40
_MOST_PER_TERM = 50
_MOST_COMPARED = 8


def find(scan: Scan) -> Iterator[Finding]:
    """Yield a finding for each memory that repeats an older one, if either of the two is being scanned."""
    reader, rows = scan.reader, scan.reader.rows
    docs = [doc for doc in reader.current if _is_compared(reader, doc)]
    docs.sort(key=lambda doc: (rows[doc].created, rows[doc].path))
    wordings = {doc: Wording.of(reader.snapshot.document(doc)) for doc in docs}
    frequency = Counter(term for wording in wordings.values() for term in wording.terms)
    older: dict[str, list[int]] = defaultdict(list)
    for doc, wording in wordings.items():
        # Two texts this alike share a term among the rarest third of each.
        rare = sorted(sorted(wording.terms), key=frequency.__getitem__)[: len(wording.terms) // 3 + 1]
        rare = [term for term in rare if frequency[term] > 1][:_MOST_RARE_TERMS]
        candidates = Counter(other for term in rare for other in older[term][-_MOST_PER_TERM:])
        for other, _ in candidates.most_common(_MOST_COMPARED):
            if (scan.is_read(doc) or scan.is_read(other)) and _are_duplicates(wording, wordings[other]):
                yield _finding(reader, doc, other)
                break
        for term in rare:
            older[term].append(doc)


def find_by_search(scan: Scan) -> Iterator[Finding]:
    """For an editor's one file. It asks the index, where `find` reads every memory."""
    reader, rows, document = scan.reader, scan.reader.rows, scan.reader.snapshot.document
    for doc in (doc for doc in scan.current if _is_compared(reader, doc)):
        similar = (other for other in reader.similar(reader.memory(doc)) if _is_compared(reader, other))
        older = (
            each for each in similar if (rows[each].created, rows[each].path) < (rows[doc].created, rows[doc].path)
        )
        repeated = [each for each in older if _are_duplicates(Wording.of(document(doc)), Wording.of(document(each)))]
        yield from (_finding(reader, doc, other) for other in repeated[:1])


def _is_compared(reader: Reader, doc: int) -> bool:
    return not reader.is_included(doc) and reader.rows[doc].type not in _REPETITIVE_TYPES


def _finding(reader: Reader, doc: int, other: int) -> Finding:
    message = f"near-duplicate of {reader.rows[other].path}. Merge them, or let one supersede the other."
    return Finding(reader.rows[doc].path, 1, "warning", message, reader.rows[other].path)


def _are_duplicates(one: Wording, other: Wording) -> bool:
    alike = one.similarity(other)
    if alike < _ALIKE_WITH_THE_SAME_CLAIMS or (alike < 1 and _are_about_other_code(one, other)):
        return False
    return alike >= _ALIKE or one.claims == other.claims


def _are_about_other_code(one: Wording, other: Wording) -> bool:
    """Tell whether the two are tied to different code. Such memories are no duplicates, however alike they read."""
    ours, theirs = ({(tie.path, tie.symbol, tie.start) for tie in each.document.memory.files} for each in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)
