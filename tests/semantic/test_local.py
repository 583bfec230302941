import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("tokenizers")

from mdmem.semantic.hub import model_folder
from mdmem.semantic.local import LocalModel
from mdmem.semantic.model import DEFAULT_MODEL, ModelError
from mdmem.semantic.tokenizing import TextTokenizer, word_piece_parts


def test_a_vector_does_not_depend_on_its_batch(real_model, tmp_path):
    model = LocalModel(real_model, tmp_path)
    alone = model.embed(["Tokens expire"], 30)
    assert alone.shape == (1, 384)
    assert (model.embed(["word " * 2000, "Tokens expire"], 30)[1] == alone[0]).all()


def test_a_copy_in_a_folder_is_the_same_model(real_model, tmp_path):
    copy = shutil.copytree(real_model, tmp_path / "copy")
    from_copy = LocalModel(model_folder(str(copy), tmp_path, download=False), tmp_path)
    assert from_copy.identity == LocalModel(real_model, tmp_path).identity


def test_the_prepared_copy_gives_the_same_vectors_and_is_made_again_when_damaged(real_model, tmp_path):
    texts = ["Tokens expire", "word " * 200]
    (unwritable := tmp_path / "file").touch()
    plain = LocalModel(real_model, unwritable)
    copy, signatures = tmp_path / "model.ort", []
    for damage in (None, None, lambda: copy.write_bytes(bytes(copy.stat().st_size)), copy.unlink):
        if damage:
            damage()
        model = LocalModel(real_model, tmp_path, for_queries=True)
        assert model.identity == plain.identity and (model.embed(texts, 30) == plain.embed(texts, 30)).all()
        signatures.append(copy.stat().st_mtime_ns)
    assert signatures[0] == signatures[1] < signatures[2] < signatures[3]


def test_a_short_text_gets_the_whole_vocabularys_tokens(real_model):
    file = real_model / "tokenizer.json"
    whole, trimmed = TextTokenizer(file, None), TextTokenizer(file, word_piece_parts(file))
    scraps = st.sampled_from(
        ["[SEP]", "[MASK]", "##", " ", "Straße", "İΣ", "unaffable", "x" * 101, "的桥", "\x1c", "\0"]
    )

    @given(st.lists(scraps | st.text(max_size=6), max_size=12).map(lambda parts: "".join(parts)[:200]))
    def check(text):
        assert trimmed.ids(text) == whole.ids(text)

    check()
    assert trimmed._whole is None


def test_an_unusable_folder_is_explained(tmp_path):
    with pytest.raises(ModelError, match="holds no model"):
        LocalModel(tmp_path, tmp_path)
    (tmp_path / "model.onnx").write_text("junk")
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match="cannot be loaded"):
        LocalModel(tmp_path, tmp_path)


def test_a_missing_model_is_not_downloaded_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr("mdmem.semantic.hub._download", pytest.fail)
    with pytest.raises(ModelError, match="mdmem index --embed"):
        model_folder("someone/absent", tmp_path, download=False)


def test_the_default_model_is_fetched_at_one_commit(tmp_path, monkeypatch):
    revisions = []
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, revision: revisions.append(revision))
    monkeypatch.setattr(
        "huggingface_hub.list_repo_files", lambda _, revision: revisions.append(revision) or ["model.onnx"]
    )

    def download(_, file, revision):
        revisions.append(revision)
        (tmp_path / file).touch()
        return tmp_path / file

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert model_folder(DEFAULT_MODEL, tmp_path, download=True) == tmp_path
    (revision,) = set(revisions)
    assert re.fullmatch("[0-9a-f]{40}", revision)
