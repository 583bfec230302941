"""No write loses text that it was not asked to remove."""

import pytest

from mdmem import InvalidInputError
from mdmem.text.turns import Turn, write_body

PATH = "memories/note.md"
PLACEHOLDERS = "curl https://<redacted>.example.com/x fails in /Users/<private>/app\n\n## Fix\n\nRetry.\n"
MENTION = "macOS prints <private> in its place.\n\nThe rest of the note.\n"
TOKEN = "ghp" + "_q7Zk2Lw9Xb4Nc8Vd1Rf6Tg3Yh5Uj0Pmq7Zk2"


def rewrite(repo, reference, old, new):
    was = repo.store.read_source(reference)
    assert old in was
    return repo.store.rewrite(reference, was.replace(old, new), was=was)


@pytest.mark.parametrize("body", [PLACEHOLDERS, "A log:\n\n```\nuser <private> left\n```\n\nThe rest.\n"])
def test_a_placeholder_is_text(repo, body):
    assert repo.store.add("Shared", body).memory.body == body
    private = repo.store.add("Mine", body, private=True)
    assert (private.warnings, repo.store.promote(private.memory.id).memory.body) == ((), body)


@pytest.mark.parametrize(
    ("values", "place"),
    [
        ({"body": "One.\n\nMy <private>address\n"}, "line 3 of the text"),
        ({"why": "<private>\nMy address"}, "line 1 of the why"),
        ({"description": "At <private>home"}, "line 1 of the description"),
    ],
)
def test_a_shared_write_with_an_unclosed_tag_is_refused(repo, values, place):
    with pytest.raises(InvalidInputError, match=place):
        repo.store.add("Note", **values)
    repo.write(PATH, "Text.\n")
    with pytest.raises(InvalidInputError, match=place):
        repo.store.edit(PATH, **values)
    assert (repo.titles(), repo.read(PATH)) == (["note"], "Text.\n")


def test_a_private_memory_keeps_an_unclosed_tag_and_is_promoted_once_that_is_closed(repo):
    written = repo.store.add("Mine", "Ask <private>Sam at home.\n\nThen deploy.", private=True)
    memory = written.memory
    assert "unclosed" in written.warnings[0]
    with pytest.raises(InvalidInputError, match=f"line {memory.body_line} of .*{memory.id[:6]}"):
        repo.store.promote(memory.id)
    assert repo.store.get(memory.id).memory.body == "Ask <private>Sam at home.\n\nThen deploy.\n"
    assert rewrite(repo, memory.id, "home.", "home.</private>").warnings == ()
    assert repo.store.promote(memory.id).memory.body == "Ask [REDACTED]\n\nThen deploy.\n"


def test_promoting_a_session_judges_each_turn_by_itself(repo):
    def session(*texts):
        body = write_body([Turn("user", None, text) for text in texts], {})
        header = "---\nid: session1\ntype: session\ntitle: Tags\n---\n\n"
        repo.write(".git/mdmem-private/sessions/one.md", header + body)
        return body

    session("Hide <private>this", "Between.", "And </private> here.")
    with pytest.raises(InvalidInputError, match="line 9 "):
        repo.store.promote("session1")
    body = session("Is `x == '<private>'` right?", "Between.", "And `y('</private>')`? <private>Sam</private>")
    assert repo.store.promote("session1").memory.body == body.replace("<private>Sam</private>", "[REDACTED]")
    assert repo.store.check(strict=True).ok


@pytest.mark.parametrize("old", [MENTION, f"It prints {TOKEN}.\n", "It prints <private>a pair</private>, by hand.\n"])
def test_an_edit_redacts_only_what_it_adds(repo, old):
    text = f"---\ntitle: The <private> mark\n---\n\n{old}"
    repo.write(PATH, text)
    rewrite(repo, PATH, "prints", "shows")
    assert repo.read(PATH) == text.replace("prints", "shows")
    repo.store.edit(PATH, body=f"{old}\nAsk <private>Sam</private> for {TOKEN[:-1]}x.")
    assert repo.read(PATH) == f"{text}\nAsk [REDACTED] for [REDACTED].\n"


def test_an_edit_that_closes_an_old_mention_is_refused(repo):
    repo.write(PATH, MENTION)
    with pytest.raises(InvalidInputError, match="line 1 "):
        rewrite(repo, PATH, "the note.", "the note, up to </private>.")


def test_an_import_keeps_a_record_with_an_unclosed_tag_private(repo, tmp_path):
    folder = tmp_path / "memory"
    folder.mkdir()
    (folder / "curl.md").write_text(PLACEHOLDERS)
    (folder / "open.md").write_text("Ask <private>Sam.\n\nThen deploy.\n")
    (folder / "MEMORY.md").write_text("## One\nA <private>b\n## Two\nHidden\n## Three\nc</private> d\n")
    report = repo.store.import_from("claude-memory", folder)
    assert "unclosed <private>" in report.warnings[0]
    assert {(hit.memory.body, hit.memory.private) for hit in repo.store.list()} == {
        (PLACEHOLDERS, False),
        ("Ask <private>Sam.\n\nThen deploy.\n", True),
        ("A [REDACTED] d\n", False),
    }


