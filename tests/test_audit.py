"""`audit`, the counts that `check` gives of what it could not read, and repairs in named files."""

import pytest

from tests.sessions.samples import TOKEN

CODE = 'def send_invoice(order):\n    """Mail it."""\n    return mail(order, attempts=3)\n\n\ndef other(): ...\n'
GUIDE = """# Guide

Be kind to each other.

`send_invoice` always mails a PDF.

Support for Faxmaster is planned.

The totals are in `shop/totals.py`.
"""


@pytest.fixture
def shop(repo):
    repo.write("shop/mail.py", CODE)
    repo.write("shop/totals.py", "".join(f"RATE_{number} = {number}\n" for number in range(9)))
    repo.write("AGENTS.md", GUIDE)
    repo.commit()
    return repo


def queue(repo, **options):
    return {claim.line: claim for claim in repo.store.audit("AGENTS.md", **options).claims}


def test_the_doubtful_lines_come_first_with_reasons_and_evidence(shop):
    audit = shop.json("audit", "AGENTS.md")
    by_line = {each["line"]: each for each in audit["claims"]}
    assert audit["total"] == 4 and audit["claims"][-1]["line"] == 3
    assert "`Faxmaster` is nowhere in the code" in by_line[7]["reasons"]
    assert by_line[5]["evidence"][0] == {"path": "shop/mail.py", "line": 1, "text": "def send_invoice(order):"}
    assert len(shop.json("audit", "AGENTS.md", "--limit", "1")["claims"]) == 1


def test_a_line_with_an_alert_leads_and_cannot_be_confirmed(shop):
    shop.git("rm", "-q", "shop/totals.py")
    first = shop.store.audit("AGENTS.md").claims[0]
    assert first.line == 9 and "is gone" in first.reasons[0]
    assert "has an alert" in shop.run("audit", "--confirm", first.id, status=1).stderr


def test_a_confirmed_claim_stays_away_until_its_words_or_its_evidence_change(shop, tmp_path):
    shop.run("audit", "--confirm", queue(shop)[5].id)
    shop.replace("shop/mail.py", "def other(): ...", "def another(): ...")
    shop.replace("AGENTS.md", "`send_invoice` always", "**`send_invoice`** always")
    shop.commit()
    assert 5 not in queue(shop) and 5 not in queue(shop.clone(tmp_path / "teammate"))
    assert shop.store.check().findings == ()
    shop.replace("AGENTS.md", "a PDF", "a letter")
    assert 5 in queue(shop)
    shop.git("checkout", "AGENTS.md")
    shop.replace("shop/mail.py", "attempts=3", "attempts=1")
    assert 5 in queue(shop)
    shop.store.confirm_claims(queue(shop)[5].id)
    assert 5 not in queue(shop) and len(list((shop.root / "memories/.audited").iterdir())) == 1
    shop.run("undo")
    assert 5 in queue(shop)


@pytest.mark.parametrize("given", ["AGENTS.md:0123456789", "nonsense", "gone.md:1"])
def test_an_unknown_id_confirms_nothing(shop, given):
    done = shop.run("audit", "--confirm", queue(shop)[5].id, "--confirm", given, status=1)
    assert "no claim has the id" in done.stderr and 5 in queue(shop)


def test_since_keeps_the_claims_whose_code_changed(shop):
    assert queue(shop, since="HEAD") == {}
    shop.replace("shop/mail.py", "attempts=3", "attempts=1")
    shop.commit()
    assert list(queue(shop, since="HEAD~1")) == [5]
    assert "knows no commit" in shop.run("audit", "--since", "--all", status=1).stderr


def test_private_notes_records_and_secrets_stay_out(shop):
    shop.store.add("Mine uses `send_invoice` always", private=True)
    shop.note("plan", "We will rewrite `send_invoice`.", record="true")
    shop.note("key", f"`MAIL_KEY` is {TOKEN} always.", title="Key")
    shop.write("shop/keys.py", f'MAIL_KEY = "{TOKEN}"\n')
    output = shop.run("audit").stdout
    assert "MAIL_KEY =" in output and TOKEN not in output and "Mine" not in output and "rewrite" not in output


def test_check_counts_what_it_could_not_read(shop):
    assert shop.json("check", "AGENTS.md")["claims"] == {"checked": 2, "unchecked": 4}
    summary = shop.run("check", "AGENTS.md").stderr
    assert "Compared 2 claims" in summary and "4 lines could not be checked: see `mdmem audit`" in summary


@pytest.mark.parametrize("settings", ["", '[store]\ninclude = ["AGENTS.md"]\n'])
def test_only_a_named_page_is_repaired_and_undo_takes_it_back(shop, settings):
    before = GUIDE.replace("\n", "\r\n").encode("utf-16")
    shop.write(".mdmem.toml", settings)
    shop.write("AGENTS.md", before)
    shop.git("mv", "shop/totals.py", "shop/sums.py")
    shop.commit()
    file = shop.root / "AGENTS.md"
    shop.run("check", "--fix")
    (repair,) = shop.store.repairs("AGENTS.md")
    assert "+The totals are in `shop/sums.py`." in repair.diff and file.read_bytes() == before
    assert shop.run("check", "--fix", "AGENTS.md").stdout == "AGENTS.md:9: fixed: shop/totals.py is now shop/sums.py\n"
    assert file.read_bytes().decode("utf-16") == GUIDE.replace("totals.py", "sums.py").replace("\n", "\r\n")
    shop.run("undo")
    assert file.read_bytes() == before


def test_a_confirmation_survives_an_editors_spaces_and_line_ends(shop):
    (file,) = shop.store.confirm_claims(queue(shop)[5].id)
    shop.write(file, shop.read(file).replace("\n", " \r\n") + "  \r\n")
    assert 5 not in queue(shop)
