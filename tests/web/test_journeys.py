"""The viewer and the exported site in a real browser."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.support import add_hostile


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
    for scheme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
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
    expect(page.locator(".prose pre").last).to_have_text("graph LR; Web --> Worker")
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
        ("/code/src", "/code/src/cart.py", "/why/src/cart.py", "/triage", "/new", "/edit/pgqueue00001"),
    ],
    ids=["reading", "tending"],
)
def test_every_page_is_accessible(viewer, page, paths):
    for path in paths:
        assert page.goto(viewer.root + path).ok
        assert_accessible(page)


def test_the_exported_site_is_browsed_and_searched_under_a_base_path(publish, page):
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
