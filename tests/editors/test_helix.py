import subprocess

import pytest

from tests.editors.support import program, snippet, until


class Terminal:
    def __init__(self, socket):
        self._socket = socket

    def tmux(self, *arguments):
        command = [program("tmux"), "-u", "-S", self._socket, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def shows(self, text):
        until(lambda: text in self.screen(), self.screen)

    def lacks(self, text):
        until(lambda: text not in self.screen(), self.screen)


@pytest.fixture
def helix(shop, home, tmp_path):
    (home / ".config/helix").mkdir(parents=True)
    (home / ".config/helix/languages.toml").write_text(snippet("toml"))
    terminal = Terminal(tmp_path / "tmux")
    terminal.tmux("new-session", "-d", "-x", "160", "-y", "40", "-c", shop.root, program("hx"), "payments.py")
    yield terminal
    terminal.tmux("kill-session")


def test_the_snippet_gives_warnings_hovers_actions_and_search(helix, shop):
    helix.shows("def charge")
    helix.press("8gg", "x", "s30", "Enter", "r1")
    helix.shows("says 30 seconds")
    helix.press("Space", "k")
    helix.shows("billed twice")
    helix.press("u")
    helix.lacks("says 30 seconds")
    helix.press("16gg", "Space", "a")
    helix.shows("Record a memory about receipt")
    # The menu opens below the cursor, and has the other servers' actions too.
    below = helix.screen().partition("def receipt")[2].partition("Record a memory")[0].count("\n") - 2
    helix.press(*["Down"] * below, "Enter")
    helix.shows("Saving records the memory")
    helix.press("A", "Receipts show cents", "Escape")
    helix.shows("NOR")
    helix.press(":w", "Enter")
    until(lambda: shop.titles("receipts"), helix.screen)
    helix.press("Space", "S", "ledger")
    helix.shows("Refunds are issued")
