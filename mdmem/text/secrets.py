"""Finds secrets in text, so that they never reach a file that git would share.

Every built-in search is linear in the text: a repeat is bounded, or cannot fail once it has run far.
"""

import math
import re
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mdmem.model.errors import ConfigError

if TYPE_CHECKING:
    import regex

REDACTED = "[REDACTED]"
MAX_PATTERNS = 100
MAX_PATTERN_LENGTH = 500
MAX_PATTERN_COPIES = 10_000
PATTERN_SECONDS = 3.0
_MAX_ROUNDS = 5


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def find_secrets(text: str, patterns: Sequence[str] = ()) -> list[Secret]:
    """The secrets in `text`, in order and without overlaps. `patterns` are further regular expressions."""
    found = [
        *_tagged(text),
        *_private_keys(text),
        *_tokens(text),
        *_url_passwords(text),
        *_command_passwords(text),
        *_authorizations(text),
        *_assignments(text),
        *_configured(text, patterns),
    ]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def redact(text: str, patterns: Sequence[str] = ()) -> tuple[str, list[str]]:
    """`text` with each secret replaced whole, and the kinds of secret found, each named once."""
    kinds: list[str] = []
    # Taking one secret out can lay bare another that was glued to it.
    for _ in range(_MAX_ROUNDS):
        secrets = find_secrets(text, patterns)
        if not secrets:
            break
        kinds += [secret.kind for secret in secrets]
        starts = [0, *(secret.end for secret in secrets)]
        ends = [*(secret.start for secret in secrets), len(text)]
        text = REDACTED.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    return text, list(dict.fromkeys(kinds))


# Tokens that announce themselves. These are strings, compiled on first use, to keep importing this module cheap.

_TOKENS = {
    "GitHub token": r"gh[pousr]_\w{20,}|github_pat_\w{22,}",
    "GitLab token": r"gl(?:pat|ptt|dt|rt|cbt|ft|imt|oas|soat|agent)-[\w-]{20,}(?:\.[\w-]+)*",
    "Anthropic key": r"sk-ant-[\w-]{20,}",
    "OpenAI key": r"sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|sk-[A-Za-z0-9]{20}[\w-]*",
    "AWS access key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",
    "Google key": r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20}[\w-]*(?:\.[\w-]+)*|1//0[\w-]{40,}",
    "Slack token": r"(?:xoxe\.)?xox[abeoprs]-\d[\w-]{9,}|xapp-\d-[\w-]{10,}",
    "Slack webhook": r"https://hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{20,}",
    "Discord webhook": r"https://discord(?:app)?\.com/api/webhooks/\d{5,25}/[\w-]{20,}",
    "Stripe key": r"[sr]k_(?:live|test|prod)_\w{16,}|whsec_[\w+/=]{24,}",
    "npm token": r"npm_[A-Za-z0-9]{30,}",
    "PyPI token": r"pypi-Ag[\w-]{30,}",
    "RubyGems key": r"rubygems_[0-9a-f]{48,}",
    "Hugging Face token": r"hf_[A-Za-z0-9]{30,}",
    "SendGrid key": r"SG\.[\w-]{16,32}\.[\w-]{16,}",
    "Twilio key": r"SK[0-9a-f]{32}\b",
    "Mailchimp key": r"[0-9a-f]{32}-us\d{1,2}\b",
    "Telegram token": r"(?:bot)?\d{8,10}:AA[\w-]{30,}",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}",
    "Square token": r"sq0(?:atp|csp)-[\w-]{22,}",
    "DigitalOcean token": r"do[opr]_v1_[0-9a-f]{40,}",
    "Docker token": r"dckr_(?:pat|oat)_[\w-]{20,}",
    "Vault token": r"hv[sbr]\.[\w-]{24,}",
    "Doppler token": r"dp\.(?:pt|ct|sa|st(?:\.[\w-]{1,35})?)\.[A-Za-z0-9]{40,}",
    "Databricks token": r"dapi[0-9a-f]{32,}(?:-\d)?",
    "Grafana token": r"glsa_\w{32,}|glc_[\w+/=]{32,}",
    "Sentry token": r"sntry[su]_[\w+/=]{40,}",
    "Atlassian token": r"ATATT3[\w=-]{40,}",
    "Linear key": r"lin_api_[A-Za-z0-9]{30,}",
    "Notion token": r"ntn_[A-Za-z0-9]{40,}|secret_[A-Za-z0-9]{43}\b",
    "Postman key": r"PMAK-[0-9a-f-]{40,}",
    "Supabase key": r"sbp_[0-9a-f]{40,}|sb_secret_[\w-]{20,}",
    "Tailscale key": r"tskey-[a-z]{3,10}-[\w-]{20,}",
    "API key": r"(?:gsk_|xai-|pplx-|r8_|nvapi-|pul-|nfp_|pscale_(?:tkn|pw)_|figd_|NRAK-)[A-Za-z0-9]{26}[\w-]*",
    "age key": r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    "JWT": r"eyJ(?<![_-]eyJ)[\w-]{8,}+\.[\w-]*+\.[\w-]*+(?:\.[\w-]{16,}+){0,2}",
}
# A token starts a word, or follows an escape as in a JSON string or a URL.
_TOKEN_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_TOKEN = _TOKEN_START + "(?:" + "|".join(f"(?:{pattern})()" for pattern in _TOKENS.values()) + ")"
_TOKEN_PLACEHOLDER = r"(?i)[_.-](?:x+|your[a-z_-]*)$|^[A-Z]{4}X+$|(?-i:^[a-z]+(?:[_-][a-z]{1,12}){3,}$)"


