from datetime import date, datetime

import pytest

from mdmem import Tie
from mdmem.files.parse import parse

CLEAN = """\
---
id: k7m2q9xw4bte
title: Café rules
type: decision
created: 2026-03-01T09:30:00+01:00
tags: [auth, jwt]
domain: backend/auth
stale_after: 2027-01-01
pinned: true
files:
  - src/api/**
  - path: src/auth.py
    symbol: TokenService.issue
    hash: "012345678901"
owner: payments
---

Tokens are short-lived.
"""


def read(text, path="memories/note.md"):
    return parse(path, text if isinstance(text, bytes) else text.encode())


def test_every_key_is_read():
    memory = read(CLEAN).memory
    assert (memory.id, memory.title, memory.type) == ("k7m2q9xw4bte", "Café rules", "decision")
    assert memory.created.isoformat() == "2026-03-01T09:30:00+01:00"
    assert (memory.tags, memory.domain, memory.pinned) == (("auth", "jwt"), "backend/auth", True)
    assert memory.stale_after == date(2027, 1, 1)
    assert memory.files == (Tie("src/api/**"), Tie("src/auth.py", "TokenService.issue", hash="012345678901"))
    assert (memory.body, memory.body_line, memory.extra) == ("Tokens are short-lived.\n", 18, {"owner": "payments"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_read_as_a_clean_file(encoding, ending):
    assert read(CLEAN.replace("\n", ending).encode(encoding)) == read(CLEAN)


@pytest.mark.parametrize("written", ["012345", "no", "3.10", "1e3", "2025-06-01", "fix #12", "12:30"])
def test_values_are_never_retyped(written):
    assert read(f"---\ntitle: {written}\n---\n").memory.title == written


def test_keys_and_types_match_in_any_case_and_tags_may_be_a_string():
    memory = read("---\nTitle: A\nTYPE: Anti-Pattern\nTags: db, perf\ncontent: x\nhandler: y\n---\n").memory
    assert (memory.title, memory.type, memory.tags) == ("A", "anti_pattern", ("db", "perf"))
    assert memory.extra == {"content": "x", "handler": "y"}


def test_toml_frontmatter():
    memory = read('+++\ntitle = "Rust 1.46"\ndate = 2020-08-27\ntags = ["a"]\nversion = 3.10\n+++\nText').memory
    assert (memory.title, memory.created, memory.tags) == ("Rust 1.46", datetime(2020, 8, 27), ("a",))
    assert memory.extra["version"] == "3.10"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\nname: By name\n---\n# Heading", "By name"),
        ("```sh\n# comment\n```\n## Second\n# First #\n", "First"),
        ("Underlined\n===\n", "Underlined"),
        ("# Using C#\n", "Using C#"),
        ("just text", "retry-budget"),
        ("---\nA rule, prose, and a rule\n---\n", "retry-budget"),
    ],
)
def test_title_falls_back(text, title):
    parsed = read(text, "memories/2026-03-01-retry-budget.md")
    assert (parsed.memory.title, parsed.problems) == (title, ())


@pytest.mark.parametrize(
    ("path", "text", "created"),
    [
        ("2020-01-02-a.md", "---\ndate: 2013-09-06 22:02:41 -0400\n---\n", "2013-09-06T22:02:41-04:00"),
        ("2026-03-01-0930-a.md", "Date: 2017-06-30", "2026-03-01T09:30:00"),
        ("20200926-use-x.md", "", "2020-09-26T00:00:00"),
        ("0001-a.md", "# A\n\n- **Date:** 2025-11-10\n", "2025-11-10T00:00:00"),
        ("a.md", "---\ndate: 3 March 2024\n---\n", "2024-03-03T00:00:00"),
    ],
)
def test_date_falls_back(path, text, created):
    assert read(text, path).memory.created.isoformat() == created


def test_an_ambiguous_date_is_reported_and_not_guessed():
    parsed = read("---\ntitle: A\ncreated: 01/02/2024\n---\n", "2025-05-05-a.md")
    assert parsed.memory.created == datetime(2025, 5, 5)
    assert (parsed.problems[0].line, parsed.broken) == (3, False)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\ntags: [a]\ntitle: Cache: eviction rules\n---\nBody\n", 3),
        ("---\ntags: [a]\ntitle: Cache: eviction rules\n\nBody\n", 1),
        ('---\ntitle: "Cache: eviction rules"\nowner: "a "b" c"\ntags: [a]\n---\nBody\n', 3),
    ],
)
def test_broken_frontmatter_keeps_what_it_can_and_names_the_line(text, line):
    parsed = read(text)
    assert (parsed.memory.title, parsed.memory.tags, parsed.memory.body) == ("Cache: eviction rules", ("a",), "Body\n")
    assert (parsed.broken, parsed.problems[0].line) == (True, line)


