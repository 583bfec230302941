import pytest

from mdmem.index.statements import read_statement

DISAGREE = [
    ("Retry payment calls three times", "Never retry payment calls"),
    ("Access tokens expire after 15 minutes", "Access tokens expire after an hour"),
    ("Use RabbitMQ for background jobs", "Use Kafka for background jobs"),
    ("Use RabbitMQ for background jobs", "Switch background jobs to Kafka"),
    ("Store user sessions in Redis", "Store user sessions in Postgres"),
    ("Enable query caching", "Disable query caching"),
    ("The pool size is 10", "The pool size is 25"),
    ("Uploads are limited to 10 MB", "Uploads are limited to 1GB"),
    ("Don’t squash merge commits", "Always squash merge commits"),
]
AGREE = [
    ("Retry payment calls three times", "Never retry email calls"),
    ("Retry payment calls three times", "Never retry payment calls more than 3 times"),
    ("Access tokens expire after 15 minutes", "Refresh tokens expire after 30 days"),
    ("Access tokens expire after 60 minutes", "Access tokens expire after an hour"),
    ("Retry idempotent calls", "Don't retry non-idempotent calls"),
    ("Use Kafka for background jobs", "Never use RabbitMQ for background jobs"),
    ("Use Kafka for background jobs", "Use Postgres for user data"),
    ("Run the tests with Bazel", "Run the tests in Docker"),
    ("Sprint 12 planning notes", "Sprint 13 planning notes"),
    ("Never deploy on Fridays", "Deploy with the release script"),
]


@pytest.mark.parametrize(("old", "new"), DISAGREE + AGREE)
def test_a_new_memory_is_shown_what_it_disagrees_with(repo, old, new):
    repo.store.add(old, type="decision")
    conflicts = [memory.title for memory in repo.store.add(new).conflicts]
    assert conflicts == ([old] if (old, new) in DISAGREE else [])


def test_the_first_sentences_count_too(repo):
    old = repo.store.add("Gateway policy", "Retry payment calls three times. The gateway is flaky.").memory
    assert [each.id for each in repo.store.add("Double charges", "Never retry payment calls.").conflicts] == [old.id]


@pytest.mark.parametrize(
    "fields", [{"status": "rejected"}, {"confidence": "contradicted"}, {"type": "task"}, {"project": "other"}]
)
def test_only_a_current_rule_of_this_project_can_conflict(repo, fields):
    repo.store.add("Retry payment calls three times", **fields)
    written = repo.store.add("Never retry payment calls", project="shop")
    assert written.conflicts == ()
    assert not written.similar or fields.keys() <= {"type", "project"}


def test_a_successor_does_not_conflict_with_what_it_replaces(repo):
    old = repo.store.add("Retry payment calls three times").memory
    written = repo.store.add("Never retry payment calls", supersedes=[old.id])
    assert (written.conflicts, written.similar) == ((), ())


def test_add_names_the_conflict_and_the_way_out(repo):
    old = repo.store.add("Retry payment calls three times").memory
    notes = repo.run("add", "Never retry payment calls", "-m", "They bill twice.").stderr
    assert f'possible conflict with {old.id} "{old.title}"' in notes
    assert f"--supersedes {old.id}" in notes


@pytest.mark.parametrize("sentence", ["", "…", "9" * 400, "use", "to 5", "a", "1e999 days"])
def test_any_sentence_can_be_read(sentence):
    statement = read_statement(sentence)
    assert not statement.disagrees_with(statement)
