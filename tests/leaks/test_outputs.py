"""No secret, private text or ignored file is in any output. Each seed writes the secrets in other forms."""

import contextlib
import gzip
import json

import pytest
from lsprotocol import types

from mdmem import MdmemError
from tests.agents.server.client import Process, tool_call
from tests.leaks.planted import LINKED, OWNERS_OWN, UNPUBLISHED, Planted
from tests.lsp.editor import started
from tests.support import STRESS
from tests.web.support import Server

IDS = ("typed0000001", "rules0000001", "open00000001", "value0000001", "linked000001", "personal0001")
CODE = ("src/db.py:1", "src/steady.py:5", "src/steady.py:11", "src/steady.py#connect", ".env:1", ".env#PORT")
FOR_THE_OWNER = (*OWNERS_OWN, *UNPUBLISHED, LINKED)


@pytest.fixture(params=range(10 if STRESS else 1))
def planted(request, repo):
    return Planted(repo, f"{request.node.originalname} {request.param}")


def printed(repo, *commands):
    runs = (repo.run(*command.split(), status=None) for command in commands)
    return "".join(run.stdout + run.stderr for run in runs)


def test_the_files_hold_what_was_planted(planted):
    files = "".join(path.read_text() for path in planted.repo.root.glob("memories/*.md"))
    assert {"a note", "a title", "private text", "an aside", "a key in a note"} <= planted.found_in(files)


def test_text_and_json(planted):
    commands = [
        *("search database --format full", "deep database --history", "list --format vimgrep", f"show {' '.join(IDS)}"),
        *("search database --type commit", "search database --at main", "context", "timeline", "summary", "status"),
        *("log typed0000001", "log gone00000001", "show HEAD", "edit typed0000001 --add-tag db", "init"),
    ]
    repo = planted.repo
    as_json = (f"{command} --json" for command in commands if "--format" not in command)
    output = printed(repo, *commands, *as_json, "triage --json", *(f"why {each} --json" for each in CODE))
    assert "[REDACTED]" in output and "Usage:" not in output
    assert planted.found_in(output, but=FOR_THE_OWNER) == set()
    assert {OWNERS_OWN[2], LINKED} <= planted.found_in(output)


def test_reports_for_the_team(planted):
    checks = (f"check --format {name}" for name in ("terminal", "sarif", "github"))
    reviews = (f"review main --format {name}" for name in ("terminal", "markdown", "github"))
    output = printed(planted.repo, *checks, *reviews, "check --json", "check memories/typed.md", "review main --json")
    assert "close_pool" in output and "Usage:" not in output and "local-mine" not in output
    assert planted.found_in(output, but=UNPUBLISHED) == set()


def test_the_audit_and_what_it_stores(planted):
    repo = planted.repo
    options = ("", "--since main", "docs memories memories/typed.md")
    commands = [f"audit --limit 200 {each} {form}" for each in options for form in ("", "--json")]
    claims = repo.store.audit(limit=None).claims
    assert any("[REDACTED]" in each.text for each in claims)
    assert any("[REDACTED]" in line.text for each in claims for line in each.evidence)
    output = printed(repo, *commands)
    stored = repo.store.confirm_claims([each.id for each in claims if not each.has_alert])
    assert stored and "Usage:" not in output
    assert planted.found_in("".join([output, *map(repo.read, stored)]), but=UNPUBLISHED) == set()


def test_confirming_a_line_of_an_ignored_note_does_not_name_it(planted):
    planted.repo.write("memories/local-plans.md", f"`connect` is planned for {planted.word(OWNERS_OWN[1])}.\n")
    (claim,) = planted.repo.store.audit("memories/local-plans.md").claims
    (file,) = planted.repo.store.confirm_claims(claim.id)
    assert "local-plans" not in (stored := file + planted.repo.read(file)) and planted.found_in(stored) == set()
    assert planted.repo.store.audit("memories/local-plans.md").claims == ()