@pytest.mark.parametrize(
    "text",
    [
        "See [it][1].\n\n## Why\n\nOld.\n\n[1]: https://example.com\n",
        "What.[^a]\n\n## Why\n\nOld.\n\n[^a]: A footnote of words.\n\n<!-- generated -->\n",
        "What.\n\nWhy\n---\n\nOld.\n\nImpact\n------\n\nSome.\n",
        "What.\n\n## Why\n\nOld.\n\n---\n\nA footer.\n",
        "# Why\n\nOld.\n\n## Impact\n\nSome.\n",
        "<details>\n\n## Why\n\nOld.\n\n</details>\n\nAfter.\n",
        "What.\n\n**Why:** Old.\n**How to apply:** Always.\n",
        "```make test``` runs it.\n\n## Why\n\nOld.\n",
        "````\n```\n## Why\n````\n\n## Why\n\nOld.\n",
    ],
)
def test_only_the_reason_changes(repo, text):
    repo.write(PATH, text)
    assert repo.store.get(PATH).memory.sections["why"] == "Old."
    assert repo.store.edit(PATH, why="New.").warnings == ()
    assert repo.read(PATH) == text.replace("Old.", "New.")


def test_a_section_whose_end_is_not_clear_is_not_replaced(repo):
    repo.write(PATH, "## Why\n\n```sh\nmake\n\n## Impact\n\nSome.\n")
    with pytest.raises(InvalidInputError, match="```sh"):
        repo.store.edit(PATH, why="New.")


def test_an_open_fence_swallows_no_new_section(repo):
    memory = repo.store.add("Note", "```sh\nmake", why="~~~\nReason", impact="Some.").memory
    assert memory.sections == {"what": "```sh\nmake\n```", "why": "~~~\nReason\n~~~", "impact": "Some."}


def test_replacing_a_reason_leaves_what_was_appended_after_it(repo):
    repo.write(PATH, "## Why\n\nOld.\n\nOlder.\n")
    for text in ("Clients refresh on a 401.", "Phones too."):
        repo.store.edit(PATH, append=text)
    assert "'Older.'" in repo.store.edit(PATH, why="New.").warnings[0]
    assert repo.read(PATH) == "## Why\n\nNew.\n\n---\n\nClients refresh on a 401.\n\nPhones too.\n"


def test_pasted_frontmatter_that_has_no_field_is_kept_in_comments(repo):
    header = "type: decision  # by Sam\ntags: [a, {name: x}]\nfiles:\n- {path: a.py, note: ask}\ndomain: {team: core}"
    memory = repo.store.add("Pasted", f"---\n{header}\n---\nText.").memory
    assert (memory.type, memory.tags, memory.files[0].path) == ("decision", ("a",), "a.py")
    kept = ["# by Sam", "tags: {name: x}", "files: {path: a.py, note: ask}", "domain: {team: core}"]
    assert memory.body == "Text." + "".join(f"\n\n<!-- {text} -->" for text in kept) + "\n"


@pytest.mark.parametrize(
    ("old", "changes", "new"),
    [
        ("[\n  a,  # one\n  # two\n  'b'  # 3\n]", {"add_tags": "c"}, "[\n  a,  # one\n  # two\n  'b',  # 3\n  c\n]"),
        ("[  # all\n  a,  # one\n]", {"add_tags": "c"}, "[  # all\n  a,  # one\n  c,\n]"),
        ("[a,  # one\n  b]  # two", {"add_tags": "c"}, "[a,  # one\n  b, c]  # two"),
        ("[a,  # one\n  'b #1']  # two", {"remove_tags": "a"}, "[  # one\n  'b #1']  # two"),
        (">  # folded\n  a, b", {"add_tags": "c"}, "[a, b, c]\n# folded"),
    ],
)
def test_comments_in_a_value_of_several_lines_stay(repo, old, changes, new):
    repo.write(PATH, f"---\ntags: {old}\n---\n")
    repo.store.edit(PATH, **changes)
    assert repo.read(PATH) == f"---\ntags: {new}\n---\n"


def test_an_edit_that_the_encoding_cannot_hold_is_refused(repo):
    raw = "Пул соединений мал.\n".encode("cp1251")
    file = repo.write(PATH, raw)
    with pytest.raises(InvalidInputError, match="UTF-8"):
        repo.store.edit(PATH, append="Größe.")
    assert file.read_bytes() == raw
    repo.store.edit(PATH, append="More.")
    assert file.read_bytes() == raw + b"\nMore.\n"


def test_check_names_a_file_that_is_not_unicode_and_a_search_does_not(repo):
    repo.write(PATH, "# Pool\n\nПул соединений мал.\n".encode("cp1251"))
    repo.write("memories/wide.md", "Очередь пуста.\n".encode("utf-16"))
    [finding] = repo.store.check().findings
    assert (finding.path, finding.line, finding.level, finding.rule) == (PATH, 3, "warning", "encoding")
    assert "Windows-1251" in finding.message
    assert repo.store.search("pool").warnings == ()


def test_check_reads_markdown_and_tags_as_a_write_does(repo):
    repo.write(PATH, f"```make test``` runs it.\n\nSee [this](gone.md).\n\n{MENTION}\n<private>My address\n")
    found = [(each.line, each.column, each.rule) for each in repo.store.check().findings]
    assert found == [(3, 5, "broken-link"), (9, 1, "secret")]
