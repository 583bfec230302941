"""Turning text into a model's token ids.

Loading a whole vocabulary takes ten times as long as embedding a query. WordPiece can only use the entries that occur
in the text, so a short text gets a tokenizer with just those, and the same ids.
"""

import json
import struct
from bisect import bisect_right
from pathlib import Path

from tokenizers import Tokenizer
from tokenizers.models import WordPiece

MAX_TOKENS = 256
_SHORT_CHARACTERS = 200
_ID = struct.Struct("<I")
_BERT = ["BertNormalizer", "BertPreTokenizer", "WordPiece"]

WordPieceParts = tuple[str, str, bytes]
"""A tokenizer's JSON with only its added tokens in the vocabulary; all tokens, sorted; and their ids.

The tokens have a space between them, since a text loads several times as quickly as a dictionary.
"""


def word_piece_parts(file: Path) -> WordPieceParts | None:
    """None unless the tokenizer is of BERT's kind."""
    settings = json.loads(file.read_bytes())
    model, added = settings["model"], settings.get("added_tokens", ())
    kinds = [(settings.get(part) or {}).get("type") for part in ("normalizer", "pre_tokenizer", "model")]
    if kinds != _BERT or not all(each["content"] in model["vocab"] for each in added):
        return None
    vocabulary = model["vocab"]
    model["vocab"] = {token: vocabulary[token] for token in (model["unk_token"], *(each["content"] for each in added))}
    tokens = sorted(token for token in vocabulary if " " not in token)
    return json.dumps(settings), " ".join(tokens), b"".join(_ID.pack(vocabulary[token]) for token in tokens)


class TextTokenizer:
    """Threads may share it."""

    def __init__(self, file: Path, parts: WordPieceParts | None) -> None:
        self._file = file
        self._parts = (parts[0], parts[1].split(" "), parts[2]) if parts else None
        self._whole = None if parts else _configured(Tokenizer.from_file(str(file)))

    def ids(self, text: str) -> list[int]:
        is_spared = len(text) <= _SHORT_CHARACTERS and self._whole is None
        tokenizer = _trimmed(*self._parts, text) if self._parts and is_spared else self.load_whole()
        ids: list[int] = tokenizer.encode(text).ids
        return ids

    def load_whole(self) -> Tokenizer:
        if self._whole is None:
            self._whole = _configured(Tokenizer.from_file(str(self._file)))
        return self._whole


def _trimmed(settings: str, tokens: list[str], ids: bytes, text: str) -> Tokenizer:
    tokenizer = _configured(Tokenizer.from_str(settings))
    model, kept = tokenizer.model, tokenizer.get_vocab()
    # An added token, such as `[SEP]`, cuts a word in two, and each part is still a stretch of the normalised text.
    for word in tokenizer.normalizer.normalize_str(text).split():
        stretches = {word[start:end] for end in range(len(word) + 1) for start in range(end)}
        pieces = (prefix + each for each in stretches for prefix in ("", model.continuing_subword_prefix))
        for piece in pieces:
            if tokens[(place := bisect_right(tokens, piece) - 1)] == piece:
                (kept[piece],) = _ID.unpack_from(ids, place * _ID.size)
    tokenizer.model = WordPiece(
        kept,
        unk_token=model.unk_token,
        continuing_subword_prefix=model.continuing_subword_prefix,
        max_input_chars_per_word=model.max_input_chars_per_word,
    )
    return tokenizer


def _configured(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer
