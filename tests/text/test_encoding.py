import pytest

from mdmem import InvalidInputError
from mdmem.text.encoding import decode

PATH = "memories/note.md"
NOTES = [
    ("cp1251", "# Пул соединений\n\nПул слишком мал для ночной выгрузки.\n", "выгрузки"),
    ("gbk", "# 缓存规则\n\n缓存在十五分钟后过期，需要重新加载。\n", "过期"),
    ("cp932", "# キャッシュの規則\n\n十五分で期限が切れます。\n", "期限"),
    ("cp949", "# 캐시 규칙\n\n캐시는 십오 분 뒤에 만료된다.\n", "규칙"),
    ("big5", "# 快取規則\n\n快取在十五分鐘後過期，我們需要重新載入。\n", "過期"),
    ("cp1252", "# Größe ändern\n\nDie Größe wird täglich geprüft.\n", "täglich"),
    ("utf-16-be", "\ufeff# Größe ändern\n\nDie Größe wird täglich geprüft.\n", "täglich"),
    ("utf-32-le", "\ufeff# Größe ändern\n\nDie Größe wird täglich geprüft.\n", "täglich"),
]


@pytest.mark.parametrize(("encoding", "text", "word"), NOTES, ids=[each[0] for each in NOTES])
def test_a_note_is_found_and_edited_in_its_own_encoding(repo, encoding, text, word):
    file = repo.write(PATH, text.encode(encoding))
    assert repo.titles(word) == [text.partition("# ")[2].partition("\n")[0]]
    repo.store.edit(PATH, append=word)
    assert file.read_bytes() == f"{text}\n{word}\n".encode(encoding)


@pytest.mark.parametrize("text", ['Send `<meta charset="windows-1251">`.\n', "GIF89a é\n", ""])
def test_utf_8_is_never_taken_for_something_else(text):
    assert decode(text.encode()) == (text, "utf-8", b"", False)


def test_a_note_that_mixes_encodings_is_warned_of_and_not_edited(repo):
    raw = "Очередь пуста, и всё хорошо.\n".encode() + b"\x93quoted\x94\n"
    file = repo.write(PATH, raw)
    assert "not valid UTF-8" in repo.store.search("очередь").warnings[0]
    assert repo.titles("очередь") == ["note"]
    with pytest.raises(InvalidInputError, match="UTF-8"):
        repo.store.edit(PATH, append="More.")
    assert file.read_bytes() == raw
