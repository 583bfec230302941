"""An agent reads the audit's queue, and confirms what it found true."""

import re

import pytest

from tests.agents.server.client import connected


@pytest.fixture
def shop(repo):
    repo.write("shop/mail.py", "def send_invoice(order):\n    return mail(order, attempts=3)\n")
    repo.write("AGENTS.md", "# Guide\n\n`send_invoice` always mails a PDF.\n\nSupport for Faxmaster is planned.\n")
    repo.commit()
    return repo


def ids_in(reply):
    return re.findall(r"AGENTS\.md:[0-9a-f]{10}", reply)


def test_the_queue_has_each_claim_with_its_id_reasons_and_evidence(shop, agent):
    reply = agent("audit", paths=["AGENTS.md"])
    assert ids_in(reply) == [each.id for each in shop.store.audit("AGENTS.md").claims] != []
    assert "`Faxmaster` is nowhere in the code" in reply and "def send_invoice(order):" in reply
    assert ids_in(agent("audit", paths=["AGENTS.md"], limit=1)) == ids_in(reply)[:1]


def test_a_confirmed_claim_stays_away_until_its_code_changes(shop, agent):
    (claim,) = (each.id for each in shop.store.audit("AGENTS.md").claims if each.line == 3)
    assert "no claim has the id" in agent.error("audit", confirm=[claim, "AGENTS.md:0123456789"])
    assert shop.git("status", "--porcelain") == ""
    assert agent("audit", confirm=[claim]) == "Confirmed 1 claim."
    assert claim not in agent("audit", paths=["AGENTS.md"])
    shop.replace("shop/mail.py", "attempts=3", "attempts=1")
    assert ids_in(agent("audit", paths=["AGENTS.md"], since="HEAD")) == [claim]


def test_a_long_queue_is_cut_between_claims_and_says_so(shop, home):
    shop.write("AGENTS.md", "".join(f"Support for Faxmaster{number} is planned.\n\n" for number in range(60)))
    with connected(shop.root, home, "--max-tokens", "500") as agent:
        reply = agent("audit", paths=["AGENTS.md"], limit=60)
    assert 0 < len(ids_in(reply)) == reply.count("is planned.") < 60
    assert f"{len(ids_in(reply))} of 60" in reply
