"""Secrets that announce themselves: providers' tokens, and private keys."""

import re
from collections.abc import Iterator
from functools import cache

from mdmem.text.secrets.found import Secret

# These are strings, compiled on first use, to keep importing this module cheap.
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
_LONG_WORD = r"(?<![\w%\\./:+=-])[\w%\\./:+=-]{13,}"
_TOKEN_PLACEHOLDER = r"(?i)[_.-](?:x+|your[a-z_-]*)$|^[A-Z]{4}X+$|(?-i:^[a-z]+(?:[_-][a-z]{1,12}){3,}$)"


def find_tokens(text: str) -> Iterator[Secret]:
    kinds = ["", *_TOKENS]
    # Trying every pattern at every position is slow, and few words are long enough to hold a token.
    for word in re.finditer(_LONG_WORD, text, re.ASCII):
        for match in _token_pattern().finditer(text, *word.span()):
            if not re.search(_TOKEN_PLACEHOLDER, match[0][:200]):
                yield Secret(kinds[match.lastindex or 0], *match.span())


@cache
def _token_pattern() -> re.Pattern[str]:
    return re.compile(_TOKEN, re.ASCII)


# Private keys

_KEY_MARKER = r"----[- ]?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_GAP = r"""(?:[\s>"',#]|\\[nr]|\+\s){0,200}+"""
_KEY_HEADERS = rf"(?:{_KEY_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,200}}){{0,5}}"
_KEY_LINES = rf"(?:{_KEY_GAP}[A-Za-z0-9+/=]{{16,}}+)++(?:(?:\r?\n|\\n)[ \t>]{{0,40}}[A-Za-z0-9+/=]++(?![^\r\n\"\\]))?"
_KEY_LINES_REVERSED = rf"{_KEY_GAP}[A-Za-z0-9+/=]*+(?:{_KEY_GAP}[A-Za-z0-9+/=]{{60,}}+)++"
_KEY_ON_OWN_LINES = r"[ \t]*+(?:\r?\n|\\[rn])\W*+\w"


def find_private_keys(text: str) -> Iterator[Secret]:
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
