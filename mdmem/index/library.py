"""The parts of Whoosh that a search uses."""

import warnings

with warnings.catch_warnings():
    # Whoosh's source has constructs that newer Pythons warn of when they first compile it.
    warnings.simplefilter("ignore")
    from whoosh.filedb.filetables import OrderedHashReader
    from whoosh.filedb.structfile import StructFile

__all__ = ["OrderedHashReader", "StructFile", "snowball_stop_words"]


def snowball_stop_words(language: str) -> frozenset[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from whoosh.lang.stopwords import stoplists

    return frozenset(stoplists.get(language, ()))
