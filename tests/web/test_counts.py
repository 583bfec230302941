"""Each count is that of the list behind it, and of git and `check`. Each memory is marked wherever it appears."""

import html
import re

from tests.pages import OPERATIONS, adopt

BODY = "".join(f"LINE_{number} = {number}\n" for number in range(30))


def listed(answer):
    return len(re.findall(r'class="hit-title"|class="card queued"|<li><a href="/memory/\w{40}', answer.html))


def test_the_overview_and_the_log_lead_to_lists_of_their_numbers(shop, serve):
    shop.note("nats", "Later.", title="Try NATS", type="decision", status="proposed")
    shop.note("plan", "Done.", title="A plan", record="true", status="archived")
    server = serve(shop)
    figures = re.findall(r'href="([^"]*)"[^>]*><b>(\d+)</b>', server.get("/").html)
    tabs = re.findall(r'href="(/decisions[^"]*)"[^>]*>[\w ]+<span class="count">(\d+)', server.get("/decisions").html)
    facets = re.findall(
        r'href="(/search[^"]*)"><span>[^<]*</span> <span class="count">(\d+)', server.get("/search?all=1").html
    )
    assert [count for _, count in figures] == ["8", "2", "1", "1"] and len(tabs) == 5 and len(facets) > 5
    for address, count in (*figures, *tabs, *facets):
        assert listed(server.get(html.unescape(address))) == int(count), address


def test_the_counts_of_a_search_are_of_its_hits_where_those_are_sections(repo, serve):
    adopt(repo, {"docs/operations.md": OPERATIONS.replace("## Retries\n", "## Retries\n\nSee [it](gone.md).\n")})
    repo.note("plan", "Retries, as a plan.", record="true", tags="[jobs]")
    repo.commit()
    server = serve(repo)
    found = server.get("/search?q=retries+operations")
    facets = re.findall(r'href="(/search[^"]*)"><span>([^<]*)</span> <span class="count">(\d+)', found.html)
    counts = {label: int(count) for _, label, count in facets}
    assert counts["Guidance"] > 1 and counts["Guidance"] + counts["Records"] == listed(found)
    assert counts["May be out of date"] == 1
    for address, label, count in facets:
        assert listed(server.get(html.unescape(address))) == int(count), label


def test_the_queue_agrees_with_status_and_accounts_for_each_line_of_check(shop, serve):
    shop.note("again", "Call `load_cart`.\n\nThen call `load_cart` once more.")
    shop.git("checkout", "HEAD~", "src/cart.py")
    shop.commit()
    shop.git("checkout", "HEAD~", "src/cart.py")
    shop.commit()
    page = serve(shop).get("/triage")
    assert (listed(page), shop.store.status().alerts) == (2, {"high": 2, "low": 0})
    assert (page.text.count("also on 1 other line"), len(shop.store.check().findings)) == (1, 3)


def test_a_memory_that_does_not_simply_hold_is_marked_wherever_it_is_linked(shop, serve):
    shop.note("nats", "Unlike [[Queue jobs in Redis]].", id="natsqueue001", title="Try NATS", status="proposed")
    shop.store.add("My own view", "See [[Queue jobs in Redis]].", private=True)
    server = serve(shop)
    assert "Queue jobs in Redis superseded" in server.get("/").text
    assert "Unlike Queue jobs in Redis superseded" in server.get("/memory/natsqueue001").text
    backlinks = server.get("/memory/redisqueue01").text
    assert "Try NATS proposed" in backlinks and "My own view private" in backlinks


