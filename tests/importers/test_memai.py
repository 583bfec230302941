from mdmem.importers import memai
from tests.importers.sources import memai_row, read, write_database
from tests.sessions.samples import NINE


def test_a_record_keeps_its_fields(shop, home):
    content = "TEMPTATION: Use floats\nWHY WRONG: They drift\nNOTE: always"
    row = memai_row("a", content, type="anti_pattern", tags="money, cents", confidence="confirmed", status="archived")
    write_database(home / ".memai/memai.db", memories=[row])
    draft = read(memai, shop)[0]["Use floats"]
    assert (draft.type, draft.created, draft.domain, draft.tags) == (
        "anti_pattern",
        NINE,
        "shop/cart",
        ["money", "cents"],
    )
    assert (draft.confidence, draft.status) == ("confirmed", "archived")
    assert draft.body == "## Temptation\n\nUse floats\n\n## Why wrong\n\nThey drift\nNOTE: always"


def test_the_domain_decides_the_project(shop, tmp_path):
    rows = [
        memai_row("a", "Also ours", domain="infra", also_domains="ops\nshop/deploy"),
        memai_row("b", "Other", domain="blog/posts"),
        memai_row("c", "Nowhere", domain=""),
    ]
    drafts, reading = read(memai, shop, write_database(tmp_path / "a.db", memories=rows))
    assert list(drafts) == ["Also ours"]
    assert reading.skipped == {"of another project: blog": 1, "of no project": 1}


def test_reversals_move_to_the_newer_record(shop, tmp_path):
    rows = [
        memai_row("a", "First", superseded_by="b"),
        memai_row("b", "Second"),
        memai_row("c", "Third"),
        memai_row("d", "Replaced elsewhere", superseded_by="gone"),
    ]
    relations = [
        {"from_uid": "b", "to_uid": "a", "relation_type": "supersedes"},
        {"from_uid": "c", "to_uid": "b", "relation_type": "supersedes"},
        {"from_uid": "c", "to_uid": "a", "relation_type": "relates_to", "note": "same cart"},
    ]
    drafts, _ = read(memai, shop, write_database(tmp_path / "a.db", memories=rows, relations=relations))
    first, second, third, orphan = drafts.values()
    assert [draft.supersedes for draft in (first, second, third)] == [[], [first.id], [second.id]]
    assert third.body.endswith(f"- relates to mdmem://{first.id}: same cart")
    assert (first.status, orphan.status) == ("", "archived")
