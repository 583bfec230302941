"""Text that repeats an opening mark. Work that grew with its square would take many minutes at these sizes."""

import subprocess
import sys

import pytest

from mdmem.web.notes import restructured

_CAPPED = """\
import resource, sys
from mdmem.claims.note import Note
from mdmem.code.code_file import CodeFile
from mdmem.code.manifests import read_manifest

resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
name, text = sys.argv[1], sys.stdin.read()
print(Note(name, text).lines[-1] if name.endswith(".md") else read_manifest(CodeFile(name, text.encode())).versions)
"""


@pytest.mark.parametrize(
    ("name", "repeated", "last", "read"),
    [
        ("a.md", "<!--\n", "Kept.", "Kept."),
        ("a.md", "{/*\n", "Kept.", "Kept."),
        ("Gemfile", "\n\n", "# Tools\ngem 'rake', '13.0'", "{'rake': ('13.0',)}"),
        (".nvmrc", "aa", "18", "{'node': ('18',)}"),
    ],
)
def test_it_is_read_within_a_cap_on_time(name, repeated, last, read):
    command = [sys.executable, "-c", _CAPPED, name]
    done = subprocess.run(command, input=repeated * 200_000 + last, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, read), done.stderr


@pytest.mark.parametrize(
    ("line", "is_given_to_docutils"), [("*open\n", False), ("* item\n", True), ("Text.\n\n", True)]
)
def test_docutils_gets_no_paragraph_that_would_stall_it(monkeypatch, line, is_given_to_docutils):
    given = []
    monkeypatch.setattr(restructured, "publish_doctree", lambda text, **_: given.append(text))
    tokens = restructured.restructured_tokens(line * 2000 + "Last")
    assert bool(given) == is_given_to_docutils and any("Last" in each.content for each in tokens)
