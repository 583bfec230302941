"""Which addresses of other repositories may be stored and given to git. A clone's settings can hold any text."""

import re
from urllib.parse import unquote

from mdmem.model.errors import InvalidInputError

_SCHEMES = ("https", "http", "ssh", "git", "file")
_URL = re.compile(r"(?P<scheme>[A-Za-z][\w+.-]*)://(?:(?P<user>[^/]*)@)?(?P<host>[^/]*)(?P<path>.*)", re.DOTALL)
# As for git, this is ssh's short form only if no slash comes before the colon. One letter there is a Windows drive.
_SHORT_SSH = re.compile(r"(?![A-Za-z]:[/\\])(?:(?P<user>[^/]*)@)?(?P<host>\[[^/\]]*\]|[^/:]*):(?P<path>.*)", re.DOTALL)
_HOST = re.compile(r"(?:\w[\w.-]*|\[[0-9A-Fa-f:.]+\])(?::\d{1,5})?")
_USER = re.compile(r"\w[\w.@+-]*")
_LONGEST, _LONGEST_WEB_USER = 2000, 24


def check_address(address: str) -> None:
    """Raise unless git can only take `address` for a repository, and it holds no credential."""
    if _has_credential(address):
        raise InvalidInputError(
            f"the address {shown_address(address)} holds a password or a token, which must not be committed. Leave it "
            "out: git then uses your own credential helper or ssh key."
        )
    if not _is_plain(address):
        raise InvalidInputError(
            f"{shown_address(address)!r} is refused, since git could take it for an option or a command. Give an "
            "address such as https://example.com/org/memory.git or git@example.com:org/memory.git, or a folder."
        )


def is_local_path(address: str) -> bool:
    return _parts(address) is None


def shown_address(address: str) -> str:
    """Without what may be a credential."""
    if not _has_credential(address):
        return address[:_LONGEST]
    return re.sub(r"^([\w+.-]+://)?.*@", r"\1[REDACTED]@", address[:_LONGEST], flags=re.DOTALL).partition("?")[0]


def _parts(address: str) -> dict[str, str] | None:
    found = _URL.fullmatch(address) or _SHORT_SSH.fullmatch(address)
    return {"scheme": "ssh"} | found.groupdict("") if found else None


def _has_credential(address: str) -> bool:
    """Tell whether the address holds a password or a token. A very long user name is taken for a token."""
    if len(address) > _LONGEST or (parts := _parts(address)) is None:
        return False
    user, is_web = unquote(parts["user"]), parts["scheme"].lower() in ("http", "https")
    # A password with a slash in it ends the host's part early.
    is_cut = re.search(r":\d*\D", parts["host"].rpartition("]")[2]) is not None and "@" in parts["path"]
    return ":" in user or is_cut or (is_web and (len(user) > _LONGEST_WEB_USER or "?" in parts["path"]))


def _is_plain(address: str) -> bool:
    if not 0 < len(address) <= _LONGEST or address != address.strip() or not unquote(address).isprintable():
        return False
    if address.startswith("-") or re.match(r"[^/\[]*::", address):
        return False
    if (parts := _parts(address)) is None:
        return True
    has_host = _HOST.fullmatch(parts["host"]) or (parts["scheme"] == "file" and not parts["host"])
    has_user = not parts["user"] or _USER.fullmatch(unquote(parts["user"]))
    return bool(parts["scheme"] in _SCHEMES and has_host and has_user) and not parts["path"].startswith("-")
