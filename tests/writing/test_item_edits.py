"""An edit changes only the list item or the nested key that it is about."""

import copy

import pytest
import tomlkit
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem import InvalidInputError, Tie
from mdmem.files.splice import header_values, splice
from tests.support import STRESS

PATH = "memories/note.md"
CODE = "def load():\n    return 1\n\n\ndef save():\n    return 2\n"
TIES = {
    "block": """\
---
files:
  - path: './a.py'  # the entry point
    symbol: "load"
    note: ask first
    hash: 'OLD'  # stamped in May
    owners: [sam, {team: core}]
  # The rest.
  - name: x
  - Path: b.py
    note: |
      # not a comment
  - **/*.py  # all
---
""",
    "flow": """\
---
files: [
  {path: './a.py', symbol: "load", note: ask first, hash: 'OLD'},  # the entry point
  {name: x}, {Path: b.py, note: é}
]
---
""",
    "toml tables": """\
+++
title = 'T'

[[files]]  # the entry point
path = './a.py'
symbol = "load"
note = "ask first"
hash = 'OLD'  # stamped in May
since = 2020-01-01

[[files]]
name = "x"

[[files]]
Path = 'b.py'
+++
""",
    "toml inline": """\
+++
files = [
  { path = './a.py', symbol = "load", note = "ask first", hash = 'OLD' },  # the entry point
  # The rest.
  { name = "x", weight = 3 },
  { Path = 'b.py', note = "é" },
]
+++
""",
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("form", TIES)
def test_confirm_and_fix_change_only_the_value_that_is_out_of_date(repo, form, ending):
    repo.write("a.py", CODE)
    repo.write("b.py", "import os\n")
    stamp = repo.store.add("Probe", files=["a.py#load"]).memory.files[0].hash
    text = TIES[form].replace("\n", ending)
    repo.write(PATH, text)
    repo.commit()
    repo.store.confirm(PATH)
    repo.store.edit(PATH, confidence="")
    assert repo.read(PATH) == text.replace("OLD", stamp)
    repo.commit()
    repo.git("mv", "b.py", "c.py")
    repo.commit()
    repo.store.check(fix=True)
    assert repo.read(PATH) == text.replace("OLD", stamp).replace("b.py", "c.py")


@pytest.mark.parametrize("form", TIES)
def test_adding_a_tie_and_removing_it_gives_the_same_bytes(repo, form):
    repo.write("new.py", CODE)
    repo.write(PATH, TIES[form])
    for spec in ("new.py", "new.py#save"):
        assert repo.store.edit(PATH, add_files=[spec]).memory.files[-1].label == spec
        assert all(word in repo.read(PATH) for word in ("name", "ask first", "'./a.py'", "# the entry point"))
        repo.store.edit(PATH, remove_files=[spec])
        assert repo.read(PATH).replace("\n\n+++", "\n+++") == TIES[form]


@pytest.mark.parametrize(
    ("old", "changes", "new"),
    [
        ('tags: ["#db", "[[Load Test]]"]', {"add_tags": "c, DB"}, 'tags: ["#db", "[[Load Test]]", c]'),
        ('tags: ["#db", "[[Load Test]]"]', {"remove_tags": "load test"}, 'tags: ["#db"]'),
        ('tags: "#db [[Load Test]]"', {"add_tags": "c"}, 'tags: ["#db", "[[Load Test]]", c]'),
        ("tags: #db #perf", {"remove_tags": "db"}, 'tags: ["#perf"]'),
        ("tags:\n- #walrus  # why\n- name: x", {"add_tags": "c"}, "tags:\n- #walrus  # why\n- name: x\n- c"),
        ("tags:\n- #walrus\n- name: x\n-", {"remove_tags": "walrus"}, "tags:\n- name: x\n-"),
        ("tags: [a, {name: x}, 'b']", {"tags": ["b", "c"]}, "tags: [{name: x}, 'b', c]"),
        ("tag: [a, b]", {"remove_tags": "a", "add_tags": "c"}, "tag: [b, c]"),
        ("tags:  # none yet", {"add_tags": "c"}, "tags: [c]  # none yet"),
        ("tags:\xa0[a]", {"add_tags": "c"}, "tags:\xa0[a, c]"),
        (
            "  title: T\n  tags:\n  - a",
            {"add_tags": "c", "domain": "d"},
            "  title: T\n  tags:\n  - a\n  - c\n  domain: d",
        ),
        ('{"title": "T", "tags": ["a"]}', {"add_tags": "c"}, '{"title": "T", "tags": ["a", c]}'),
        ("files: a.py  # one", {"add_files": [Tie("b.py")]}, "files:  # one\n  - a.py\n  - b.py"),
        ("files:\n- a.py  # one", {"files": [Tie("a.py", hash="1")]}, 'files:\n- path: a.py  # one\n  hash: "1"'),
        ("files:\n- a.py#f  # one", {"files": [Tie("b.py", "f")]}, "files:\n- b.py#f  # one"),
        ("supersedes:\n- by: sam\n- gone  # Old", {"supersedes": []}, "supersedes:\n- by: sam"),
        ("m:\n  a: '1'  # one\n  b: 2", {"extra": {"m": {"a": "x", "b": "2"}}}, "m:\n  a: 'x'  # one\n  b: 2"),
    ],
)
def test_the_other_items_stay_as_they_are_written(repo, old, changes, new):
    repo.write(PATH, f"---\n{old}\n---\n")
    repo.store.edit(PATH, **changes)
    assert repo.read(PATH) == f"---\n{new}\n---\n"


def test_a_dismissal_leaves_the_others_as_they_are_written(repo):
    text = "---\ndismissed:\n  - dead-mention: old_name  # on purpose\n  - [odd]\n---\n"
    repo.write(PATH, text)
    repo.store.dismiss(PATH, "expired")
    assert repo.read(PATH) == text.replace("[odd]\n", "[odd]\n  - expired\n")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "# Note\n\nText",
        "\n\nText\n",
        "",
        "---\n---\n\nText\n",
        "---\n# Only a comment\n---\nText\n",
        "---\nformer_status: draft\n---\n",
        "---\nStatus: 'Accepted'  # by Sam\ntitle: T\nFormer-Status: proposed\n---\n",
        "---\nstatus:\ntitle: T\n---\n",
        "---\nstatus:\n  - 2\n  - done\n---\n",
        "+++\nstatus = 2  # stage\n\n[extra]\nstatus = 1\n+++\n",
        "+++\n[extra]\na = 1\n+++\n",
    ],
)
def test_archive_then_restore_gives_the_same_bytes(repo, text, ending):
    repo.write(PATH, text.replace("\n", ending))
    assert repo.store.archive(PATH).memory.archived
    assert repo.read(PATH).count("\n") == repo.read(PATH).count(ending) or not text
    assert not repo.store.restore(PATH).memory.archived
    assert repo.read(PATH) == text.replace("\n", ending)