def _tokens(text: str) -> Iterator[Secret]:
    kinds = ["", *_TOKENS]
    for match in re.finditer(_TOKEN, text, re.ASCII):
        if not re.search(_TOKEN_PLACEHOLDER, match[0][:200]):
            yield Secret(kinds[match.lastindex or 0], *match.span())


# Private keys

_KEY_MARKER = r"----[- ]?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_GAP = r"""(?:[\s>"',#]|\\[nr]|\+\s){0,200}+"""
_KEY_HEADERS = rf"(?:{_KEY_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,200}}){{0,5}}"
_KEY_LINES = rf"(?:{_KEY_GAP}[A-Za-z0-9+/=]{{16,}}+)++(?:(?:\r?\n|\\n)[ \t>]{{0,40}}[A-Za-z0-9+/=]++(?![^\r\n\"\\]))?"
_KEY_LINES_REVERSED = rf"{_KEY_GAP}[A-Za-z0-9+/=]*+(?:{_KEY_GAP}[A-Za-z0-9+/=]{{60,}}+)++"
_KEY_ON_OWN_LINES = r"[ \t]*+(?:\r?\n|\\[rn])\W*+\w"


def _private_keys(text: str) -> Iterator[Secret]:
    """Whole blocks, and blocks that lost either end. A marker with no key beside it is only prose."""
    markers = list(re.finditer(_KEY_MARKER, text))
    for before, marker, after in zip([None, *markers], markers, [*markers[1:], None], strict=False):
        if marker[1] == "BEGIN":
            body = text[marker.end() : after.start() if after else None]
            lines = re.match(_KEY_HEADERS + _KEY_LINES, body)
            if after and after[1] == "END" and (lines or re.match(_KEY_ON_OWN_LINES, body)):
                yield Secret("private key", marker.start(), after.end())
            elif lines:
                yield Secret("private key", marker.start(), marker.end() + lines.end())
        elif lines := re.match(_KEY_LINES_REVERSED, text[before.end() if before else 0 : marker.start()][::-1]):
            yield Secret("private key", marker.start() - lines.end(), marker.end())
    for putty in re.finditer(rf"Private-Lines: \d+{_KEY_LINES}", text):
        yield Secret("private key", *putty.span())


# Values that are secret because of where they stand

_PLACEHOLDER = (
    r"(?i)^(?:\$[{(]|\$[a-z_]+$|(?-i:\$[A-Z_0-9]+$)|[<\[]|#?\{|%[(s]|%\w+%$)|\[REDACTED|\.\.\.|…|^[\Wx_]*$"
    r"|^(?:my|db|the)?[_-]?(?:pass(?:word|wd)?|pwd?|token)$|^your|change[_-]?me|placeholder|[_-]here$|[_-]x{4,}$"
)
_URL_PASSWORD = (
    r"://[^\s:/?#\[\"'`]{0,100}+:(?!\d{1,5}[/?#,)\"'`])"
    # First a password that holds both `@` and `/`, where what follows its `@` is no host's name.
    r"((?:[^\s@\"`]{0,50}+@[^\s@/.:\"`]{0,50}+/[^\s@:,\"`]{0,50}+(?<!/)"
    r"|[^\s/\"`]{1,300}(?=@)|[^\s@\"`]{1,100}+))@(?=[\w\[$<{/])"
)
_COMMAND_PASSWORD = (
    r"(?:\bcurl [^\n]{0,300}?(?<= )(?:-u|--user)[ =]?[\"']?[^\s:]{1,100}+:|\bmysql\w{0,5} [^\n]{0,300}?(?<= )-p[\"']?"
    r"|\bsshpass -p ?[\"']?|(?P<spaced>--password [\"']?))(?P<value>[^\s\"'`]{4,200}+)"
)
_AUTHORIZATION = (
    r"(?:[Bb]earer|BEARER|[Aa]uthorization[\"']?[:=] ?[\"']?(?P<scheme>[Bb]asic|[Tt]oken|Bot|ApiKey))"
    r"[ \t]{1,4}(?P<value>[\w~+/=-](?:[\w~+/=-]|\.(?=\w))++)"
)
_ASSIGNMENT = (
    r"(?i)(?=[acepst])(?:(?P<password>pass(?:word|wd|phrase)|(?<=_)pass|(?<=[_;])pwd)|secret|token|credentials?"
    r"|(?:api|access|account|auth|secret|private|signing|encryption)[_ -]?key(?:_base)?)"
    r"(?:\\?[\"']|\*\*|`)?[ \t]{0,20}(?P<sign>:=|=>|=|:)(?:\*\*)?[ \t]{0,20}"
    r"(?:\\?(?P<quote>[\"'`])(?P<quoted>(?:(?!\\?(?P=quote))[^\n]){1,4096}+)\\?(?P=quote)"
    r"|(?P<bare>(?:[^\s\"'`,;&]|&(?!\w{1,40}=|&))++))"
)
_CODE_OR_WORDS = (
    r"^[\w.:]*[(\[<]|^[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)+$|^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$"
    r"|^(?:[~.]*/[\w.-]{1,20}/|[a-z][a-z0-9+]*://|arn:|[=:])"
    r"|(?i:^(?:argon2|pbkdf2|sha-?\d|md5|base64|utf-?8|aes-?\d|[hre]s\d{3}$))"
)
_NAME = r"(?:[A-Za-z]{1,20}\d{0,3}|\d{1,4})(?:[_./ -](?:[A-Za-z]{1,20}\d{0,3}|\d{1,4}))+|(?:[A-Z]?[a-z]{2,}+\d{0,3})+"


def _url_passwords(text: str) -> Iterator[Secret]:
    for match in re.finditer(_URL_PASSWORD, text):
        if not re.search(_PLACEHOLDER, match[1]):
            yield Secret("password in a URL", *match.span(1))


def _command_passwords(text: str) -> Iterator[Secret]:
    for match in re.finditer(_COMMAND_PASSWORD, text):
        # Prose names the option too, as in "the --password flag".
        is_prose = match["spaced"] and re.fullmatch(r"-.*|[^\W\d]+(?:-[^\W\d]+)*\W*", match["value"])
        if not is_prose and not re.search(_PLACEHOLDER, match["value"]):
            yield Secret("password in a command", *match.span("value"))


def _authorizations(text: str) -> Iterator[Secret]:
    for match in re.finditer(_AUTHORIZATION, text, re.ASCII):
        value = match["value"][:200]
        is_basic = (match["scheme"] or "").lower() == "basic" and len(value) >= 8 and not value[1:].islower()
        if (is_basic or _looks_generated(value)) and not re.search(_PLACEHOLDER, value):
            yield Secret("authorization header", *match.span("value"))


def _assignments(text: str) -> Iterator[Secret]:
    assignment = re.compile(_ASSIGNMENT)
    for match in assignment.finditer(text):
        group = "quoted" if match["quote"] else "bare"
        value = match[group] if match["quote"] else match[group].rstrip(".)}")
        start = match.start(group)
        if _is_secret_value(value[:200], match):
            yield Secret("password" if match["password"] else "assigned secret", start, start + len(value))


def _is_secret_value(value: str, assignment: re.Match[str]) -> bool:
    if re.search(_PLACEHOLDER, value) or re.search(_CODE_OR_WORDS, value):
        return False
    if not assignment["password"]:
        return _looks_generated(value)
    if len(value) < 6 or re.search(r"[^\x00-\u052f]", value):
        return False
    if assignment["quote"] in ('"', "'") and (assignment["sign"] != ":" or " " not in value):
        return not re.search(r"(?i)password\b", value)
    # Without quotes, plain words are prose or a variable, but for the `DB_PASSWORD=word` of an environment file.
    if re.match(r"[A-Z]+=\S", assignment[0]):
        return True
    is_words = re.fullmatch(r"[^\W\d]+(?:[-/][^\W\d]+)*[:?*]*|\d+(?:[-–]\d*|\+|-\w+)", value)
    return " " not in value and not is_words


def _looks_generated(value: str) -> bool:
    if len(value) < 12 or not re.fullmatch(r"[!-~]+", value) or re.fullmatch(_NAME, value):
        return False
    has_digits = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(has_digits) or len(re.findall(r"[a-z][A-Z]", value)) >= len(value) / 6


# Text that its author marked

_TAG = r"(?i)<(/?)(private|redacted)(?:\s[^<>\n]{0,100})?(?<!/)>"


def _tagged(text: str) -> Iterator[Secret]:
    """From each tag to the one that closes it or, failing that, to the end of the text."""
    tags = list(re.finditer(_TAG, text))
    if not tags:
        return
    code_spans = re.finditer(r"`[^`\n]+`", text)
    span = next(code_spans, None)
    opened: dict[str, list[tuple[re.Match[str], bool]]] = {"private": [], "redacted": []}
    for tag in tags:
        while span and span.end() <= tag.start():
            span = next(code_spans, None)
        in_code = span is not None and span.start() < tag.start()
        if span and span.span() == (tag.start() - 1, tag.end() + 1):
            continue
        stack = opened["private" if tag[2][0] in "pP" else "redacted"]
        if not tag[1]:
            stack.append((tag, in_code))
        elif stack:
            opening, _ = stack.pop()
            if not re.compile(r"[\s.…]*").fullmatch(text, opening.end(), tag.start()):
                yield Secret("private text", opening.start(), tag.end())
    end = len(text.rstrip())
    for tag, in_code in opened["private"] + opened["redacted"]:
        if tag.end() < end and not in_code and not _only_resembles_a_tag(tag, text):
            yield Secret("private text", tag.start(), end)


def _only_resembles_a_tag(tag: re.Match[str], text: str) -> bool:
    """`PKey<Private>` is a type, `<private key>` a placeholder, `token=<redacted>` a value that is already gone."""
    before, after = text[max(tag.start() - 10, 0) : tag.start()], text[tag.end() : tag.end() + 1]
    if tag[2].istitle() and re.search(r"\w\Z", before):
        return True
    if tag[0][len(tag[2]) + 1 : -1].strip() and "=" not in tag[0]:
        return True
    is_value = re.search(r"""(?:[=:] ?["']?|Bearer )\Z""", before) and not after.isalnum()
    return tag[2].lower() == "redacted" and bool(is_value)


# Patterns from the repository's settings, which nobody has vouched for


def _configured(text: str, patterns: Sequence[str]) -> Iterator[Secret]:
    if len(patterns) > MAX_PATTERNS:
        raise ConfigError(f"there are {len(patterns)} secret patterns. Keep at most {MAX_PATTERNS}.")
    deadline = time.process_time() + PATTERN_SECONDS
    for pattern in patterns:
        compiled = _compile(pattern)
        try:
            matches = list(compiled.finditer(text, timeout=max(deadline - time.process_time(), 0.001)))
        except (TimeoutError, MemoryError) as error:
            raise _refusal(pattern, "takes too long to match") from error
        for match in matches:
            start, end = match.span()
            around = text[max(end - len(REDACTED), 0) : start + len(REDACTED)]
            if start < end and REDACTED not in around:
                yield Secret("configured pattern", start, end)


def _compile(pattern: str) -> "regex.Pattern[str]":
    import regex

    if len(pattern) > MAX_PATTERN_LENGTH:
        raise _refusal(pattern, f"is longer than {MAX_PATTERN_LENGTH} characters")
    # Spaces and comments could hide a repeat count from the estimate below.
    if re.search(r"\(\?[a-zA-Z01]*x", pattern):
        raise _refusal(pattern, "uses verbose mode, (?x)")
    if _copies(pattern) > MAX_PATTERN_COPIES:
        raise _refusal(pattern, "repeats too much")
    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise _refusal(pattern, f"is not a valid regular expression ({error})") from error


def _copies(pattern: str) -> int:
    """An upper bound on how often compiling copies a part: it unrolls repeats, and has no timeout."""
    of_groups = [int(count or 1) + 1 for count in re.findall(r"\)(?:\{(\d+)|\+)", pattern)]
    of_characters = [int(count) for count in re.findall(r"(?<!\))\{(\d+)", pattern)]
    return math.prod(of_groups) * (1 + sum(of_characters))


def _refusal(pattern: str, problem: str) -> ConfigError:
    return ConfigError(f"the secret pattern {pattern[:80]!r} {problem}. Correct or simplify it in the settings.")
