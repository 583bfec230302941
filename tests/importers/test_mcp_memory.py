import json

import pytest

from mdmem.importers import mcp_memory
from mdmem.model.errors import InvalidInputError
from tests.importers.sources import read

ENTITIES = [
    {"type": "entity", "name": "Billing", "entityType": "service", "observations": ["Runs\u2028nightly", "In Zürich"]},
    {"type": "entity", "name": "default_user", "entityType": "Person", "observations": ["Likes tea"]},
]
RELATIONS = [
    {"type": "relation", "from": "Billing", "to": "Ledger", "relationType": "writes_to"},
    {"type": "relation", "from": "Billing", "to": "default_user", "relationType": "pages"},
]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in ENTITIES + RELATIONS)
FORMS = {
    "lines": LINES.encode(),
    "utf-16": LINES.replace("\n", "\r\n").encode("utf-16"),
    "array": json.dumps(ENTITIES + RELATIONS, indent=2).encode(),
    "graph": json.dumps({"entities": ENTITIES, "relations": RELATIONS}, indent=2).encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", FORMS)
def test_entities_become_memories_and_people_stay_private(shop, tmp_path, monkeypatch, form):
    (tmp_path / "graph.json").write_bytes(FORMS[form])
    monkeypatch.setenv("MEMORY_FILE_PATH", str(tmp_path / "graph.json"))
    drafts, reading = read(mcp_memory, shop)
    billing, person = drafts.values()
    assert billing.body == "- Runs\u2028nightly\n- In Zürich\n\n## Related\n\n- Billing writes to Ledger"
    assert (billing.tags, billing.private, person.private) == (["service"], False, True)
    assert "Billing pages default_user" in person.body
    assert not reading.skipped


def test_damaged_lines_are_counted(shop, tmp_path):
    (tmp_path / "memory.jsonl").write_text(f'{{"type": "ent\n[3]\n{LINES}', "utf-8")
    drafts, reading = read(mcp_memory, shop, tmp_path)
    assert (len(drafts), reading.skipped) == (2, {"not JSON": 1, "neither an entity nor a relation": 1})
    assert reading.warnings[0].startswith("line 1 is not JSON")


def test_another_kind_of_file_is_refused(shop, tmp_path):
    (tmp_path / "package.json").write_text('{"name": "shop", "version": "1"}')
    with pytest.raises(InvalidInputError, match="no entities"):
        read(mcp_memory, shop, tmp_path / "package.json")


def test_the_servers_own_file_is_found_and_said_to_mix_projects(repo, home):
    file = home / ".npm/_npx/1/node_modules/@modelcontextprotocol/server-memory/dist/memory.jsonl"
    file.parent.mkdir(parents=True)
    file.write_text('{"type": "entity", "name": "Billing"}')
    report = repo.store.import_from("mcp-memory", project="shop")
    assert [memory.title for memory in report.memories] == ["Billing"]
    assert "serves every project" in report.warnings[0]
    assert "--project had no effect" in report.warnings[1]


@pytest.mark.parametrize(
    ("kind", "private"),
    [
        ("user_service", False),
        ("ContactForm", False),
        ("user story", False),
        ("Users", True),
        ("user_profile", True),
        ("Team Member", True),
        ("colleague", True),
        ("class member", False),
    ],
)
def test_an_entity_is_personal_by_what_it_is(shop, tmp_path, kind, private):
    file = tmp_path / "memory.jsonl"
    file.write_text(json.dumps({"type": "entity", "name": "It", "entityType": kind, "observations": ["A fact"]}))
    assert read(mcp_memory, shop, file)[0]["It"].private == private


def test_the_keys_that_a_fork_adds_are_kept_or_counted(repo, tmp_path):
    (tmp_path / "graph.jsonl").write_text(
        '{"type": "entity", "name": "Queue", "observations": ["Is SQS"], "version": 2, "tags": ["aws"], "x": null}\n'
        '{"type": "relation", "from": "Queue", "to": "Queue", "relationType": "feeds", "strength": 1}\n'
    )
    report = repo.store.import_from("mcp-memory", tmp_path / "graph.jsonl")
    assert repo.store.list().hits[0].memory.extra == {"version": "2", "original_tags": ["aws"]}
    assert report.warnings == ("relations whose key 'strength' was left out: 1.",)
