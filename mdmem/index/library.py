"""The parts of Whoosh that the index uses."""

import warnings

with warnings.catch_warnings():
    # Whoosh's source has constructs that newer Pythons warn of when they first compile it.
    warnings.simplefilter("ignore")
    from whoosh.codec.whoosh3 import W3Codec, W3PostingsWriter, W3Segment, W3TermsReader
    from whoosh.filedb.filestore import FileStorage
    from whoosh.filedb.structfile import StructFile
    from whoosh.formats import Existence
    from whoosh.reading import TermNotFound

__all__ = [
    "Existence",
    "FileStorage",
    "StructFile",
    "TermNotFound",
    "W3Codec",
    "W3PostingsWriter",
    "W3Segment",
    "W3TermsReader",
    "snowball_stop_words",
]


def snowball_stop_words(language: str) -> frozenset[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from whoosh.lang.stopwords import stoplists

    return frozenset(stoplists.get(language, ()))