def test_a_note_that_was_archived_by_rewriting_its_status_is_restored_in_place(repo):
    repo.write(PATH, "---\nstatus: archived  # by Sam\ntitle: T\nformer_status: accepted\n---\n")
    repo.store.restore(PATH)
    assert repo.read(PATH) == "---\nstatus: accepted  # by Sam\ntitle: T\n---\n"


def test_the_settings_keep_their_line_ends(repo):
    repo.write("docs/a.md", "# A\n")
    repo.write("notes/b.md", "# B\n")
    repo.write(".mdmem.toml", "# Ours\r\n[store]\r\ninclude = [\r\n  'notes',  # old\r\n]\r\n")
    repo.store.init(project="shop", include=["docs"], exclude=["a", "b", "c", "d"])
    repo.store.dismiss("docs/a.md", "expired")
    text = repo.read(".mdmem.toml")
    assert ("\n" in text.replace("\r\n", ""), "'notes',  # old\r\n" in text, "expired" in text) == (False, True, True)


WORDS = st.sampled_from(["a", "b", "é 消", "x: y", "#t", "1", "it's", "two\nlines"])
KEYS = st.sampled_from(["k", "path", "note", "other key"])
TREES = st.recursive(
    WORDS,
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(KEYS, inner, min_size=1, max_size=3),
    max_leaves=8,
)


def changed(data, tree):
    """Changes, adds or removes one member somewhere in `tree`. Returns the value that is gone, if any."""
    place = data.draw(st.sampled_from(list(tree) if isinstance(tree, dict) else range(len(tree))))
    action = data.draw(st.sampled_from(["deeper", "deeper", "set", "add", "remove"]))
    if action == "deeper" and not isinstance(tree[place], str):
        return changed(data, tree[place])
    if action == "remove" and len(tree) > 1:
        return tree.pop(place)
    new = data.draw(st.sampled_from(["NEW", ["NEW"], {"new": "NEW", "more": "NEW"}]))
    if action != "add":
        gone, tree[place] = tree[place], new
        return gone
    if isinstance(tree, dict):
        tree["added"] = new
    else:
        tree.insert(place + data.draw(st.integers(0, 1)), new)
    return None


@settings(max_examples=10000 if STRESS else 200)
@given(st.data(), st.lists(TREES, min_size=1, max_size=3), st.sampled_from(["block", "mixed", "flow", "toml"]))
def test_a_change_at_any_depth_leaves_the_other_lines_and_comments(data, tree, form):
    values = {"before": "1", "tree": copy.deepcopy(tree), "after": "2"}
    if form == "toml":
        fence, dumped = "+++", tomlkit.dumps(values)
    else:
        options = {"default_style": data.draw(st.sampled_from([None, '"'])), "width": 9999, "allow_unicode": True}
        flow = {"block": False, "mixed": None, "flow": True}[form]
        fence, dumped = "---", yaml.safe_dump(values, default_flow_style=flow, sort_keys=False, **options)
        if data.draw(st.booleans()) and options["default_style"]:
            dumped = dumped.replace(", ", ",\n" + " " * 30)
    # A comment cannot stand inside a string of several lines.
    lines = [line if "two\n" in dumped else f"{line}  # c{number}." for number, line in enumerate(dumped.splitlines())]
    text = "\n".join([fence, *lines, fence, "Body\n"])
    assert header_values(text) == values
    gone = changed(data, tree)
    try:
        edited = splice(text, {"tree": tree})
    except InvalidInputError:
        assert form == "toml" and "[[tree" in dumped, "only an array of tables cannot take every value"
        return
    assert header_values(edited) == values | {"tree": tree}
    lost = [line for line in lines if line not in edited.splitlines()]
    if gone is None:
        assert all(line.partition("  # ")[2] in edited for line in lost)
    if (gone is None or isinstance(gone, str)) and form != "toml" and "two\n" not in dumped:
        # A dash or a comma may pass from one line to its neighbour.
        assert len(lost) <= 2
