import re
import shutil
import time
from pathlib import Path

TOP = Path(__file__).parent.parent.parent
PAYMENTS = '''"""Charges and refunds."""

from shop import gateway


def charge(order):
    request = gateway.prepare(order.card, order.total)
    return gateway.send(request, timeout=30)


def refund(order, share):
    return gateway.refund(order.card, round(order.total * share))


def receipt(order):
    return f"{order.total} cents"
'''
CLAIM = "A charge waits 30 seconds before it counts as failed."


def snippet(language):
    """As the manual has it."""
    (found,) = re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (TOP / "docs/editors.md").read_text("utf-8"))
    return found


def program(name):
    found = shutil.which(name)
    assert found, f"{name} is not on the PATH. conda-forge has nvim, helix, tmux and code-server."
    return found


def until(condition, explain=lambda: "it did not happen in time"):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.1)
    return result
