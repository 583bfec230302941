"""The packaged extension in code-server. MDMEM_SCREENSHOTS names a folder to save pictures in."""

import json
import os
import re
import shlex
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors.support import TOP, program, until
from tests.web.conftest import browser  # noqa: F401

_PICTURES = os.environ.get("MDMEM_SCREENSHOTS")
_SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    # A tab's tooltip would cover the first lens.
    "workbench.hover.delay": 600_000,
    "security.workspace.trust.startupPrompt": "always",
}


class Workbench:
    def __init__(self, page):
        self.page = page

    def pick(self, typed, label):
        self.page.keyboard.type(typed)
        self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click()

    def quick_open(self, typed, label):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill("")
        self.pick(typed, label)

    def run(self, command):
        self.quick_open(f">{command}", command)

    def open(self, name):
        self.quick_open(name, name)
        self.has_open(name)

    def has_open(self, name):
        expect(self.page.locator(".tab.active")).to_contain_text(name)

    def go_to(self, line, column):
        self.quick_open(f":{line}:{column}", str(line))

    def answer(self, prompt, text):
        expect(self.page.locator(".quick-input-message")).to_contain_text(prompt)
        self.page.keyboard.type(f"{text}\n")

    def picture(self, name):
        if _PICTURES:
            self.page.screenshot(path=Path(_PICTURES, f"{name}.png"), animations="disabled")


@pytest.fixture
def workbench(browser, shop, home, tmp_path):  # noqa: F811
    @contextmanager
    def start(*, trust=True, **settings):
        data, log = tmp_path / "data", tmp_path / "log"
        for scope, values in (("User", _SETTINGS), ("Machine", settings)):
            (data / scope).mkdir(parents=True)
            (data / scope / "settings.json").write_text(json.dumps(values))
        # Extensions get the PATH of a login shell.
        (home / ".profile").write_text(f"export PATH={shlex.quote(os.environ['PATH'])}\n")
        command = [program("code-server"), "--user-data-dir", data, "--extensions-dir", tmp_path / "extensions"]
        env = os.environ | {"EXTENSIONS_GALLERY": "{}", "SHELL": "/bin/sh"}
        subprocess.run([*command, "--install-extension", TOP / "dist/mdmem.vsix"], env=env, check=True)
        command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"]
        with log.open("w") as output:
            server = subprocess.Popen([*command, "--disable-proxy"], env=env, stdout=output, start_new_session=True)
        try:
            address = until(lambda: re.search(r"listening on (http://127\S+)", log.read_text()), log.read_text)[1]
            with browser.new_context(viewport={"width": 1000, "height": 560}, device_scale_factor=1.5) as context:
                context.set_default_timeout(60_000)
                page = context.new_page()
                page.goto(f"{address}?folder={shop.root}")
                page.get_by_role("button", name="Yes, I trust" if trust else "No, I don't trust").click()
                try:
                    yield Workbench(page)
                finally:
                    Workbench(page).picture("last")
        finally:
            os.killpg(server.pid, signal.SIGTERM)
            server.wait()

    return start


def test_lens_hover_warning_and_commands(workbench, shop):
    with workbench() as code:
        page = code.page
        code.open("payments.py")
        lens = page.locator(".codelens-decoration a", has_text="The gateway gets 30 seconds")
        hover, warning = page.locator(".monaco-hover:visible"), page.locator(".squiggly-warning")
        expect(lens).to_be_visible()
        code.run("View: Toggle Primary Side Bar Visibility")
        code.go_to(6, 7)
        code.picture("lens")
        code.run("Show or Focus Hover")
        expect(hover).to_contain_text("billed twice")
        code.picture("hover")
        hover.get_by_text("open", exact=True).click()
        code.has_open("gateway")

        code.run("View: Close Editor")
        code.has_open("payments.py")
        code.go_to(8, 42)
        page.keyboard.press("Shift+ArrowRight")
        page.keyboard.type("1")
        expect(warning).to_have_count(1)
        expect(lens).to_contain_text("stale")
        code.run("Show or Focus Hover")
        expect(hover).to_contain_text("says 30 seconds")
        code.picture("warning")
        page.keyboard.press("Escape")
        page.keyboard.press("ControlOrMeta+z")
        expect(warning).to_have_count(0)

        code.go_to(16, 5)
        code.run("mdmem: Record a Memory")
        code.answer("The fact", "Receipts show cents")
        code.answer("Why", "Accounting asked for it.")
        code.has_open("receipts-show-cents")
        assert shop.store.search("accounting").hits[0].memory.files[0].label == "payments.py#receipt"

        code.run("mdmem: Search Memories")
        page.get_by_placeholder("Search the memories").fill("ledger")
        expect(page.locator(".quick-input-list .monaco-list-row")).to_have_count(1)
        code.picture("search")
        code.pick("", "Refunds are issued")
        code.has_open("refunds")

        shop.store.add("Charges are logged", files=["payments.py#charge"], created="2020-01-01")
        code.open("payments.py")
        expect(lens).to_contain_text("(+1)")
        lens.click()
        code.pick("", "The gateway gets")
        code.has_open("gateway")
        code.run("View: Keep Editor")

        code.open("payments.py")
        code.go_to(8, 42)
        page.keyboard.type("1")
        expect(warning).to_have_count(1)
        code.run("Quick Fix...")
        # The list takes no click until the pointer has moved over it.
        confirm = page.locator(".action-widget .monaco-list-row", has_text="Confirm memory: The gateway")
        confirm.hover(force=True)
        code.picture("actions")
        confirm.click()
        expect(page.locator(".tab.dirty", has_text="gateway")).to_be_visible()
        expect(warning).to_have_count(0)
        assert shop.store.get("gateway30sec").memory.confidence == "unverified"

        code.run("mdmem: Open the Viewer")
        notice = page.locator(".notification-toast", has_text="The viewer runs at").inner_text()
        viewer = page.context.new_page()
        viewer.goto(re.search(r"http://\S+", notice)[0])
        expect(viewer.get_by_text("Receipts show cents").first).to_be_visible()


def test_nothing_is_started_until_the_workspace_is_trusted(workbench, tmp_path):
    mark, wrapper = tmp_path / "started", tmp_path / "mdmem"
    wrapper.write_text(f'#!/bin/sh\ntouch "{mark}"\nexec mdmem "$@"\n')
    wrapper.chmod(0o755)
    with workbench(trust=False, **{"mdmem.path": str(wrapper)}) as code:
        code.open("payments.py")
        code.page.wait_for_timeout(5000)
        code.run("Workspaces: Manage Workspace Trust")
        assert not mark.exists()
        code.page.get_by_role("button", name=re.compile("^Trust")).first.click()
        until(mark.exists)


def test_a_missing_command_is_explained(workbench):
    with workbench(**{"mdmem.path": "no-such-mdmem"}) as code:
        expect(code.page.locator(".notification-toast", has_text="was not found")).to_contain_text("pipx install")
        code.picture("missing")