def test_the_tree_agrees_with_git_the_queue_and_each_files_page_after_renames(repo, serve):
    repo.write("src/gone.py", "def old_helper():\n    pass\n")
    repo.write("src/tax.py", "class Rate:\n    pass\n\n\ndef gross_price():\n    pass\n")
    for number in range(4):
        repo.write("old/busy.py", f"{BODY}# {number}\n")
        repo.commit()
    store = repo.store
    store.add("Moves", "Tied.", files=["old/busy.py"])
    store.add("Goes", "Tied.", files=["src/gone.py#old_helper"])
    store.add("Lapses", "Tied.", files=["src/tax.py"], stale_after="2020-01-01")
    store.add("Lapses alone", stale_after="2020-01-01")
    for title, text in (
        ("Names", "Use gross_price."),
        ("Quotes", "A `tax.Rate`."),
        ("Path", "In tax.py."),
        ("No", "Rate"),
    ):
        store.add(title, text)
    repo.commit()
    repo.git("rm", "-q", "src/gone.py")
    repo.git("mv", "old/busy.py", "src/busy.py")
    server = serve(repo)
    assert store.code_map("src").entries[0] == ("src/busy.py", False, 1, 1, 4), "before the rename is committed"
    repo.commit()
    assert store.code_map("src").entries == (
        ("src/busy.py", False, 1, 1, len(repo.git("log", "--follow", "--oneline", "src/busy.py").split("\n"))),
        ("src/gone.py", False, 0, 1, 2),
        ("src/tax.py", False, 4, 1, 1),
    )
    assert (store.code_map().whole.alerts, store.annotate("src/tax.py").total) == (len(store.check().findings), 4)
    for folder in ("/code", "/code/src"):
        counts = re.findall(r'href="([^"]*)" aria-label="(\d+) ', server.get(folder).html)
        assert len(counts) >= 4
        for address, count in counts:
            assert listed(server.get(html.unescape(address))) == int(count), address
    repo.git("switch", "-qc", "before", "HEAD~")
    assert [each[:5] for each in store.code_map("old").entries] == [("old/busy.py", False, 1, 0, 4)]


def test_the_gaps_are_complete_and_sortable_and_adopted_pages_are_listed(repo, serve):
    for turn in range(4):
        for number in range(8 if turn < 3 else 7, 0 if turn < 3 else 6, -1):
            repo.write(f"src/m{number}.py", f"A = {turn}\n")
        repo.commit()
    repo.store.add("Python is typed", files=["**/*.py"])
    adopt(repo, {"docs/guide/setup.md": "# Setting up\n\nWords.\n"})
    server = serve(repo)
    gaps = server.follow(server.get("/code"), "All 8 gaps")
    assert re.findall(r"m(\d).py</a>", gaps.html) == list("71234568")
    assert re.findall(r"m(\d).py</a>", server.follow(gaps, "Name").html) == list("12345678")
    page = server.follow(server.follow(server.follow(server.get("/code"), "docs/"), "guide/"), "setup.md")
    assert "It is a note: Setting up" in page.text and server.follow(page, "docs").status == 200


def test_a_line_of_a_file_that_has_changed_is_not_taken_for_another(shop, serve):
    server = serve(shop)
    page = server.get("/code/src/cart.py")
    assert "Round totals" in server.follow(page, "6").text
    shop.write("src/cart.py", "import os\n" + shop.read("src/cart.py"))
    assert "The file has changed" in server.follow(page, "6").text


def test_a_commit_is_shown_as_git_has_it_and_a_merge_with_its_files(shop, serve):
    message = 'Update __version__.py\n\n2*3*4 is **not** `x`\n# Traceback\n  File "<stdin>"'
    shop.git("switch", "-qc", "work")
    shop.write("version.py", "V = 2\n")
    commit = shop.commit(message)
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--no-ff", "work", "-m", "Merge")
    server = serve(shop)
    assert message.partition("\n\n")[2] in html.unescape(server.get(f"/memory/{commit}").html)
    for path in ("/why/version.py?line=1", "/search?q=not&tab=commits"):
        assert "Update __version__.py 2*3*4 is **not** `x`" in server.get(path).text, path
    assert "Changed 1 version.py" in server.get(f"/memory/{shop.git('rev-parse', 'HEAD')}").text


def test_a_rule_shows_its_matches(shop, serve, tmp_path):
    rule = shop.store.add("Round once", forbid=["round_half_even($$$)"], files=["src"]).memory
    shop.store.edit(rule.id, forbid_except=["src/old"])
    server = serve(shop)
    page = server.get(f"/memory/{rule.id}")
    assert "has 1 match" in page.text and 'href="/code/src/cart.py#L6"' in page.html
    assert "It is allowed in src/old." in page.text and "Round once rule" in server.get("/search?q=once").text
    shop.run("export", tmp_path / "site")
    exported = (tmp_path / f"site/memory/{rule.id}.html").read_text()
    assert ("1 match" in exported, "round_half_even(cents)" in exported) == (True, False)


def test_a_memory_says_which_store_it_comes_from(repo, serve, tmp_path):
    other = type(repo).create(tmp_path / "other")
    other.note("tabs", "Indent with tabs.", id="orgtabs00001", title="Tabs")
    other.commit()
    repo.store.add("Spaces here")
    repo.store.link(str(other.root), name="org")
    server = serve(repo)
    page = server.follow(server.follow(server.get("/search"), "org 1"), "Tabs")
    assert ">org</a></dd>" in page.html and ">tabs.md<" in page.html and ".git" not in page.text
