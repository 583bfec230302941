import json

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from mdmem.sessions.jsonstream import CUT_MARK, LONGEST_STRING, JsonStream
from tests.sessions.samples import peak_while

TEXT = '{"a": "é\u2028"}\n{"a": 2}\n'
RECORDS = [{"a": "é\u2028"}, {"a": 2}]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-99999, 99999) | st.text(max_size=80),
    lambda values: st.lists(values) | st.dictionaries(st.text(max_size=5), values),
    max_leaves=20,
)


def stream(folder, content, **options):
    path = folder / "records"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return JsonStream(path, lambda key: key != "bulk", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_resaved_file_reads_as_a_clean_one(tmp_path, encoding):
    assert list(stream(tmp_path, TEXT.replace("\n", "\r\n\r\n").encode(encoding))) == RECORDS


def test_compressed_frames_are_read_in_turn(tmp_path):
    assert list(stream(tmp_path, zstandard.compress(TEXT.encode()) * 2)) == RECORDS * 2


def test_damaged_compression_is_an_os_error(tmp_path):
    with pytest.raises(OSError, match="compression"):
        list(stream(tmp_path, zstandard.compress(b"{}")[:4] + b"\xff" * 50))


@pytest.mark.parametrize("window", [32, 4096])
@pytest.mark.parametrize("damage", ['{"a": "cut' + "x" * 99, "garbage", '{"a":' * 5000 + "!", "\0\0\0"], ids=len)
def test_damage_is_counted_but_an_unfinished_last_line_is_not(tmp_path, damage, window):
    records = stream(tmp_path, f'{damage}\n{TEXT}7\n{{"a": "unfini', window=window)
    assert (list(records), records.damaged) == (RECORDS, 1)


def test_a_damaged_last_line_counts_once_it_has_ended(tmp_path):
    records = stream(tmp_path, TEXT + '{"a": 1,}\n')
    assert (list(records), records.damaged) == (RECORDS, 1)


@given(st.lists(VALUES, max_size=3), st.booleans(), st.sampled_from([None, 2]))
def test_values_larger_than_the_window_read_the_same(tmp_path_factory, values, ascii_only, indent):
    lines = [json.dumps({"a": value, "bulk": value}, ensure_ascii=ascii_only, indent=indent) for value in values]
    records = stream(tmp_path_factory.mktemp("json"), "\n".join(lines), window=32)
    assert list(records) == [{"a": value} for value in values]


def test_one_huge_line_is_never_held_whole(tmp_path):
    size = 10 * LONGEST_STRING
    records = stream(tmp_path, f'{{"bulk": "{"x" * size}", "a": "{"y" * size}", "b": 1}}')
    [record], peak = peak_while(lambda: list(records))
    assert peak < size
    assert (record["a"].lstrip("y"), record["b"]) == (CUT_MARK, 1)


def test_one_huge_list_is_never_held_whole(tmp_path):
    size = 10 * LONGEST_STRING
    items = json.dumps(["x" * (size // 1000)] * 1000)
    records = stream(tmp_path, f'{{"bulk": {items}, "a": {items}, "b": 1}}')
    [record], peak = peak_while(lambda: list(records))
    assert peak < size / 2
    assert (record["a"][-1], record["b"]) == (CUT_MARK, 1)


@pytest.mark.parametrize("indent", [None, 2])
def test_records_saved_as_one_array_read_the_same(tmp_path, indent):
    records = stream(tmp_path, json.dumps(RECORDS, indent=indent))
    assert (list(records), records.damaged) == (RECORDS, 0)
