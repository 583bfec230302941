"""Values that are secret because of where they stand: in a URL, a command, a header or an assignment."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from mdmem.text.secrets.found import NOT_A_SECRET, Secret
from mdmem.text.secrets.guesses import is_code, is_placeholder, is_prose, looks_generated

_URL_PASSWORD = (
    r"://[^\s:/?#\[\"'`]{0,100}+:(?!\d{1,5}[/?#,)\"'`])"
    # First a password that holds both `@` and `/`, where what follows its `@` is no host's name.
    r"((?:[^\s@\"`]{0,50}+@[^\s@/.:\"`]{0,50}+/[^\s@:,\"`]{0,50}+(?<!/)"
    # In `image:tag@sha256:…`, the `@` leads to a digest.
    r"|[^\s/\"`]{1,300}(?=@)|[^\s@\"`]{1,100}+))@(?=[\w\[$<{/])(?!sha\d{3}:)"
)
_URL_TOKEN = r"(?<=http)s?://([\w.~%+=-]{16,300}+)(?::(?:x-oauth-basic)?)?@(?=[\w\[$<{])"
_COMMAND_PASSWORD = (
    r"(?:\bcurl [^\n]{0,300}?(?<= )(?:-u|--user)[ =]?[\"']?[^\s:]{1,100}+:|\bmysql\w{0,5} [^\n]{0,300}?(?<= )-p[\"']?"
    r"|\bsshpass -p ?[\"']?|\bredis-cli [^\n]{0,300}?(?<= )-a [\"']?|\bdocker login [^\n]{0,300}?(?<= )-p [\"']?"
    r"|(?P<spaced>--password [\"']?))(?P<value>[^\s\"'`]{4,200}+)"
)
_SQL_PASSWORD = (
    r"(?:\bPASSWORD|(?i:\b(?:with|encrypted|login) password|\bidentified (?:with \w{1,40} )?by))"
    r"\s{1,4}[NE]?(['\"])(?P<value>[^'\"\n]{4,200}+)\1"
)
_AUTHORIZATION = (
    r"(?:[Bb]earer|BEARER|[Aa]uthorization[\"']?[:=] ?[\"']?(?P<scheme>[Bb]asic|[Tt]oken|Bot|ApiKey))"
    r"[ \t]{1,4}(?P<value>[\w~+/=-](?:[\w~+/=-]|\.(?=\w))++)"
)
_COMMAND_WORDS = ("curl ", "mysql", "sshpass", "redis-cli", "docker login", "password", "identified ")

_NAME_WORDS = ("pass", "pwd", "secret", "token", "credential", "key")
_SECRET_NAME = (
    r"(?:(?P<password>pass(?:word|wd|phrase)|(?<=[_;])pwd)|(?P<short>(?<=_)pass)|(?P<secret>secret)|token"
    r"|credentials?|(?P<key>key))(?P<suffix>(?:[_-][a-z0-9]{1,20}+|(?-i:[A-Z][a-z]{1,20}+)|\d{1,2}+){0,3}+)"
)
_TYPE = r"(?::[ ]?|[ ])(?:&(?:'static )?)?[a-z][\w.]{1,20}+(?:[\[<][\w., |]{1,30}[\]>]|[ ]?\|[ ]?\w{1,20}|\?)?[ ]"
_SIGN = (
    # `name = `, also after a subscript or a type.
    rf"(?:\\?[\"']\]?|\*\*|`|\[\d{{0,4}}\]|\])?(?:{_TYPE}(?==))?"
    r"[ \t]{0,20}(?P<sign>:=|=>|(?:\|\||\?\??)?=|:)(?:\*\*)?"
    # A name and its value in a Kubernetes manifest, or as attributes.
    r"|[\"']?,?\s{1,40}\"?(?P<listed>value)\"?[:=]"
    # A default, as in `getenv("NAME", "value")`; an XML element; a sentence; and an option or a directive.
    r"|(?P<default>[\"'],(?=[ ]?[\"'])|[\"']?[\])]?[ ](?:\|\||\?\?|or)(?=[ ][\"']))"
    r"|(?P<element>>)(?=[^\s<]{1,200}+</)|(?P<said>`?[ ](?:is|was)[ ])|(?P<space>[ ])"
)
_VALUE = (
    r"(?:[br]?\\?(?P<quote>[\"'`])(?P<quoted>(?:(?!\\?(?P=quote))[^\n]){1,4096}+)\\?(?P=quote)"
    r"|(?P<bare>(?:[^\s\"'`,;&<]|&(?!\w{1,40}=|&)|<(?!/))++))"
)
_ASSIGNMENT = rf"(?i){_SECRET_NAME}(?:{_SIGN})[ \t]{{0,20}}{_VALUE}"
# A long value starts on the line after its name, or goes on there: in YAML, in triple quotes, or as joined strings.
_OPENS_A_BLOCK = (
    rf"(?i){_SECRET_NAME}[\"']?(?:{_TYPE})?[ \t]{{0,20}}[:=][ \t]{{0,20}}"
    r"(?:[br]?[\"'`]{1,3}\\?|[|>][+-]?|[(\\])?(?=\r?\n)"
)
_NEXT_PIECE = (
    r"[\"']?[ \t+.\\]{0,8}\r?\n[ \t+]{0,80}[br]?(?P<quote>[\"']?)(?P<piece>[\w+/.~-]{4,4096}+={0,2})"
    r"(?=(?:\\n)?[\"'`]{0,3}[ \t+.,;)\\]{0,8}\r?$)"
)
_SECRET_KEYS = (
    r"(?i)(?:api|access|account|auth|secret|private|sign(?:ing)?|encrypt(?:ion)?|master|licen[sc]e|admin|app|client"
    r"|service|deploy|hmac|jwt|aes|subscription|shared|role|webhook)[_ .-]?$"
)
_PLAIN_KEYS = (
    r"(?i)(?:pub(?:lic|lishable)?|site|cache|primary|foreign|sort|partition|row|object|s3|idempotency|routing|project"
    r"|issue|gpg|host|storage|lock|dedup\w*)_$"
)
_ACCOUNTS = (
    r"(?i)(?:db|database|sql|pg|postgres|mongo|redis|rabbit(?:mq)?|smtp|mail|ftp|ssh|ldap|proxy|auth|admin|root|user"
    r"|login|default|store|key|wifi)_$"
)
_COPIES = r"(?i)(?:[_-]?(?:prod(?:uction)?|stag(?:e|ing)|dev|test|qa|uat|live|local|old|new|admin|root|base|\d+))*"
_DESCRIPTIONS = (
    r"(?i)(?:id|hash|sha\d*|digest|checksum|fingerprint|name|arn|ur[il]|path|file|address|type|version|prefix|commit"
    r"|regex|pattern|format|at|expir[a-z]+|algorithm|class|pub(?:lic)?)s?$"
)
_TAKES_A_VALUE = r"(?:(?<![\w-])--?|\b(?:ENV|ARG|define|setx?|setenv|set -g?x) )[\w-]*$"
_LONGEST_NAME = 60
_LONGEST_JUDGED = 200
_LONGEST_WORD = 15


def find_values(text: str) -> Iterator[Secret]:
    cleared = _without_marked_lines(text)
    # Every note passes here when it is indexed, so a search runs only where one of its words stands.
    lowered = cleared.encode("ascii", "replace").lower().decode()
    names = sorted(found.start() for word in _NAME_WORDS for found in re.finditer(word, lowered))
    if "@" in lowered:
        yield from _in_urls(cleared)
    if any(word in lowered for word in _COMMAND_WORDS):
        yield from _in_commands(cleared)
    if "bearer" in lowered or "authorization" in lowered:
        yield from _authorizations(cleared)
    yield from _assignments(cleared, names)
    yield from _blocks(cleared, names)


def _without_marked_lines(text: str) -> str:
    """`text` with blanks in place of each line that its author has marked as holding no secret."""
    if NOT_A_SECRET not in text:
        return text
    return "\n".join(" " * len(line) if NOT_A_SECRET in line else line for line in text.split("\n"))


def _in_urls(text: str) -> Iterator[Secret]:
    for match in re.finditer(_URL_PASSWORD, text):
        if not is_placeholder(match[1]) and match[1] != "x-oauth-basic":
            yield Secret("password in a URL", *match.span(1))
    for match in re.finditer(_URL_TOKEN, text):
        if looks_generated(match[1]) and not is_placeholder(match[1]):
            yield Secret("token in a URL", *match.span(1))


def _in_commands(text: str) -> Iterator[Secret]:
    for match in re.finditer(_COMMAND_PASSWORD, text):
        value = match["value"]
        # Prose names the option too, as in "the --password flag".
        is_words = match["spaced"] and re.fullmatch(r"-.*|[^\W\d]+(?:-[^\W\d]+)*\W*", value)
        if (not is_words or looks_generated(value)) and not is_placeholder(value):
            yield Secret("password in a command", *match.span("value"))
    for match in re.finditer(_SQL_PASSWORD, text):
        if not is_placeholder(match["value"]):
            yield Secret("password in a command", *match.span("value"))


def _authorizations(text: str) -> Iterator[Secret]:
    for match in re.finditer(_AUTHORIZATION, text, re.ASCII):
        value = match["value"][:_LONGEST_JUDGED]
        is_basic = (match["scheme"] or "").lower() == "basic" and len(value) >= 8 and not value[1:].islower()
        if (is_basic or looks_generated(value)) and not is_placeholder(value):
            yield Secret("authorization header", *match.span("value"))


def _assignments(text: str, names: list[int]) -> Iterator[Secret]:
    position = 0
    for name in names:
        if name < position or not (match := re.compile(_ASSIGNMENT).match(text, name)):
            continue
        group = "quoted" if match["quote"] else "bare"
        value = match[group] if match["quote"] else match[group].rstrip(".)}")
        start = match.start(group)
        if verdict := _verdict(value[:_LONGEST_JUDGED], match):
            kind = "password" if match["password"] or match["short"] else "assigned secret"
            yield Secret(kind, start, start + len(value), verdict == "sure")
            if match["quote"]:
                pieces = takewhile(lambda piece: piece["quote"], _pieces(text, start + len(value)))
                yield from (Secret(kind, *piece.span("piece"), verdict == "sure") for piece in pieces)
            position = match.end()
        else:
            # What is no secret may hold the next name, as in `key: token=…`.
            position = max(match.end("suffix"), match.end() - _LONGEST_JUDGED)


def _blocks(text: str, names: list[int]) -> Iterator[Secret]:
    for match in filter(None, (re.compile(_OPENS_A_BLOCK).match(text, name) for name in names)):
        pieces = list(_pieces(text, match.end())) if _names_a_secret(match) else []
        value = "".join(piece["piece"] for piece in pieces)[:_LONGEST_JUDGED]
        if looks_generated(value) and not is_placeholder(value) and not is_code(value):
            yield from (Secret("assigned secret", *piece.span("piece")) for piece in pieces)


def _pieces(text: str, position: int) -> Iterator[re.Match[str]]:
    """The lines after `position` that each hold nothing but one more piece of a value."""
    while piece := re.compile(_NEXT_PIECE, re.MULTILINE).match(text, position):
        yield piece
        position = piece.end()


def _verdict(value: str, assignment: re.Match[str]) -> Literal["sure", "unsure"] | None:
    if len(value) < 6 or is_placeholder(value) or is_code(value) or not _names_a_secret(assignment):
        return None
    before = _before(assignment)
    if assignment["space"] and not re.search(_TAKES_A_VALUE, before):
        return None
    if looks_generated(value):
        return "unsure" if assignment["said"] else "sure"
    if re.search(r"[^\x00-\u052f]", value) or not re.fullmatch(_COPIES, assignment["suffix"]):
        return None
    # A password may be chosen by a person, so where the name leaves no doubt, less evidence is needed.
    names_a_password = assignment["password"] or (assignment["short"] and re.search(_ACCOUNTS, before))
    is_variable = assignment.string[assignment.start() : assignment.end("suffix")].isupper()
    if names_a_password and (assignment["sign"] or assignment["listed"] or assignment["element"]):
        return _password_verdict(value, assignment)
    if names_a_password and assignment["said"]:
        return None if is_prose(value) or not re.search(r"\d", value) else "unsure"
    # `JWT_SECRET = "two words"`. A token may well be a parser's, and most keys are a table's.
    is_credential = names_a_password or assignment["secret"] or (assignment["key"] and re.search(_SECRET_KEYS, before))
    is_literal = assignment["quote"] in ('"', "'") and (assignment["sign"] or assignment["default"])
    return "unsure" if is_variable and is_credential and is_literal else None


def _password_verdict(value: str, assignment: re.Match[str]) -> Literal["sure", "unsure"] | None:
    if assignment["quote"] in ('"', "'") and (assignment["sign"] != ":" or " " not in value):
        return None if re.search(r"(?i)password\b", value) else "sure"
    if re.match(r"[A-Z_0-9]+=\S", assignment[0]):  # the `DB_PASSWORD=word` of an environment file
        return "sure"
    after = assignment.string[assignment.end() : assignment.end() + _LONGEST_NAME]
    if not is_prose(value):
        # `Password: bcrypt12 rounds` may be a sentence.
        is_in_a_sentence = assignment["sign"] == ":" and value.isalnum() and re.match(r" [^\W\d]", after)
        return "unsure" if is_in_a_sentence else "sure"
    # One word that ends its line is a password or a remark. Among other words it is prose, unless it is very long.
    is_alone = re.match(r"[ \t]*(?:[#`<\r\n]|\Z)", after) and (assignment["quote"] or assignment["bare"] == value)
    is_word = re.fullmatch(r"[^\W\d_]+(?:-[^\W\d_]+){2,}|[^\W\d_]+", value) and value[1:].islower()
    is_a_variable = assignment["sign"] == "=" and assignment.string[assignment.end("sign")] in " \t"
    is_long = len(value) > _LONGEST_WORD and value.isalpha()
    return "unsure" if is_word and (is_long or (is_alone and not is_a_variable)) else None


def _names_a_secret(match: re.Match[str]) -> bool:
    is_plain_key = match["key"] and not _is_secret_key(match["key"], _before(match))
    return not is_plain_key and not re.search(_DESCRIPTIONS, match["suffix"])


def _before(match: re.Match[str]) -> str:
    return match.string[max(match.start() - _LONGEST_NAME, 0) : match.start()]


def _is_secret_key(key: str, before: str) -> bool:
    """Most keys are those of a table or a cache, but an environment variable's is usually a credential."""
    is_variable = key.isupper() and before.endswith("_") and not re.search(_PLAIN_KEYS, before)
    return is_variable or bool(re.search(_SECRET_KEYS, before))
