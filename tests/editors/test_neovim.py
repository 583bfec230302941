import json
import subprocess
from pathlib import Path

from tests.editors.support import CLAIM, program, snippet


def test_the_snippet_gives_lenses_hovers_warnings_and_actions(shop, tmp_path):
    (settings := tmp_path / "init.lua").write_text(snippet("lua"))
    command = [program("nvim"), "--headless", "-n", "-u", settings, "-S", Path(__file__).with_name("neovim.lua")]
    done = subprocess.run(command, cwd=shop.root, capture_output=True, encoding="utf-8", timeout=300, input="")
    seen = json.loads(done.stdout)
    assert "failure" not in seen, done.stderr
    assert seen["lenses"] == [
        "Memory: The gateway gets 30 seconds to answer",
        "Memory: Refunds are issued in whole cents",
    ]
    assert "billed twice" in seen["hover"]
    assert seen["warning"][0] == "WARN" and "30 seconds" in seen["warning"][1]
    assert seen["marked"] == 'return gateway.send(request, label="💳 支付", timeout=10)'
    # The memory was open, so it changed in its buffer alone.
    assert "confidence: confirmed" in seen["confirmed"] and CLAIM in seen["confirmed"]
    assert shop.store.get("gateway30sec").memory.confidence == "unverified"
    (recorded,) = shop.store.search("accounting")
    assert (recorded.memory.title, recorded.memory.files[0].label) == ("Receipts show cents", "payments.py#receipt")
