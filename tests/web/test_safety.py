"""Who may ask the server, and what it will not hand out."""

import pytest
from playwright.sync_api import expect

from mdmem.web.server import _listen
from tests.web.support import PNG

ROUTES = ("/", "/search?q=a", "/memory/pgqueue00001", "/code/src/cart.py", "/image/docs/flow.png", "/static/base.css")
NEW = {"title": "Planted", "body": "By a stranger."}


def test_it_listens_on_loopback_only():
    with _listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_every_route_needs_the_token_and_our_own_host(shop, serve):
    server = serve(shop)
    for path in ROUTES:
        answer = server.get(path)
        assert answer.status == 200
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert answer.headers["x-content-type-options"] == "nosniff"
        for headers in ({"cookie": None}, {"cookie": f"mdmem-{server.port}=wröng"}, {"host": "other.invalid"}):
            assert server.get(path, **headers).status == 403, (path, headers)
    assert "unsafe" not in server.get("/").headers["content-security-policy"]

    for refused in (server.get("/?token=", cookie=None), server.get(f"/?token={server.token}", host="other.invalid")):
        assert (refused.status, refused.headers["set-cookie"]) == (403, None)


def test_the_cookie_goes_to_no_other_port_and_opens_nothing_alone(shop, serve, page):
    server, other = serve(shop), serve(shop)
    page.goto(server.address)
    page.reload()
    expect(page.get_by_role("link", name="Write", exact=True)).to_be_visible()
    with page.expect_request(f"{other.origin}/") as asked:
        page.goto(other.origin)
    assert "cookie" not in asked.value.all_headers()
    [cookie] = page.context.cookies()
    sent = f"{cookie['name']}={cookie['value']}"
    assert [server.get(path, cookie=sent).status for path in ("/", cookie["path"])] == [403, 200]
    assert server.get(cookie["path"], cookie=None).status == 403


def test_a_write_must_come_from_our_own_page(shop, serve):
    server = serve(shop)
    origins = (None, "null", "http://other.invalid", "http://127.0.0.1", f"{server.origin}.other.invalid")
    for path in ("/new", "/edit", "/triage", "/preview"):
        assert {server.post(path, NEW, origin=origin).status for origin in origins} == {403}
        assert server.post(path, NEW, cookie=None).status == 403
    server.get("/new?title=Planted&body=x")
    assert shop.git("status", "--porcelain") == ""
    assert server.post("/new", NEW).status == 303
    assert shop.titles("stranger") == ["Planted"]


@pytest.fixture
def forbidden(shop, tmp_path):
    """The paths of files that hold the word `classified`. A memory links to each, and is tied to each."""
    for path in ("../outside.py", ".git/inner.py", "local/keys.py"):
        shop.write(path, "def key():\n    return 'classified'\n")
        shop.write(path.replace(".py", ".png"), PNG + b"classified")
    shop.write(".gitignore", "local/\n")
    for link, target in {"out": tmp_path / "outside", "git": ".git/inner", "keys": "local/keys"}.items():
        for suffix in (".py", ".png"):
            (shop.root / f"{link}{suffix}").symlink_to(f"{target}{suffix}")
    (shop.root / "up").symlink_to(tmp_path)
    stems = ["../outside", str(tmp_path / "outside"), "up/outside", ".git/inner", "src/../.git/inner", "local/keys"]
    paths = [stem + suffix for stem in (*stems, "out", "git", "keys") for suffix in (".py", ".png")]
    ties = ", ".join(f"{{path: '{path}', symbol: key, hash: '000000000000'}}" for path in paths[::2])
    body = "\n\n".join(f"![a](../{path}) [b](../{path}) ![[{path}]]" for path in paths)
    shop.note("prying", body, id="prying000001", title="Prying", files=f"[{ties}]")
    shop.commit()
    return paths


def test_no_file_is_served_from_outside_from_the_git_dir_or_that_git_ignores(shop, serve, forbidden):
    server = serve(shop)
    for path in forbidden:
        for route in ("code", "image", "why", "memory", "edit"):
            answer = server.get(f"/{route}/{path.replace('..', '%2E%2E')}")
            assert (answer.status in (400, 404), "classified" in answer.html) == (True, False), (route, path)
        assert server.post("/edit", {"path": path, "text": "Overwritten", "was": '""'}).status == 422
    assert {server.get(f"/code/{folder}").status for folder in ("local", ".git", "up", "%2E%2E")} == {404}
    assert server.get("/static/%2E%2E/app.py").status == 404
    for path in ("/memory/prying000001", "/triage", "/"):
        answer = server.get(path)
        assert (answer.status, "classified" in answer.html, "/image/" in answer.html) == (200, False, False), path


def test_nor_is_such_a_file_exported(shop, forbidden, tmp_path):
    shop.run("export", tmp_path / "site", "--code")
    assert (tmp_path / "site/memory/prying000001.html").exists()
    assert [path for path in (tmp_path / "site").rglob("*.*") if b"classified" in path.read_bytes()] == []


def test_a_script_in_an_svg_cannot_run(shop, serve):
    shop.write("docs/a.svg", "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>")
    shop.write("docs/a.html", "<script>alert(1)</script>")
    server = serve(shop)
    assert server.get("/image/docs/a.svg").headers["content-security-policy"].startswith("sandbox; default-src 'none'")
    assert server.get("/image/docs/a.html").status == 404
    assert "<script>alert" not in server.get("/code/docs/a.html").html
