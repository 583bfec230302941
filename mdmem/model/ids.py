"""Memory ids: 12 characters of Crockford's base32, the first a letter so that YAML never reads a number."""

import os

ID_LENGTH = 12
SHORT_LENGTH = 6
_LETTERS = "abcdefghjkmnpqrstvwxyz"
_ALPHABET = "0123456789" + _LETTERS


def random_id() -> str:
    return _encode(os.urandom(16))


def derived_id(seed: str) -> str:
    """The same id for the same seed, on every machine and in every release."""
    import hashlib

    return _encode(hashlib.sha256(seed.encode("utf-8", "backslashreplace")).digest())


def could_start_an_id(text: str) -> bool:
    return SHORT_LENGTH <= len(text) <= ID_LENGTH and text[0] in _LETTERS and not text.strip(_ALPHABET)


def _encode(entropy: bytes) -> str:
    number, first = divmod(int.from_bytes(entropy), len(_LETTERS))
    return _LETTERS[first] + "".join(_ALPHABET[number >> 5 * place & 31] for place in range(ID_LENGTH - 1))
