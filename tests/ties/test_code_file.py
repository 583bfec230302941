from pathlib import Path

import pytest

from mdmem.code.code_file import CodeFile

SAMPLES = sorted(path for path in (Path(__file__).parent / "samples").iterdir() if path.is_file())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_the_quick_look_lets_every_symbol_through(sample):
    source = CodeFile(sample.name.removesuffix(".txt"), sample.read_bytes())
    names = [source.outline.name_of(symbol) for symbol in source.outline.symbols]
    assert names
    assert all(map(source.may_define, names))


@pytest.mark.parametrize("symbol", ["Cache.get", "get_all", "Stor"])
def test_a_file_that_lacks_a_word_of_the_name_is_passed_over_unparsed(symbol):
    source = CodeFile("a.py", b"class Store:\n    def get(self):\n        return forget_all()\n")
    assert not source.may_define(symbol)
    assert "outline" not in vars(source)


def test_a_part_of_a_name_brings_the_symbols_that_hold_it_to_the_front():
    outline = CodeFile("a.py", b"def first(): ...\ndef resolve_pager_command(): ...\ndef paper(): ...\n").outline
    assert [*map(outline.name_of, outline.nearest_first("pager"))] == ["paper", "resolve_pager_command", "first"]
