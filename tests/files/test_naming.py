from datetime import datetime

import pytest

from mdmem.files.naming import file_name, read_name, slug


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ('Why "v2"? A/B: results', "why-v2-a-b-results"),
        ("Don't retry ../../etc\\x", "dont-retry-etc-x"),
        ("订单服务 Очередь Größe हिन्दी", "订单服务-очередь-größe-हिन्दी"),
        ("🎉 <*>", "memory"),
        ("word " * 40, "-".join(["word"] * 12)),
        ("語" * 100, "語" * 20),
    ],
)
def test_a_slug_is_legal_everywhere_and_keeps_every_script(title, expected):
    assert slug(title) == expected


def test_a_name_gives_back_its_parts():
    name = file_name("Supplier comparison", datetime(2026, 3, 1, 9, 30), "k7m2q9xw4bte")
    assert name == "2026-03-01-0930-supplier-comparison-k7m2q9.md"
    assert read_name(f"memories/{name}", "k7m2q9xw4bte") == ("supplier-comparison", datetime(2026, 3, 1, 9, 30), True)
