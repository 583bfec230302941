import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.support import FIREFOX_SCHEME, ServeCommand, Server, fill

_HOW = (
    "the browser tests need Chromium: run `sudo apt-get install chromium` on Debian, "
    "or `.venv/bin/playwright install --with-deps chromium` anywhere else"
)
_TIMEOUT_MS = 60_000
# Firefox then resolves no name, and so reaches only the address of the test's own server.
_FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.connectivity-service.enabled": False,
}


@pytest.fixture
def shop(repo):
    fill(repo)
    return repo


@pytest.fixture
def serve():
    servers = []

    def start(repo, options=None, port=0):
        """With `options`, it is the command that runs."""
        servers.append(Server(repo, port) if options is None else ServeCommand(repo, *options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


# No wider than a module: Playwright keeps an event loop running, and other tests start their own.
@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        expect.set_options(timeout=_TIMEOUT_MS)
        environment = os.environ | {"HOME": str(tmp_path_factory.mktemp("browser"))}
        if FIREFOX_SCHEME:
            program = shutil.which("firefox-esr") or shutil.which("firefox")
            assert program, "run `sudo apt-get install firefox-esr`"
            preferences = _FIREFOX_OFFLINE | {
                "layout.css.prefers-color-scheme.content-override": int(FIREFOX_SCHEME == "light")
            }
            # This channel drives a stock Firefox, over WebDriver BiDi.
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=preferences, env=environment
            )
            return
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not os.path.exists(program):
            (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(_HOW)
        yield playwright.chromium.launch(
            executable_path=program,
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            env=environment,
        )


@pytest.fixture
def page(browser):
    """Fails a test in which a script throws, the content security policy is broken, or another host is asked."""
    problems = []
    with browser.new_context() as context:
        context.set_default_timeout(_TIMEOUT_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
        page.on("response", lambda response: response.status == 500 and problems.append(response.url))
        page.on(
            "request",
            lambda request: request.url.startswith(("http://127.0.0.1:", "data:")) or problems.append(request.url),
        )
        yield page
    assert problems == []