def test_cursor_globs_are_not_broken_frontmatter():
    parsed = read("---\ndescription: Rules\nglobs: **/*.py\n---\n", "rules/python.mdc")
    assert (parsed.problems, parsed.memory.extra) == ((), {"globs": "**/*.py"})


def test_the_id_of_a_file_without_one_depends_on_its_path_alone():
    assert read("one", "a/notes.md").memory.id == read("two", "a/notes.md").memory.id
    assert read("one", "a/notes.md").memory.id != read("one", "b/notes.md").memory.id


@pytest.mark.parametrize(
    ("text", "successors"),
    [
        ("# 4. DNS\n\n## Status\n\nSuperceded by [7. Other](0007-other.md)\n\n## Context\n", ("0007-other.md",)),
        ("# DNS\n\n* Status: superseded by [x](0007-x.md)\n", ("0007-x.md",)),
        ("---\nstatus: superseded by ADR-0007\n---\n# DNS\n", ("ADR-7",)),
        ("# DNS\n\n- **Status:** Accepted\n- **Superseded by:** _n/a_\n", ()),
        ("# DNS\n\n## Status\n\nPartly superseded\n\n## Context\n\nSuperseded by [x](0007-x.md) in part\n", ()),
    ],
)
def test_decision_records_name_their_successors(text, successors):
    parsed = read(text)
    assert (parsed.superseded_by, parsed.memory.status == "superseded") == (successors, bool(successors))


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 18))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"---\n{ALIAS_BOMB}---\n", "aliases"),
        ("---\na: " + "[" * 30_000 + "]" * 30_000 + "\n---\n", "20 levels"),
        ("+++\na = " + "[" * 30_000 + "\n+++\n", "20 levels"),
        ("---\na: " + "x" * 70_000 + "\n---\n", "64 KiB"),
        ("x" * (1024 * 1024 + 1), "1 MiB"),
        (bytes(range(256)) * 4 + bytes(600), "not text"),
    ],
    ids=["aliases", "deep yaml", "deep toml", "large header", "large file", "binary"],
)
def test_a_file_past_the_limits_is_skipped_with_the_reason(text, reason):
    parsed = read(text)
    assert parsed.memory is None
    assert reason in parsed.problems[0].message


def test_yaml_tags_construct_nothing(tmp_path):
    memory = read(f"---\ntitle: !!python/object/apply:os.mkdir ['{tmp_path}/made']\n---\n").memory
    assert (memory.title, list(tmp_path.iterdir())) == (f"{tmp_path}/made", [])


@pytest.mark.parametrize(
    "written",
    ["\n- #walrus\n- #sea/ice", "\n  - #walrus  # why\n\n  # - #seal\n  - sea/ice", "\n- #walrus #sea/ice\n- # none"],
)
def test_a_listed_tag_may_start_with_a_hash_sign(written):
    parsed = read(f"---\ntags:{written}\nother:\n- #comment\n---\n")
    assert (parsed.memory.tags, parsed.memory.extra, parsed.problems) == (("walrus", "sea/ice"), {"other": [""]}, ())


@pytest.mark.parametrize("key", ["timestamp", "pubDate", "publishDate", "published", "createdOn", "Date Created"])
def test_the_date_keys_of_other_tools_are_read(key):
    assert read(f"---\n{key}: 2023-03-14T10:00:00\n---\n").memory.created == datetime(2023, 3, 14, 10)


@pytest.mark.parametrize("written", ["type:\xa0decision", "type: Decision.", "type: \uff44ecision"])
def test_a_type_is_read_as_people_paste_and_type_it(written):
    parsed = read(f"---\n{written}\ntags:\n\xa0\xa0-\xa0db\n---\n")
    assert (parsed.memory.type, parsed.memory.tags, parsed.problems) == ("decision", ("db",), ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\ntags:\n\t- a\n---\n", "tab"),
        ("---\na: 1\nb: \x1b[32mx\n---\n", "invisible"),
        ("+++\na = 1\nb =\xa01\n+++\n", "no-break space"),
    ],
)
def test_a_fault_that_an_editor_does_not_show_is_named_with_its_line(text, cause):
    [problem] = read(text).problems
    assert (problem.line, cause in problem.message) == (3, True)
