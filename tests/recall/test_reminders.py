import pytest

MEMORIES = {
    "Access tokens expire after 15 minutes": "A leaked token stayed usable for a day.",
    "Money is held in integer cents": "Floats lost a cent in the invoice totals.",
    "Add VAT to invoices": "Use the rate of the buyer's country, and update the docs.",
    "Deploys run from the release branch": "The module list is in the readme.",
}


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("why do access tokens expire so soon?", ["Access tokens expire after 15 minutes"]),
        ('tokens" AND (expire', ["Access tokens expire after 15 minutes"]),
        (
            "Please refactor the billing module so money is stored as integer cents, then tidy the changelog and "
            "open a pull request against the staging fork",
            ["Money is held in integer cents"],
        ),
        ("VAT?", ["Add VAT to invoices"]),
        ("fix the typo in the readme", []),
        ("write a haiku about the day", []),
        ("are floats still in the invoice totals?", ["Money is held in integer cents"]),
        ("update the docs", []),
        ("add it", []),
        ("docs", []),
        ("", []),
    ],
)
def test_only_a_strong_match_is_offered(repo, prompt, expected):
    for number, (title, body) in enumerate(MEMORIES.items()):
        repo.note(f"n{number}", body, title=title)
    assert [hit.memory.title for hit in repo.store.recall_prompt(prompt)] == expected


def test_at_most_three_are_offered_and_never_a_replaced_one(repo):
    repo.note("old", title="Job queue uses Redis", id="aaaaaaaaaaaa")
    repo.note("new", title="We moved to SQS", supersedes="[aaaaaaaaaaaa]")
    for number in range(5):
        repo.note(f"n{number}", title=f"Webhook retries, rule {number}")
    assert len(repo.store.recall_prompt("webhook retries")) == 3
    assert [hit.memory.title for hit in repo.store.recall_prompt("the redis job queue")] == ["We moved to SQS"]


def test_a_file_brings_its_own_decisions_first_and_not_a_namesakes(repo):
    for path in ("src/auth.py", "tests/src/auth.py", "auth.py"):
        repo.write(path, "")
    repo.note("a", title="Note", files="[src/auth.py]")
    repo.note("b", title="Folder rule", type="decision", files="[src]")
    repo.note("c", title="File rule", type="decision", files="[src/auth.py]")
    repo.note("d", title="Namesake", type="decision", files="[tests/src/auth.py, auth.py]")
    repo.commit()

    def titles(path):
        return [hit.memory.title for hit in repo.store.recall_files(str(repo.root / path))]

    assert titles("src/auth.py") == ["File rule", "Folder rule", "Note"]
    assert titles("auth.py") == ["Namesake"]
