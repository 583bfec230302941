"""Text that speaks of the past or of an example, where a dead name is no mistake."""

import re

_RECORD_FILE = re.compile(
    r"(?:^|/)(?:(?:[\w.]*[-_.])?(?:change[-_]?logs?|release[-_ ]?notes?)(?:[-_.][^/]*)?"
    r"|(?:changes|news|releases|whats[-_]?new|breaking[-_]changes|deprecated?|deprecations|upgrading|upgrade[-_]guide"
    r"|migrating|migration[-_]guide)(?:[-_.]v?\d[^/]*)?\.\w+|(?-i:HISTORY|History)\.\w+)$|^history\.\w+$"
    r"|(?:^|/)(?:change[-_]?logs?(?:\.d)?|\.changeset|release[-_]?notes|releases|_posts)/",
    re.IGNORECASE,
)
_RECORD_HEADING = re.compile(
    r"\W*(?:change ?log|(?:revision|version|release) history|release notes|breaking changes|removed|deprecated|renamed"
    r"|past removals|v?\d+\.\d+\.\d+\W*(?:\d{4}-\d\d-\d\d\W*)?)(?: \w+)?\W*",
    re.IGNORECASE,
)
_GONE = r"(?:removed|deleted|dropped|replaced|retired|moved|merged|folded|inlined|split|superseded|eliminated)"
_SAYS_GONE = re.compile(
    rf"\b(?:(?:was|were|been|got|since|now|later|we|I) (?:\w+ )?{_GONE}|{_GONE} in (?:v?\d|version|favou?r|commit|#)"
    r"|renamed|formerly|previously|deprecated|obsolete|used to (?:be|have|live|exist)|(?:is|are) (?:now )?gone"
    r"|no longer (?:exists?|there|available|used|needed|supported|present|ha(?:s|ve)|uses?|ships?)|(?:not|n't) exist"
    r"|(?:was|were) (?:called|named)|got rid of|went away"
    r"|entfernt|umbenannt|gelöscht|supprimée?s?|renommée?s?|eliminad[oa]s?|renombrad[oa]s?|removid[oa]s?|удал[её]н\w*"
    r"|переименован\w*)\b|削除され|削除し[たま]|廃止|已删除|已移除|已废弃|重命名|삭제됨|제거됨",
    re.IGNORECASE,
)
# These say it only when they stand right beside the name, which a list of names may put a little way off.
_GONE_BEFORE = re.compile(
    rf"\b(?:{_GONE}|old|former|legacy|there is no|no more|was|migrated (?:away )?from|switched from)\b:?"
    r"(?: the| our)?(?:\W|\band\b)*$",
    re.IGNORECASE,
)
_GONE_AFTER = re.compile(
    rf"(?:\W|\band\b)*(?:\w+ )?(?:(?:is|are) (?:{_GONE}|now (?:called|named|\W))"
    rf"|became|{_GONE}(?:\W*$| to | into | by |\)))"
    r"|[\s`()]*(?:→|->|=>)\s",
    re.IGNORECASE,
)
_SUCCESSOR = re.compile(
    r"\b(?:by|with|to|into|use|now|became|in favou?r of|now (?:called|named))(?: the)?[\s`*\[]*$|(?:→|->|=>)[\s`]*$",
    re.IGNORECASE,
)
_NOT_A_SUCCESSOR = re.compile(r"\b(?:used to use|no longer use|along with|together with)[\s`]*$", re.IGNORECASE)
_AN_EXAMPLE = re.compile(
    r"\b(?:(?:this|that|our|following|previous|next|above)\s+(?:example|sample)|(?:example|sample)s?\s+(?:above|below))\b",
    re.IGNORECASE,
)


def is_record_file(path: str) -> bool:
    """A changelog, or the like."""
    return bool(_RECORD_FILE.search(path))


def is_record_heading(text: str) -> bool:
    return bool(_RECORD_HEADING.fullmatch(text))


def says_it_is_gone(before: str, after: str) -> bool:
    """`before` and `after` are the rest of a name's sentence. What took a removed thing's place is still claimed."""
    if before.count("~~") % 2:
        return True
    if _SUCCESSOR.search(before) and not _NOT_A_SUCCESSOR.search(before):
        return False
    before, after = (
        re.sub(r"`[^`]*`", "``", text) for text in (before.rstrip("`"), after.removeprefix("()").lstrip("`"))
    )
    return bool(_SAYS_GONE.search(f"{before}`` {after}") or _GONE_BEFORE.search(before) or _GONE_AFTER.match(after))


def tells_of_a_change(sentence: str) -> bool:
    """As in "went from 3 to 5", where the old value is no claim."""
    return bool(re.search(r"\b(?:from|was|were|not|now|instead|before|until)\b|→|->", sentence, re.IGNORECASE))


def speaks_of_an_example(paragraph: str) -> bool:
    return bool(_AN_EXAMPLE.search(paragraph))
