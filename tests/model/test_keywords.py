from dataclasses import fields

import pytest

from mdmem import Changes, Draft, Query
from mdmem.model.keywords import ChangeFields, DraftFields, QueryFields


@pytest.mark.parametrize(
    ("form", "keywords", "positional"),
    [(Query, QueryFields, {"text"}), (Draft, DraftFields, {"title", "body"}), (Changes, ChangeFields, set())],
)
def test_every_field_is_a_typed_keyword(form, keywords, positional):
    assert {*keywords.__annotations__, *positional} == {field.name for field in fields(form)}
