import shutil

import pytest

pytest.importorskip("tokenizers")

from mdmem.semantic.hub import model_folder
from mdmem.semantic.local import LocalModel
from mdmem.semantic.model import ModelError


def test_a_vector_does_not_depend_on_its_batch(real_model):
    model = LocalModel(real_model)
    alone = model.embed(["Tokens expire"], 30)
    assert alone.shape == (1, 384)
    assert (model.embed(["word " * 2000, "Tokens expire"], 30)[1] == alone[0]).all()


def test_a_copy_in_a_folder_is_the_same_model(real_model, tmp_path):
    copy = shutil.copytree(real_model, tmp_path / "copy")
    assert LocalModel(model_folder(str(copy), tmp_path, download=False)).identity == LocalModel(real_model).identity


def test_an_unusable_folder_is_explained(tmp_path):
    with pytest.raises(ModelError, match="holds no model"):
        LocalModel(tmp_path)
    (tmp_path / "model.onnx").write_text("junk")
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match="cannot be loaded"):
        LocalModel(tmp_path)


def test_a_missing_model_is_not_downloaded_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr("mdmem.semantic.hub._download", pytest.fail)
    with pytest.raises(ModelError, match="mdmem index --embed"):
        model_folder("someone/absent", tmp_path, download=False)
