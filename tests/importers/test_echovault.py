import pytest

from mdmem.importers import echovault
from mdmem.model.errors import InvalidInputError
from tests.importers.sources import CREATED, read, write_database
from tests.sessions.samples import NINE

VAULT_FILE = """\
---
project: shop
created: 2026-03-01T09:00:00+00:00
tags: [cache, a: b]
---

# 2026-03-01 Session

## Decisions

### Cache prices: a minute
<!-- memory-id: 1111-aaaa -->
**What:** Prices are cached.
**Why:** The supplier
limits requests.
**Source:** codex

<details>
### Options
**Why:** not a field
</details>

## Bugs Fixed

### Café totals
**What:** Rounded once.

## Archived

### Cache prices for a day
<!-- memory-id: 2222-bbbb -->
**What:** Too long.
**Category:** decision
**Superseded By:** 1111
"""


def write_vault(home, encoding="utf-8", newline="\n"):
    path = home / "vault/shop/2026-03-01-session.md"
    path.parent.mkdir(parents=True)
    path.write_text(VAULT_FILE, encoding, newline=newline)
    return path


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_vault_file_holds_many_memories(shop, tmp_path, encoding, newline):
    drafts, _ = read(echovault, shop, write_vault(tmp_path, encoding, newline))
    assert list(drafts) == ["Cache prices: a minute", "Café totals", "Cache prices for a day"]
    new, bug, old = drafts.values()
    assert (new.type, new.created, new.source, new.supersedes) == ("decision", NINE, "codex", [old.id])
    assert new.body == (
        "Prices are cached.\n\n## Why\n\nThe supplier\nlimits requests.\n\n"
        "## Details\n\n### Options\n**Why:** not a field"
    )
    assert (bug.type, bug.body, bug.status) == ("bugfix", "Rounded once.", "")
    assert (old.type, old.status) == ("decision", "archived")


def test_spaces_that_an_editor_made_unbreakable_hide_no_entry(shop, tmp_path):
    path = write_vault(tmp_path)
    path.write_text(VAULT_FILE.replace(" ", "\xa0"), "utf-8")
    new, bug, old = read(echovault, shop, path)[0].values()
    assert (new.supersedes, bug.type, old.status) == ([old.id], "bugfix", "archived")


def test_the_database_is_preferred_and_the_vault_adds_the_rest(shop, home):
    home = home / ".memory"
    from_vault, _ = read(echovault, shop, write_vault(home))
    common = {"what": "Cached.", "category": "learning", "created_at": CREATED, "tags": '["prices"]'}
    rows = [
        common | {"id": "1111-aaaa", "title": "Cache", "project": "shop", "related_files": '["src/prices.py"]'},
        common | {"id": "3333", "title": "Other", "project": "blog"},
    ]
    write_database(home / "index.db", memories=rows, memory_details=[{"memory_id": "1111-aaaa", "body": "More."}])
    drafts, reading = read(echovault, shop)
    assert list(drafts) == ["Cache", "Café totals", "Cache prices for a day"]
    cache = drafts["Cache"]
    assert cache.id == from_vault["Cache prices: a minute"].id
    assert (cache.type, cache.tags, cache.files[0].path) == ("discovery", ["prices"], "src/prices.py")
    assert cache.body == "Cached.\n\n## Details\n\nMore."
    assert reading.skipped == {"of another project: blog": 1}


def test_a_folder_with_neither_is_refused(shop):
    with pytest.raises(InvalidInputError, match="no vault"):
        read(echovault, shop, shop)
