"""Seeded property tests: an edit changes only its key or section, and a write drops only what is secret."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem import InvalidInputError
from tests.support import STRESS

examples = settings(max_examples=3000 if STRESS else 150)

PATH = "memories/note.md"
KEYS = [
    "owner: 'Sam'  # who\n",
    "# a comment\n\npython: 3.10\n",
    "nested:\n  tags: [1,\n    2]  # inner\n",
    "description: The <private> mark\n",
]
TAGS = ["", "tags: [a]  # one\n", "tags: [\n  a,  # one\n  b\n]\n", "tags:\n- a  # one\n", "tags: a,\n  b  # one\n"]
BLOCKS = [
    "Plain text, café.  \nA second line.",
    "macOS prints <private> in its place",
    "password = 'hunter2x'",
    "```make test``` runs it",
    "````md\n```\n## Why\n\nQuoted.\n````",
    "    ## Why",
    "> ## Why\n> Quoted.",
    "- a\n  - b\n\n\tc",
    "<!--\n## Why\n-->",
    "| a | b |\n|---|---|",
    "## Other",
    "[1]: https://example.com",
    "",
]
WHY = ["## Why\n\nOLD", "## WHY: ##\nOLD", "Why\n---\n\nOLD\n\n- OLD", "## Why\n\nOLD\n\n~~~\n# OLD\n~~~"]
AFTER_WHY = ["## Impact", "Next\n====", "[2]: b.md\n\n## Next", "***", "[^1]: A note.\n\n<!-- end -->\n\n# Next"]
MARKDOWN = st.lists(st.sampled_from(BLOCKS), max_size=4).map(lambda blocks: "".join(f"{each}\n\n" for each in blocks))


def test_every_byte_outside_the_edited_key_or_section_survives(repo):
    store = repo.store

    @examples
    @given(
        st.data(),
        st.sampled_from(["tags", "why", "append", "editor"]),
        st.sampled_from(["New.", "Новое", "```\nopen", "a <private>b", "# New"]),
        st.sampled_from(["\n", "\r\n"]),
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    )
    def edit(data, kind, text, ending, encoding):
        keys = data.draw(st.permutations(KEYS))
        pieces = [
            "---\n" + "".join(keys[:2]),
            data.draw(st.sampled_from(TAGS)),
            "".join(keys[2:]) + "---\n\nCafé WORD.\n\n" + data.draw(MARKDOWN),
            data.draw(st.sampled_from(WHY)),
            f"\n\n{data.draw(st.sampled_from(AFTER_WHY))}\n\n{data.draw(MARKDOWN)}End",
        ]
        pieces = [piece.replace("\n", ending) for piece in pieces]
        old = "".join(pieces)
        file = repo.write(PATH, old.encode(encoding))
        try:
            if kind == "editor":
                was = store.read_source(PATH)
                store.rewrite(PATH, was.replace("WORD", text), was=was)
            else:
                store.edit(PATH, **{"add_tags" if kind == "tags" else kind: text})
        except InvalidInputError:
            assert "<private>" in text or (text, encoding) == ("Новое", "cp1252")
            assert file.read_bytes() == old.encode(encoding)
            return
        new = file.read_bytes().decode(encoding)
        assert new.encode(encoding) == file.read_bytes()
        if kind == "editor":
            assert new == old.replace("WORD", text.replace("\n", ending))
        elif kind == "append":
            assert new.startswith(old)
        elif kind == "why":
            assert (new.startswith("".join(pieces[:3])), new.endswith(pieces[4]), "OLD" in new) == (True, True, False)
        elif pieces[1]:
            assert (new.startswith(pieces[0]), new.endswith("".join(pieces[2:])), "# one" in new) == (True, True, True)
        else:
            assert re.sub(r"(?m)^tags: .*\n", "", new) == old

    edit()


TOKEN = "ghp" + "_q7Zk2Lw9Xb4Nc8Vd1Rf6Tg3Yh5Uj0Pmq7Zk2"
HIDDEN = [TOKEN, "<private>HIDDEN\n\n## HIDDEN</private>", "<REDACTED>HIDDEN</redacted>"]
TEXT = [*BLOCKS[:2], *BLOCKS[3:], "<private>", "<redacted>", "https://<redacted>.test/", "`<private>`", "PKey<Private>"]


def test_no_write_drops_text_but_a_closed_pair_or_a_secret(repo):
    store = repo.store

    @settings(max_examples=1000 if STRESS else 50)
    @given(
        st.lists(st.tuples(st.sampled_from(TEXT + HIDDEN), st.sampled_from([" ", "\n", "\n\n"])), max_size=6),
        st.sampled_from(["add", "append", "promote"]),
    )
    def write(pieces, kind):
        text = "Start " + "".join(piece + gap for piece, gap in pieces) + "end.\n"
        expected = "Start " + "".join(("[REDACTED]" if piece in HIDDEN else piece) + gap for piece, gap in pieces)
        first = (
            None if kind == "add" else store.add("Note", text if kind == "promote" else "", private=kind == "promote")
        )
        try:
            if kind == "add":
                memory = store.add("Note", text).memory
            else:
                memory = (
                    store.edit(first.memory.id, append=text) if kind == "append" else store.promote(first.memory.id)
                ).memory
        except InvalidInputError as error:
            assert "<private>" in expected and "line " in str(error)
            memory = store.get(first.memory.id).memory if kind == "promote" else None
        if memory:
            assert memory.body == expected + "end.\n"
            store.remove(memory.id)

    write()


def test_a_windows_note_with_one_accent_among_markup_is_read_and_edited(repo):
    fences = f"{BLOCKS[4]}\n\n" * 2
    old = f"---\n{''.join(KEYS)}---\n\nCafé WORD.\n\n{fences}## Why\n\nOLD\n\n## Impact\n\n{fences}End"
    file = repo.write(PATH, old.encode("cp1252"))
    assert "Café" in repo.store.edit(PATH, append="New.").memory.body
    assert file.read_bytes().startswith(old.encode("cp1252"))
