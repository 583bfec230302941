"""Values that are secret because of where they stand: in a URL, a command, a header or an assignment."""

import re
from collections.abc import Iterator

from mdmem.text.secrets.found import Secret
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

_SECRET_NAME = (
    r"(?=[ckpst])(?:(?P<password>pass(?:word|wd|phrase)|(?<=[_;])pwd)|(?P<short>(?<=_)pass)|secret|token|credentials?"
    r"|(?P<key>key))(?P<suffix>(?:[_-][a-z0-9]{1,20}+|(?-i:[A-Z][a-z]{1,20}+)|\d{1,2}+){0,3}+)"
)
_TYPE = r"(?::[ ]?|[ ])(?:&(?:'static )?)?[a-z][\w.]{1,20}+(?:[\[<][\w., |]{1,30}[\]>]|[ ]?\|[ ]?\w{1,20}|\?)?[ ]"
_SIGN = (
    # `name = `, also after a subscript or a type.
    rf"(?:\\?[\"']\]?|\*\*|`|\[\d{{0,4}}\]|\])?(?:{_TYPE}(?==))?"
    r"[ \t]{0,20}(?P<sign>:=|=>|(?:\|\||\?\??)?=|:)(?:\*\*)?"
    # A name and its value in a Kubernetes manifest, or as attributes.
    r"|[\"']?,?\s{1,40}\"?(?P<listed>value)\"?[:=]"
    # Two arguments of a call, an XML element, and an option or a directive.
    r"|[\"'],(?=[ ]?[\"'])|(?P<element>>)(?=[^\s<]{1,200}+</)|(?P<space>[ ])"
)
_VALUE = (
    r"(?:[br]?\\?(?P<quote>[\"'`])(?P<quoted>(?:(?!\\?(?P=quote))[^\n]){1,4096}+)\\?(?P=quote)"
    r"|(?P<bare>(?:[^\s\"'`,;&<]|&(?!\w{1,40}=|&)|<(?!/))++))"
)
_ASSIGNMENT = rf"(?i){_SECRET_NAME}(?:{_SIGN})[ \t]{{0,20}}{_VALUE}"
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


def find_values(text: str) -> Iterator[Secret]:
    yield from _in_urls(text)
    yield from _in_commands(text)
    yield from _authorizations(text)
    yield from _assignments(text)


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


def _assignments(text: str) -> Iterator[Secret]:
    assignment, position = re.compile(_ASSIGNMENT), 0
    while match := assignment.search(text, position):
        group = "quoted" if match["quote"] else "bare"
        value = match[group] if match["quote"] else match[group].rstrip(".)}")
        start = match.start(group)
        if _is_secret_value(value[:_LONGEST_JUDGED], match):
            kind = "password" if match["password"] or match["short"] else "assigned secret"
            yield Secret(kind, start, start + len(value))
            position = match.end()
        else:
            # What is no secret may hold the next name, as in `key: token=…`.
            position = max(match.end("suffix"), match.end() - _LONGEST_JUDGED)


def _is_secret_value(value: str, assignment: re.Match[str]) -> bool:
    if len(value) < 6 or is_placeholder(value) or is_code(value) or re.search(_DESCRIPTIONS, assignment["suffix"]):
        return False
    before = assignment.string[max(assignment.start() - _LONGEST_NAME, 0) : assignment.start()]
    if assignment["space"] and not re.search(_TAKES_A_VALUE, before):
        return False
    if assignment["key"] and not _is_secret_key(assignment["key"], before):
        return False
    if looks_generated(value):
        return True
    # A password may be chosen by a person, so where the name leaves no doubt, less evidence is needed.
    names_a_password = assignment["password"] or (assignment["short"] and re.search(_ACCOUNTS, before))
    is_assigned = assignment["sign"] or assignment["listed"] or assignment["element"]
    if not (names_a_password and is_assigned and re.fullmatch(_COPIES, assignment["suffix"])):
        return False
    if re.search(r"[^\x00-\u052f]", value):
        return False
    if assignment["quote"] in ('"', "'") and (assignment["sign"] != ":" or " " not in value):
        return not re.search(r"(?i)password\b", value)
    # Without quotes, plain words are prose or a variable, but for the `DB_PASSWORD=word` of an environment file.
    return bool(re.match(r"[A-Z_0-9]+=\S", assignment[0])) or not is_prose(value)


def _is_secret_key(key: str, before: str) -> bool:
    """Most keys are those of a table or a cache, but an environment variable's is usually a credential."""
    is_variable = key.isupper() and before.endswith("_") and not re.search(_PLAIN_KEYS, before)
    return is_variable or bool(re.search(_SECRET_KEYS, before))
