"""Text that speaks of the past or of an example, where a dead name is no mistake."""

import re
from collections.abc import Iterable

_RECORD_HEADING = re.compile(
    r"\W*(?:change ?log|(?:revision|version|release) history|release notes|breaking changes|removed|deprecated|renamed"
    r"|past removals|v?\d+\.\d+\.\d+\W*(?:\d{4}-\d\d-\d\d\W*)?|v\d+\.\d+\.\d+ ?[-–—:] .*)(?: \w+)?\W*",
    re.IGNORECASE,
)
_PROPOSING_HEADING = re.compile(
    r"(?i)[\W\d]*(?:decision (?:outcome|drivers)|propos(?:al|ed)|(?:goals\W+(?:and )?)?non-goals|open questions)\b"
)
# What a decision record lists under these was only thought of.
_WEIGHED_HEADING = re.compile(
    r"[\W\d]*(?:(?:considered|rejected|other) (?:options|alternatives)|(?:alternatives?|options)(?: considered)\W*$"
    r"|alternatives$|pros and cons|(?:option|alternative) (?:\d+|[A-Z])\b)",
    re.IGNORECASE,
)
# "Migrations" alone are as often a database's.
_UPGRADE_HEADING = re.compile(
    r"(?i)\b(?:upgrad(?:e|ing)|migrati(?:on|ng))(?: guide| from |\b.* v?\d)|\bv?\d[\w.]* (?:upgrade|migration)\b"
    r"|^\W*upgrading\W*$"
)
_GONE = (
    r"(?:removed|deleted|dropped|replaced|retired|moved|merged|folded|inlined|split|superseded|eliminated|renamed"
    r"|deprecated|obsolete|gone)"
)
_GONE_IN_OTHER_LANGUAGES = (
    r"entfernt|umbenannt|gelöscht|supprimé|renommé|eliminad[oa]|renombrad[oa]|removid[oa]|удал[её]н|переименован"
    r"|削除され|削除し[たま]|廃止|已删除|已移除|已废弃|重命名|삭제됨|제거됨"
)
# A word says that a thing is gone only if it is said of that thing, which a list of names may put a little way off.
# "`load_cart` skips deprecated coupons" says nothing of the kind.
_LIST = r"(?:\W|\b(?:and|or)\b)*"
_GONE_BEFORE = re.compile(
    rf"(?:\b(?:{_GONE}|old|former(?:ly)?|previously|legacy|there is no|no more|was|were|got rid of"
    r"|used to (?:be|have|use)|no longer (?:ha(?:s|ve)|uses?|ships?)|(?:migrated (?:away )?|switched |renamed )from"
    rf")\b(?: called| named)?|{_GONE_IN_OTHER_LANGUAGES}):?(?: the| our)?{_LIST}$",
    re.IGNORECASE,
)
_GONE_AFTER = re.compile(
    rf"{_LIST}(?:\w+,? )??(?:which |that )?(?:"
    rf"(?:is|are|was|were|got|ha(?:s|ve|d) (?:\w+ )?been) (?:\w+ )?{_GONE}\b|(?:is|are) now (?:called|named|\W)"
    rf"|became|went away|used to |{_GONE}(?:\W*$| (?:to|into|by|in) |\))|do(?:es)? ?n[o']t exist"
    r"|(?:is |are )?no longer (?:exists?|there|available|used|needed|supported|present)"
    rf")|[\s`()]*(?:→|->|=>)\s|\W*(?:\w+ ){{0,3}}\w{{0,4}}(?:{_GONE_IN_OTHER_LANGUAGES})",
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
_A_MOMENT = re.compile(
    r"\b(?:since|from|before|until|prior|as of|added|introduced|dropped|fixed|upgrad\w+|migrat\w+|was|were|had|older"
    r"|earlier|below|example)\b|e\.g\.|→|->",
    re.IGNORECASE,
)
_SOME_OF = re.compile(
    r"\b(?:such as|like|includ\w+|examples?|etc|others?|more|some|key|main|common|core|important)\b|e\.g\.|\.\.\.|…",
    re.IGNORECASE,
)


def is_record_heading(text: str) -> bool:
    return bool(_RECORD_HEADING.fullmatch(text) or _WEIGHED_HEADING.match(text))


def is_upgrade_heading(text: str) -> bool:
    return bool(_UPGRADE_HEADING.search(text[:200]))


def introduces_an_old_version(text: str) -> bool:
    """Recognise the label of the first of two examples, as in "**Before (v1):**"."""
    return bool(re.fullmatch(r"(?i)\W*(?:before|previously|old)\W*(?:\([^()]*\)\W*)?", text[:200]))


def introduces_a_sample(text: str) -> bool:
    """Tell whether the block after these words shows the reader's project, or what a program makes there."""
    return bool(re.search(r"(?i)\b(?:your|example|typical|scaffold\w*|creates?|generates?|add)\b", text[-200:]))


def is_proposal(headings: Iterable[str]) -> bool:
    """Recognise a decision record or a design, whose examples are sketches of code that was not written yet."""
    return any(_WEIGHED_HEADING.match(each) or _PROPOSING_HEADING.match(each) for each in headings)


def says_it_is_gone(before: str, after: str) -> bool:
    """Judge a name by the rest of its sentence. What took a removed thing's place is still claimed to exist."""
    if before.count("~~") % 2:
        return True
    if _SUCCESSOR.search(before[-40:]) and not _NOT_A_SUCCESSOR.search(before[-40:]):
        return False
    before, after = (
        re.sub(r"`[^`]*`", "``", text) for text in (before.rstrip("`"), after.removeprefix("()").lstrip("`"))
    )
    return bool(_GONE_BEFORE.search(before[-80:]) or _GONE_AFTER.match(after))


def tells_of_a_change(sentence: str) -> bool:
    """Recognise "went from 3 to 5", where the old value is no claim."""
    return bool(re.search(r"\b(?:from|was|were|not|now|instead|before|until)\b|→|->", sentence, re.IGNORECASE))


def dates_something(before: str, after: str) -> bool:
    """Tell whether a version or a count marks a moment, as in "since React 17", and so stays true."""
    return bool(_A_MOMENT.search(f"{before[-60:]} {after[:25]}"))


def refers_to_a_page(before: str, name: str) -> bool:
    """Recognise "see `HOOKS.md`". A page that is merely named may be one that the reader or a program writes."""
    return name.endswith(".md") and bool(
        re.search(r"(?i)\b(?:see(?: also)?|(?:documented|described) in)[ `*]*$", before)
    )


def gives_an_example(before: str) -> bool:
    """Tell whether the name after these words may be made up."""
    return bool(re.search(r"(?i)(?:e\.g\.|for example|\blike)\W*$", before))


def is_open_list(sentence: str) -> bool:
    """Tell whether the words around a list say that it gives only some examples."""
    return bool(_SOME_OF.search(sentence))


def speaks_of_an_example(paragraph: str) -> bool:
    return bool(_AN_EXAMPLE.search(paragraph))
