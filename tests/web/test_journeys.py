"""The viewer and the exported site in a real browser."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.support import FIREFOX_SCHEME, add_hostile


@pytest.fixture
def viewer(shop, serve, page):
    server = serve(shop)
    page.goto(server.address)
    server.root = server.origin + page.locator("html").get_attribute("data-root")
    return server


@pytest.fixture
def publish(shop, tmp_path):
    """Exports the site, and gives its address under a base path."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "host")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()

        def export():
            shop.run("export", tmp_path / "host/team/our memory")
            return f"http://127.0.0.1:{host.server_port}/team/our%20memory/"

        yield export
        host.shutdown()


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def assert_accessible(page):
    """In light at a desk, and in dark on a phone."""
    for scheme, width in (("light", 1280), ("dark", 320)):
        if not FIREFOX_SCHEME:
            page.emulate_media(color_scheme=scheme)
        assert page.evaluate(f"matchMedia('(prefers-color-scheme: {FIREFOX_SCHEME or scheme})').matches")
        page.set_viewport_size({"width": width, "height": 800})
        violations = Axe().run(page).response["violations"]
        serious = [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] != "minor"]
        assert serious == [], (page.url, scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url


def test_search_follows_the_keyboard_the_facets_and_the_back_button(viewer, page):
    assert "token" not in page.url
    page.keyboard.press("/")
    page.keyboard.type("cents")
    page.keyboard.press("Enter")
    titles, box = page.locator("#hits .hit-title"), page.get_by_role("searchbox")
    expect(titles.first).to_have_text("Money is whole cents")
    page.wait_for_load_state()
    page.keyboard.type(" lose")
    expect(box).to_have_value("cents lose")
    box.fill("cents")
    box.press("Enter")

    box.fill("postg")
    expect(titles).to_have_text(["Queue jobs in Postgres"])
    expect(page.locator("#hits mark").first).to_have_text("Postgres")
    box.fill("")
    expect(titles).to_have_count(6)
    click(page, "pattern 1")
    expect(titles).to_have_text(["Carts load lazily"])
    assert "type=pattern" in page.url
    page.go_back()
    expect(titles).to_have_count(6)
    page.go_back()
    expect(box).to_have_value("cents")

    box.fill("bank")
    click(page, re.compile("^Commits$"))
    expect(titles).to_have_text(["Round totals half to even"])
    page.reload()
    box.press("ArrowDown")
    expect(titles.first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_contain_text("The bank reconciles that way.")


def test_a_reader_gets_from_a_reversed_decision_to_the_code_and_its_history(viewer, page):
    click(page, re.compile("^Decisions$"))
    expect(page.locator(".log .past", has_text="Redis")).to_contain_text("Replaced by Queue jobs in Postgres")
    click(page, "Queue jobs in Redis")
    expect(page.locator(".banner")).to_contain_text("Superseded")
    expect(page.locator(".chain .arrow")).to_have_count(1)
    page.locator(".banner a").click()

    expect(page.get_by_role("cell", name="mail")).to_be_visible()
    expect(page.locator(".prose .t-keyword")).to_have_text("def")
    page.locator(".diagram").scroll_into_view_if_needed()
    expect(page.locator(".diagram img")).not_to_have_js_property("naturalWidth", 0)
    expect(page.get_by_role("img", name="The flow of jobs")).to_have_js_property("naturalWidth", 1)
    expect(page.get_by_role("link", name="Carts load lazily")).to_have_attribute("href", re.compile("/cartloading1$"))
    click(page, "Money is whole cents")

    expect(page.get_by_role("region", name="Linked from")).to_contain_text("Queue jobs in Postgres")
    expect(page.get_by_role("region", name="History")).to_contain_text("Record what we know")
    expect(page.locator(".tied")).to_contain_text("return round_half_even(cents)")
    click(page, "src/cart.py#total")
    expect(page.locator(".part", has_text="def total").locator(".note")).to_contain_text("Money is whole cents")
    page.wait_for_load_state()
    page.locator("#L6 .number").click()
    expect(page.locator(".source .why")).to_contain_text("The bank reconciles that way.")


def test_an_alert_stands_on_its_sentence_and_is_settled_in_triage(viewer, page, shop):
    page.get_by_role("region", name="Needs attention").get_by_role("link", name="Carts load lazily").click()
    expect(page.locator(".alert")).to_contain_text("Keep baskets open")
    assert "".join(page.locator(".prose mark").all_inner_texts()).strip() == "Always call load_cart first."
    expect(page.locator(".alert .removed").first).to_contain_text("def load_cart(user):")

    head = shop.git("rev-parse", "HEAD")
    click(page, "Triage")
    click(page, "Dismiss", "button")
    expect(page.get_by_role("heading", name="No alerts")).to_be_visible()
    expect(page.get_by_role("region", name="Not committed")).to_contain_text("Carts load lazily")
    assert shop.store.triage().total == 0
    assert (shop.git("rev-parse", "HEAD"), shop.git("diff", "--cached")) == (head, "")


def test_a_memory_is_written_with_a_preview_and_then_superseded(viewer, page, shop):
    click(page, "Write")
    page.get_by_label("Title").fill("Deploy on Tuesdays")
    page.locator("[name=body]").fill("Never on a **Friday**.\nÄrger folgt.")
    page.get_by_label("Tags").fill("deploy, process")
    expect(page.locator("#preview strong")).to_have_text("Friday")
    click(page, "Save", "button")
    expect(page.locator("main")).to_contain_text("Unreviewed. This wording is uncommitted.")
    old = shop.store.search("Tuesdays").hits[0].memory
    assert "Never on a **Friday**.\nÄrger folgt.\n" in shop.read(old.path)

    click(page, "Supersede")
    page.get_by_label("Title").fill("Release at any hour")
    page.locator("[name=why]").fill("Rollbacks are automatic.")
    click(page, "Save", "button")
    expect(page.locator(".chain .hit-title")).to_have_text(["Deploy on Tuesdays", "Release at any hour"])
    new = shop.store.search("rollbacks").hits[0].memory
    assert (new.supersedes, new.tags) == ((old.id,), ("deploy", "process"))


def test_saving_over_a_changed_file_is_refused_and_keeps_what_was_typed(viewer, page, shop):
    page.goto(f"{viewer.root}/memory/kafkaqueue01")
    click(page, "Edit")
    mine = shop.read("memories/kafka.md") + "My own sentence.\n"
    page.locator("textarea").fill(mine)
    shop.replace("memories/kafka.md", "Too much to run.", "Their sentence.")
    theirs = shop.read("memories/kafka.md")
    click(page, "Save", "button")
    expect(page.get_by_role("alert")).to_contain_text("+Their sentence.")
    expect(page.locator("textarea")).to_have_value(mine)
    assert shop.read("memories/kafka.md") == theirs

    click(page, "Save over their change", "button")
    expect(page.locator("article")).to_contain_text("My own sentence.")
    assert shop.read("memories/kafka.md") == mine


def test_a_form_outlives_a_restart_and_a_double_click_writes_once(viewer, page, shop, serve):
    page.goto(f"{viewer.root}/new")
    assert page.get_by_label("Private").bounding_box()["y"] < page.get_by_label("Title").bounding_box()["y"]
    page.keyboard.type("Deploy on Tuesdays")
    page.get_by_label("Tags").fill("deploy")
    viewer.stop()
    restarted = serve(shop, port=viewer.port)
    click(page, "Save", "button")
    expect(page.locator("form").get_by_role("alert")).to_contain_text("What you typed is still here")
    other = page.context.new_page()
    other.goto(restarted.address)
    page.bring_to_front()
    page.get_by_role("button", name="Save").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Added")
    assert [hit.memory.tags for hit in shop.store.search("Tuesdays")] == [("deploy",)]
    click(page, "Make it private", "button")
    expect(page.get_by_role("status")).to_contain_text("The shared file is removed")
    assert [hit.memory.private for hit in shop.store.search("Tuesdays")] == [True]
    click(page, "Write")
    expect(page.get_by_label("Title")).to_have_value("")


def test_a_draft_comes_back_after_the_page_was_left(viewer, page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{viewer.root}/new")
    page.get_by_label("Title").fill("Half a thought")
    page.get_by_label("Private").check()
    page.locator("[name=body]").fill("```mermaid\nno such diagram\n```")
    expect(page.locator("#preview .prose > pre")).to_have_text("no such diagram")
    click(page, "Overview")
    click(page, "Write")
    expect(page.get_by_label("Title")).to_have_value("Half a thought")
    expect(page.get_by_label("Private")).to_be_checked()
    click(page, "Discard it", "button")
    expect(page.get_by_label("Title")).to_have_value("")


def test_an_alert_is_settled_and_taken_back_by_keyboard_alone(viewer, page, shop):
    def press(name):
        page.wait_for_load_state()
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        raise AssertionError(f"the Tab key does not reach {name}")

    press("Triage")
    expect(page.locator(".queued")).to_have_count(1)
    press("Archive")
    expect(page.get_by_role("status")).to_contain_text("Archived 1 memory")
    press("Undo")
    expect(page.locator(".queued")).to_have_count(1)
    assert shop.git("status", "--porcelain") == ""


def test_long_titles_tabs_and_tags_fit_a_small_phone(viewer, page, shop):
    stem = "Keep the queue of background jobs for the European shop in"
    for at, status in enumerate(("accepted", "deprecated", "on hold", "rejected", "proposed")):
        keys = {"supersedes": f"[longchain00{at - 1}]"} if at else {"tags": f"[{'infrastructure' * 6}]"}
        shop.note(
            f"c{at}", "Text.", id=f"longchain00{at}", title=f"{stem} {at}", type="decision", status=status, **keys
        )
    page.set_viewport_size({"width": 320, "height": 700})
    is_cut = "(each) => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > 320"
    for path, selector in (
        ("/memory/longchain000", ".chain li > *, .tags a"),
        ("/decisions?status=superseded", "nav a"),
    ):
        page.goto(viewer.root + path)
        assert page.locator(selector).evaluate_all(f"(all) => all.length > 4 && !all.some({is_cut})"), path
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_an_empty_store_shows_how_to_start_and_searches_the_commits(repo, serve, page):
    repo.write("app.py", "")
    repo.commit("Drop the cache, as it served stale prices")
    page.goto(serve(repo).address)
    expect(page.get_by_role("link", name="Write a memory")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Search the commits").fill("cache")
    click(page, "Search the commits", "button")
    expect(page.locator("#hits")).to_contain_text("stale prices")


def test_what_users_wrote_stays_text_in_the_viewer_and_on_the_site(viewer, publish, page, shop):
    add_hostile(shop)
    served = ("/", "/decisions", "/search?q=<b>title</b>", "/edit/hostile00001", "/memory/hostile00001")
    exported = ("", "decisions/index.html", "search.html?q=remote", "memory/hostile00001.html")
    site = publish()
    for address in (*(viewer.root + path for path in served), *(site + path for path in exported)):
        page.goto(address)
        expect(page.locator("main")).to_contain_text("<b>title</b>")
        assert page.locator("b", has_text=re.compile("^(title|tag|wiki|label|language|code|commit)$")).count() == 0
        assert page.locator("main :is(script, img, [onerror])").count() == 0
        assert set(page.evaluate("[...document.links].map((link) => link.protocol)")) == {"http:"}


@pytest.mark.parametrize(
    "paths",
    [
        ("/", "/search?q=queue", "/decisions", "/memory/pgqueue00001", "/memory/cartloading1"),
        (
            "/code/src",
            "/code?view=commits",
            "/code/src/cart.py",
            "/why/src/cart.py",
            "/triage",
            "/audit",
            "/new",
            "/edit/pgqueue00001",
        ),
    ],
    ids=["reading", "code and forms"],
)
def test_every_page_is_accessible(viewer, page, paths):
    for path in paths:
        assert page.goto(viewer.root + path).ok
        assert_accessible(page)


def test_the_exported_site_is_browsed_and_searched_under_a_base_path(publish, page, shop):
    shop.replace("memories/cart.md", "[cart]", "[db/Postgres]")
    site = publish()
    missing = []
    page.on("response", lambda response: response.status >= 400 and missing.append(response.url))
    page.goto(site)
    click(page, "Queue jobs in Postgres")
    expect(page.get_by_role("img", name="The flow of jobs")).to_have_js_property("naturalWidth", 1)
    page.wait_for_load_state()
    page.keyboard.press("/")
    page.keyboard.type("pennies")
    page.keyboard.press("Enter")
    titles, box = page.locator("#hits .hit-title"), page.get_by_role("searchbox")
    expect(titles).to_have_text(["Money is whole cents"])
    expect(page.locator("#hits mark")).to_contain_text("pennies")
    assert_accessible(page)
    page.set_viewport_size({"width": 1280, "height": 800})

    box.fill("why is money kept in whole cents?")
    expect(titles.first).to_have_text("Money is whole cents")
    box.fill("jobs")
    expect(titles).to_have_text(["Queue jobs in Postgres", "Queue jobs in Redis", "Use Kafka"])
    expect(page.locator("#hits .passage").first).to_contain_text(re.compile("^Jobs go through"))
    expect(page.locator("#hits .passage").first.locator("mark").first).to_have_text("Jobs")
    box.fill("quick")
    expect(titles).to_have_text(["Queue jobs in Postgres", "Queue jobs in Redis"])
    expect(page.locator("#hits .past")).to_contain_text("What holds now is Queue jobs in Postgres")
    box.fill("quokka")
    expect(page.locator("#total")).to_have_text("0 results")
    box.fill("")
    expect(titles).to_have_count(5)
    click(page, "pattern 1")
    expect(titles).to_have_text(["Carts load lazily"])
    page.go_back()
    expect(titles).to_have_count(5)
    click(page, "Queue jobs in Redis")
    expect(page.locator(".banner")).to_contain_text("Superseded")
    assert (page.url, missing) == (f"{site}memory/redisqueue01.html", [])
    page.goto(f"{site}search.html?tag=db")
    expect(titles).to_have_text(["Carts load lazily"])
