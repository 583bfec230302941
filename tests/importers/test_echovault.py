import re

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


def stored(**columns):
    return {
        "project": "shop",
        "title": "Cache prices: a minute",
        "what": "Prices are cached.",
        "why": "The supplier",
    } | columns


def test_an_entry_whose_row_was_deleted_is_skipped_and_counted(shop, tmp_path):
    write_vault(tmp_path)
    write_database(tmp_path / "index.db", memories=[stored(id="9999", title="Another")])
    drafts, reading = read(echovault, shop, tmp_path)
    assert "Cache prices: a minute" not in drafts
    assert [(count, "deleted there" in reason) for reason, count in reading.skipped.items()] == [(1, True)]
    assert "Cache prices: a minute" in read(echovault, shop, tmp_path / "vault")[0]


def test_rows_that_got_new_ids_are_imported_once_under_the_vaults_id(shop, tmp_path):
    original = read(echovault, shop, write_vault(tmp_path))[0]["Cache prices: a minute"]
    write_database(tmp_path / "index.db", memories=[stored(id="8888"), stored(id="9999")])
    drafts = list(echovault.read(tmp_path, read(echovault, shop, tmp_path)[1]))
    assert [(each.id, "### Options" in each.body) for each in drafts if each.title == original.title] == [
        (original.id, True)
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "### Options\n**What we tried**: Redis\n</details>",
        "### Options\n**What:** Redis\n</details>",
        "</details>\n\n### Options\n<!-- memory-id: 7777 -->\n**What:** \n\n<details>\nRedis\n</details>",
    ],
)
def test_a_heading_within_details_is_part_of_them(shop, tmp_path, heading):
    path = write_vault(tmp_path)
    path.write_text(VAULT_FILE.replace("### Options\n**Why:** not a field\n</details>", heading), "utf-8")
    drafts, _ = read(echovault, shop, path)
    assert [draft.type for draft in drafts.values()] == ["decision", "bugfix", "decision"]
    assert re.search(r"(?s)## Details\n\n### Options\n.*Redis$", drafts["Cache prices: a minute"].body)


def test_newer_columns_are_carried_over_and_unknown_ones_reported(shop, tmp_path):
    data = '{"steps": ["Warm it", "Serve"], "alternatives_rejected": ["Redis"], "triggers": []}'
    newer = {"structured_data": data, "valid_until": "2027-01-31", "links": '["docs/cache.md"]', "confidence": 0.95}
    write_database(tmp_path / "index.db", memories=[stored(id="1", mood="calm", unused="", **newer)], votes=[{"n": 1}])
    drafts, reading = read(echovault, shop, tmp_path)
    (draft,) = drafts.values()
    assert "## Steps\n\n- Warm it\n- Serve\n\n## Alternatives rejected\n\n- Redis\n" in draft.body
    assert draft.body.endswith("## Links\n\n- docs/cache.md")
    assert (str(draft.stale_after), draft.confidence, draft.extra["confidence_score"]) == (
        "2027-01-31",
        "confirmed",
        "0.95",
    )
    assert reading.warnings[0].endswith("the column memories.mood, the table votes.")