def test_shared_files(planted):
    repo, store = planted.repo, planted.repo.store
    for files in ([".env:1-2"], ["src/steady.py:5-6"], ["src/steady.py:11-12"]):
        with contextlib.suppress(MdmemError):
            store.add("Where the settings are", files=files)
    store.add("A correction", supersedes=["typed0000001", "memories/local-mine.md", "linked000001"])
    with pytest.raises(MdmemError, match="is personal"):
        store.add("Another correction", supersedes=["personal0001"])
    store.edit("personal0001", append="More.")
    store.undo()
    store.promote(repo.git("rev-parse", "HEAD"))
    store.confirm("rules0000001")
    repo.git("add", "-A")
    added = [line for line in repo.git("diff", "--cached").split("\n") if line.startswith("+")]
    assert planted.found_in("\n".join([*added, repo.read(store.get("rules0000001").memory.path)])) == set()


def test_mcp_and_hooks(planted):
    calls = [
        *(("search", {"query": "database", "format": "full"}), ("search", {"query": "database", "type": "commit"})),
        *(("get", {"ids": [each]}) for each in IDS),
        *(("context", {}), ("timeline", {}), ("review", {"base": "main"}), ("audit", {"limit": 200})),
        *(("why", {"target": each}) for each in CODE),
    ]
    replies = []
    with Process(planted.repo) as server:
        for tool, arguments in calls:
            server.send(tool_call(1, tool, **arguments))
            replies.append(json.dumps(server.receive()))
    event = {"session_id": "s", "prompt": "database rules", "tool_input": {"file_path": "src/db.py"}}
    for number, name in enumerate(("session-start", "prompt", "file")):
        replies.append(planted.repo.run("hook", name, stdin=json.dumps(event | {"session_id": f"s{number}"})).stdout)
    assert all(replies) and "[REDACTED]" in replies[0]
    assert planted.found_in("\n".join(replies), but=FOR_THE_OWNER) == set()


@pytest.mark.asyncio
async def test_the_language_server(planted):
    repo, answers = planted.repo, []
    paths = ("src/db.py", "memories/typed.md", repo.store.get("rules0000001").memory.path)
    async with started() as editor:
        client = editor.client
        for buffer in [editor.open(repo.root / path) for path in paths]:
            named = types.TextDocumentIdentifier(buffer.uri)
            answers.append(await client.text_document_code_lens_async(types.CodeLensParams(named)))
            for line, text in enumerate(buffer.text.split("\n")):
                place = types.Position(line, min(len(text), 12))
                answers.append(await client.text_document_hover_async(types.HoverParams(named, place)))
        answers += [await editor.symbols("database"), client.diagnostics]
    assert "def signing_key" in repr(answers)
    assert planted.found_in(repr(answers), but=FOR_THE_OWNER) == set()


def test_the_viewer(planted):
    paths = [
        *("/", "/search?q=database", "/search?q=database&type=commit", "/decisions", "/triage", "/code/src"),
        *(f"/memory/{each}" for each in (*IDS, planted.repo.git("rev-parse", "HEAD"))),
        *("/code/src/db.py", "/code/src/steady.py", "/code/memories/typed.md", "/why/src/steady.py?line=11"),
        *("/audit", "/audit?page=2", "/audit?path=memories/typed.md", "/repairs"),
    ]
    server = Server(planted.repo)
    try:
        answers = [server.get(path) for path in paths]
        editor = server.get("/edit/typed0000001")
    finally:
        server.stop()
    assert {answer.status for answer in answers} == {200}
    assert planted.found_in("".join(answer.html for answer in answers), but=FOR_THE_OWNER) == set()
    assert {"a note", "private text", "an aside"} <= planted.found_in(editor.html), "an editor gets the file as it is"


@pytest.mark.parametrize("linked", [False, True])
def test_the_site_and_its_search_index(planted, tmp_path, linked):
    done = planted.repo.run("export", tmp_path / "site", "--code", *(["--linked"] if linked else []))
    contents = [path.read_bytes() for path in (tmp_path / "site").rglob("*") if path.is_file()]
    unpacked = [gzip.decompress(each) for each in contents if each.startswith(b"\x1f\x8b")]
    assert any(b"Database" in each for each in unpacked)
    assert "memories/typed.md has a possible secret" in done.stderr
    found = planted.found_in(b"".join([*contents, *unpacked]).decode(errors="replace") + done.stderr)
    assert found == ({LINKED} if linked else set())
    assert not any(b"mdmem-links" in each for each in (*contents, *unpacked)), "where the copy lies is not published"
