"""The parts of Whoosh that the index uses."""

import warnings

with warnings.catch_warnings():
    # Whoosh's source has constructs that newer Pythons warn of when they first compile it.
    warnings.simplefilter("ignore")
    from whoosh import fields, formats
    from whoosh.codec.whoosh3 import W3Codec, W3PostingsWriter, W3Segment
    from whoosh.filedb.filestore import FileStorage
    from whoosh.reading import SegmentReader, TermNotFound

__all__ = [
    "FileStorage",
    "SegmentReader",
    "TermNotFound",
    "W3Codec",
    "W3PostingsWriter",
    "W3Segment",
    "fields",
    "formats",
    "snowball_stop_words",
]


def snowball_stop_words(language: str) -> frozenset[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from whoosh.lang.stopwords import stoplists

    return frozenset(stoplists.get(language, ()))
