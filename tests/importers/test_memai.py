from datetime import date

from mdmem.importers import memai
from tests.importers.sources import memai_row, read, write_database
from tests.sessions.samples import NINE, TOKEN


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


def test_a_projects_own_database_is_taken_whatever_its_domains(shop, home):
    write_database(home / ".memai/memai.db", memories=[memai_row("a", "General")])
    write_database(home / ".memai/projects/Shop.db", memories=[memai_row("b", "Own", domain="backend/auth")])
    write_database(home / ".memai/projects/blog.db", memories=[memai_row("c", "Theirs")])
    drafts, reading = read(memai, shop)
    assert (list(drafts), reading.skipped) == (["General", "Own"], {"of another project: blog": 1})
    projects = [draft.project for draft in read(memai, shop, all_projects=True)[0].values()]
    assert sorted(projects) == ["", "", "blog"]


def test_pins_review_dates_and_tasks_are_kept(shop, tmp_path):
    path = write_database(
        tmp_path / "a.db",
        memories=[
            memai_row("a", "Rates", pin="global", review_after="2026-06-01", source_ref="src/rates.py"),
            memai_row("b", "Ship it", type="task"),
            memai_row("c", "Test it", type="task"),
        ],
        tasks=[{"memory_uid": "b", "state": "completed"}, {"memory_uid": "c", "state": "open"}],
        task_notes=[{"memory_uid": "c", "title": "Plan", "body": "Start with taxes."}],
    )
    rates, done, unfinished = read(memai, shop, path)[0].values()
    assert (rates.pinned, rates.stale_after) == (True, date(2026, 6, 1))
    assert rates.body == "Rates\n\n## Source\n\nsrc/rates.py"
    assert (done.status, done.pinned, unfinished.status) == ("completed", False, "")
    assert unfinished.body == "Test it\n\n## Plan\n\nStart with taxes."


def test_a_diagram_becomes_mermaid_and_its_labels_stay_text(shop, tmp_path):
    own = {"memory_uid": "a"}
    path = write_database(
        tmp_path / "a.db",
        memories=[memai_row("a", "DIAGRAM: Checkout", type="diagram")],
        diagrams=[own | {"title": "Checkout", "summary": "From cart to receipt."}],
        diagram_nodes=[
            own | {"node_key": "end", "shape": "end", "label": f"Send {TOKEN}", "seq": 10, "note": "Once"},
            own | {"node_key": "paid", "shape": "decision", "label": 'Is "paid"\n<b>?', "seq": 9},
        ],
        diagram_edges=[own | {"from_key": "paid", "to_key": "end", "label": "a|b"}],
    )
    assert read(memai, shop, path)[0]["Checkout"].body.split("\n")[:8] == [
        "From cart to receipt.",
        "",
        "```mermaid",
        "flowchart TD",
        '    n1{"Is #34;paid#34; #60;b#62;?"}',
        '    n2(["Send #91;REDACTED#93;"])',
        '    n1 -->|"a#124;b"| n2',
        "```",
    ]


def test_links_comments_and_a_pin_for_one_domain_are_carried_over(repo, tmp_path):
    note, task, absent = "a" * 16, "b" * 16, "c" * 16
    path = write_database(
        tmp_path / "a.db",
        memories=[
            memai_row(note, "Cents", pin="domain"),
            memai_row(task, f"Migrate\n\nSee [[{note}]] and [[{absent}]].", type="task", pin=""),
        ],
        task_items=[{"id": 7, "memory_uid": task, "text": "Convert totals"}],
        task_item_links=[{"memory_uid": task, "item_id": 7, "target_uid": note}],
        task_comments=[{"memory_uid": task, "item_id": 7, "body": "Half done", "author": "person"}],
    )
    assert repo.store.import_from("memai", path).warnings == ()
    memories = {hit.memory.title: hit.memory for hit in repo.store.list()}
    cents, body = memories["Cents"], memories["Migrate"].body
    assert f"See {cents.uri} and MemAI record {absent}." in body
    assert ('- person, on "Convert totals": Half done' in body, f"- Convert totals: {cents.uri}" in body) == (
        True,
        True,
    )
    assert repo.store.check(strict=True).ok
    assert "pinned" not in repo.store.context().sections
    assert [hit.memory.id for hit in repo.store.context(domain="shop/cart").sections["pinned"]] == [cents.id]
