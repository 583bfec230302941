"""What the served pages say, as the files change and whatever is asked."""

import html
import json
import os
import re
import signal
import sys
import time

import pytest

from tests.support import Repo


def field(answer, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', answer.html)[1])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script and SIGINT")
def test_serve_prints_its_address_opens_the_browser_and_stops_quietly(repo, serve, tmp_path, monkeypatch):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.new" && mv "{opened}.new" "{opened}"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    server = serve(repo, options=())
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", server.address)
    assert server.get("/").status == 200
    deadline = time.monotonic() + 60
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert opened.read_text().strip() != server.address
    for address in (opened.read_text().strip(), server.get(f"/single-use?token={server.token}").html):
        first, second = (server.get(address.removeprefix(server.origin), cookie=None) for _ in range(2))
        assert (first.status, second.status) == (200, 403), "what stands on a browser's command line works once"
        assert server.token not in f"{first.html}{first.headers}"
    assert "--port 0" in repo.run("serve", "--no-open", "--port", server.port, status=1).stderr
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait() == 0


def test_pages_follow_edits_branch_switches_and_pulls(shop, serve, tmp_path):
    clone = shop.clone(tmp_path / "clone")
    server = serve(clone)
    assert "Triage 1 alert" in server.get("/").text

    clone.git("switch", "-qc", "work")
    clone.replace("memories/kafka.md", "Too much to run.", "Unlike [[Carts load lazily]].")
    assert "This wording is uncommitted" in server.get("/memory/kafkaqueue01").text
    assert "Linked from 2" in server.get("/memory/cartloading1").text
    clone.commit()
    assert "on a branch that is not merged" in server.get("/memory/kafkaqueue01").text
    clone.git("switch", "-q", "main")
    assert re.search("Rejected. .* Too much to run", server.get("/memory/kafkaqueue01").text)
    assert "Linked from 1" in server.get("/memory/cartloading1").text

    shop.note("pulled", "Fresh from upstream.")
    shop.commit()
    clone.git("pull", "-q")
    assert "Fresh from upstream" in server.get("/search?q=upstream").text


def test_kept_alerts_follow_a_change_to_the_code_alone(shop, serve):
    server = serve(shop)
    assert ["All 1" in server.get("/triage").text for _ in range(2)] == [True, True]
    shop.replace("src/cart.py", "round_half_even(cents)", "cents + 1")
    assert "All 2" in server.get("/triage").text
    shop.git("checkout", "HEAD~", "src/cart.py")
    assert "No alerts" in server.get("/triage").text


def test_the_overview_and_the_tree_show_where_knowledge_is_and_is_not(shop, serve):
    for number in range(3):
        shop.write("src/tax.py", f"RATE = {number}\n")
        shop.commit()
    server = serve(shop)
    overview = server.get("/").text
    assert "6 memories 2 decisions in force 1 may be out of date" in overview
    in_force = re.search("Decisions in force(.*?)(Needs attention|Recent changes)", overview)[1]
    assert [name in in_force for name in ("in Postgres", "in Redis", "Kafka")] == [True, False, False]
    tree = server.get("/code/src").text
    assert "cart.py 1 1 2 tax.py 3" in tree
    assert "Often changed, no memory src/tax.py 3 commits" in tree


def test_long_lists_are_paged(repo, serve):
    for number in range(45):
        repo.note(f"n{number}", "Words.", title=f"Choice {number}", type="decision")
    repo.write("long.txt", "line\n" * 1001)
    server = serve(repo)
    for path, last, marker, count in (
        ("/search?q=words&", 3, 'class="hit-title"', 15),
        ("/decisions?", 2, 'class="hit-title"', 5),
        ("/code/long.txt?", 2, 'class="number"', 1),
    ):
        answer = server.get(f"{path}page={last}")
        assert (f"Page {last} of {last}" in answer.text, answer.html.count(marker)) == (True, count)
        assert f"The last one is {last}" in server.get(f"{path}page={last + 1}").text


def test_a_large_store_counts_alerts_only_once_they_are_known(shop, monkeypatch):
    monkeypatch.setattr("mdmem.search.facets._MOST_CHECKED", 2)
    store = shop.store
    assert store.browse().facets.stale is None
    with store.reading() as held:
        assert held.triage().total == held.browse().facets.stale == 1
    shop.git("checkout", "HEAD~", "src/cart.py")
    assert store.browse().facets.stale is None
    assert store.browse(stale=True).facets.stale == 0


def test_a_session_is_found_in_its_tab_and_read(repo, serve, tmp_path):
    record = {"type": "user", "uuid": "u", "sessionId": "s", "cwd": str(repo.root), "timestamp": "2025-03-01T09:00:00Z"}
    transcript = tmp_path / "session.jsonl"
    transcript.write_text(
        json.dumps(record | {"message": {"role": "user", "content": "Why do walruses expire?"}}) + "\n"
    )
    repo.run("sessions", "sync", transcript)
    server = serve(repo)
    assert "0 results" in server.get("/search?q=walruses").text
    address = re.search(r'class="hit-title" href="([^"]*)"', server.get("/search?q=walruses&tab=sessions").html)[1]
    assert re.search("This session stays on this machine.*walruses", server.get(address).text)


def test_an_edit_changes_only_what_was_typed_in_a_file_from_windows(repo, serve):
    original = "\ufeff---\r\ntitle: Größe\r\n---\r\n\r\nOld words.\r\n"
    repo.write("memories/my note #1.md", original)
    server = serve(repo)
    form = server.get("/edit/memories/my%20note%20%231.md")
    typed = html.unescape(re.search(r"(?s)<textarea[^>]*>\n(.*)</textarea>", form.html)[1]).replace("Old", "New")
    as_sent = "\r\n".join(re.split("\r?\n", typed))
    saved = server.post("/edit", {"path": field(form, "path"), "was": field(form, "was"), "text": as_sent})
    assert "New words." in server.get(saved.headers["location"]).text
    assert repo.read("memories/my note #1.md") == original.replace("Old", "New")


def test_paths_start_at_the_top_when_served_from_a_folder_below(shop, serve):
    shop.write("src/src/cart.py", "")
    serve(Repo(shop.root / "src"), ["--no-open"]).post(
        "/new", {"title": "Walrus", "body": "Tied.", "files": "src/cart.py"}
    )
    assert [tie.path for tie in shop.store.search("walrus").hits[0].memory.files] == ["src/cart.py"]


def test_a_refused_write_says_why_and_keeps_what_was_typed(shop, serve):
    server = serve(shop)
    was = json.dumps(shop.read("memories/kafka.md"))
    for path, form in (
        ("/new", {"title": " ", "body": "Precious"}),
        ("/new", {"title": "Tied", "body": "Precious", "files": "src/cart.py#absent"}),
        ("/new", {"title": "Next", "body": "Precious", "supersedes": "nosuchmemory"}),
        ("/edit", {"path": "memories/kafka.md", "was": was, "text": "---\ntitle: [\n---\nPrecious"}),
        ("/edit", {"path": "memories/deleted.md", "was": was, "text": "Precious"}),
    ):
        answer = server.post(path, form)
        assert (answer.status, "What you typed is kept" in answer.text, "Precious" in answer.text) == (422, True, True)
    assert shop.git("status", "--porcelain") == ""


def test_bad_requests_get_a_page_that_says_so(shop, serve):
    server = serve(shop)
    for status, paths in {
        200: ("/search?q=%00%FF", "/search?q=%22open+(", "/search?tab=x", "/triage?page=9", "/code/docs/flow.png"),
        400: ("/search?page=0", "/search?when=someday", "/triage?severity=x", "/why/src/cart.py?line=999"),
        404: ("/nothing", "/memory/nothing", "/memory/%00", "/code/%00", "/code/%FF", f"/code/{'a' * 5000}"),
    }.items():
        assert {path: server.get(path).status for path in paths} == dict.fromkeys(paths, status)
    assert server.post("/triage", {}).status == 400
    shop.write(".mdmem.toml", "[store")
    assert ".mdmem.toml" in server.get("/").text
    os.remove(shop.root / ".mdmem.toml")
    assert server.get("/").status == 200


def test_a_plain_folder_is_served_and_exported(tmp_path, serve):
    folder = Repo(tmp_path / "plain")
    folder.note("one", "Kept without git.", id="plainnote001")
    folder.write("app.py", "x = 1\n")
    server = serve(folder)
    paths = ("/", "/search?q=git", "/memory/plainnote001", "/decisions", "/code", "/code/app.py", "/triage", "/new")
    assert {path: server.get(path).status for path in paths} == dict.fromkeys(paths, 200)
    assert folder.json("export", tmp_path / "site")["memories"] == 1


def test_the_log_says_what_replaced_what_and_what_is_not_decided(shop, serve):
    shop.note("sqs", "Managed.", id="sqsqueue0001", title="Use SQS", type="decision", supersedes="[pgqueue00001]")
    shop.note("nats", "Later.", id="natsqueue001", title="Try NATS", type="decision", status="on hold")
    server = serve(shop)
    log = server.get("/decisions").text
    for piece in (
        "All 6 In force 2 On hold 1 Rejected 1 Superseded 2",
        "Queue jobs in Redis Replaced. What holds now is Use SQS",
        "Replaces Queue jobs in Redis Replaced by Use SQS",
        "Use Kafka Too much to run. rejected",
    ):
        assert piece in log
    assert "On hold. This is not decided yet." in server.get("/memory/natsqueue001").text


def test_the_top_of_a_long_page_leads_to_what_is_further_down(shop, serve):
    shop.note("logo", '<p align="center">\n<img src="a.png"></p>\n\n<https://a.invalid> is <b>', id="logonote0001")
    server = serve(shop)
    memory = server.get("/memory/cartloading1").html
    anchor = re.search(r'href="#([^"]*)">1 alert', memory)[1]
    assert f'id="{anchor}"' in memory
    assert '<a href="/code/src/cart.py#L4">total</a>' in server.get("/code/src/cart.py").html
    assert server.get("/memory/logonote0001").html.count('class="html-source"') == 1


def test_the_successor_of_a_private_memory_is_offered_as_private(shop, serve):
    server, private = serve(shop), shop.store.search("quokka").hits[0].memory.id
    boxes = [
        'value="on" name="private" checked' in server.get(f"/new?supersedes={old}").html
        for old in (private, "cartloading1")
    ]
    assert boxes == [True, False]


def test_a_note_that_was_quiet_gets_its_alert_whatever_causes_it(repo, serve):
    repo.write("cart.py", "def load_cart():\n    pass\n")
    repo.note("names", "Call `load_cart` first.")
    repo.note("links", "See [the steps](steps.md#rolling-back).")
    repo.note("steps", "## Rolling back\n\nSlowly.")
    repo.note("tokens", "So it is.", title="Tokens expire after 15 minutes")
    repo.commit()
    server = serve(repo)

    def alerts():
        return server.get("/").html.count('class="flagged')

    assert alerts() == 0
    repo.note("rival", "So it is.", title="Tokens expire after 30 minutes")
    assert alerts() == 1
    repo.replace("memories/steps.md", "Rolling back", "Undoing")
    assert alerts() == 2
    repo.write("cart.py", "")
    assert alerts() == 3
