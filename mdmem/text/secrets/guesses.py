"""Whether a value that stands where a secret would is one, or only an example, a name or code."""

import re

_EXAMPLE_WORDS = (
    "pass|password|passwd|passphrase|pwd?|token|secret|key|example|sample|dummy|fake|test|demo|foo|bar|baz|value|"
    "string|text|varchar|boolean|required|optional|hidden|masked|redacted|removed|omitted|null|none|undefined|empty|"
    "wrong|invalid|incorrect"
)
_PLACEHOLDER = (
    r"(?i)^(?:\$[{(]|\$[a-z_]+$|(?-i:\$[A-Z_0-9]+$)|[<\[]|#?\{|%[(s]|%\w+%$)|\[REDACTED|\.\.\.|…|^[\Wx_]*$"
    r"|^your|change[_-]?me|placeholder|[_-]here$|[_-]x{4,}$"
    rf"|^(?:(?:my|db|the|some|super|top|very|new|old|user|api|not|a)[_ -]?){{0,3}}(?:(?:{_EXAMPLE_WORDS})[_ -]?){{1,3}}"
    r"(?:1|1234?)?!?$"
)
_CODE = (
    r"^[\w.:]*[(\[<]|^[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)+$|^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$"
    r"|^(?:[~.]*/(?:[a-z0-9_.-]{1,20}|Users)/|[a-z][a-z0-9+]*://|arn:|[=:])"
    r"|(?i:^(?:argon2|pbkdf2|sha-?\d|md5|base64|utf-?8|aes-?\d|[hre]s\d{3}$))"
)
_WORD = r"(?:[A-Z]?[a-z]{1,20}|[A-Z]{1,20}|(?:[A-Z]?[a-z]{2,20}+){2,6})\d{0,3}|\d{1,4}(?:[a-z]{1,3})?"
_NAME = rf"[-_$@]{{0,2}}(?:{_WORD})(?:[_./: -]{{1,2}}(?:{_WORD}))+|(?:[A-Z]?[a-z]{{2,}}+\d{{0,3}})+[A-Z]?"
_UNPRONOUNCEABLE = r"(?i)[b-df-hj-np-tv-xz]{6}|q[^u\W_]"
# Words, a range, a ratio, a date, a version, a ticket.
_PROSE = (
    r"[^\W\d]+(?:[-/][^\W\d]+)*[:?*]*|\d+(?:[-–]\d*|\+|-\w+)|v?\d+(?:[-/.:]\d+)+%?|[A-Z][A-Z0-9]{1,9}-\d{1,6}|!\d+|#\d+"
)
_SHORTEST_GENERATED = 12


def is_placeholder(value: str) -> bool:
    return bool(re.search(_PLACEHOLDER, value))


def is_code(value: str) -> bool:
    return bool(re.search(_CODE, value))


def is_prose(value: str) -> bool:
    return (" " in value or bool(re.fullmatch(_PROSE, value))) and not looks_generated(value)


def looks_generated(value: str) -> bool:
    if len(value) < _SHORTEST_GENERATED or not re.fullmatch(r"[!-~]+", value):
        return False
    if re.fullmatch(_NAME, value):
        return value.isalnum() and _is_gibberish(value)
    has_digits = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(has_digits) or len(re.findall(r"[a-z][A-Z]", value)) >= len(value) / 6 or _is_gibberish(value)


def _is_gibberish(value: str) -> bool:
    """Random letters have few vowels, and runs that no word has."""
    has_few_vowels = len(re.findall(r"(?i)[aeiou]", value)) < 0.3 * len(value)
    return value.isalnum() and len(value) >= 16 and has_few_vowels and bool(re.search(_UNPRONOUNCEABLE, value))
