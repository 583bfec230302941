import pytest

RULE = (
    "Background jobs that call the payment provider must retry 3 times with a growing delay, because its gateway "
    "drops connections during the nightly settlement run, and each attempt must carry the same idempotency key so "
    "that the customer is charged for the order and support gets a clear trail of events in the audit log."
)


def test_archived_memories_are_hidden_without_all(repo):
    memory = repo.store.add("Cache rule").memory
    repo.store.archive(memory.id)
    assert "--all" in repo.store.search("cache").hints[0]
    assert (repo.titles(), repo.titles("cache", all=True)) == ([], ["Cache rule"])
    repo.store.restore(memory.id)
    assert repo.titles("cache") == ["Cache rule"]


def test_a_contradicted_memory_follows_all_that_hold(repo):
    repo.store.add("Cache cache cache", confidence="contradicted")
    repo.store.add("Other", "A long text in which the cache comes up once.")
    assert repo.titles("cache") == ["Other", "Cache cache cache"]


def test_the_current_successor_takes_the_rank_without_sharing_a_word(repo):
    first = repo.store.add("Sessions live in Redis").memory
    before = repo.read(first.path)
    second = repo.store.add("Signed cookies", supersedes=[first.id]).memory
    third = repo.store.add("Opaque tokens", supersedes=[second.id[:6]]).memory
    repo.store.add("Queues", "Jobs once went through Redis too, long ago.")
    new, old, other = repo.store.search("redis sessions").hits
    assert (new.memory.id, new.match_source, new.score) == (third.id, "successor", old.score)
    assert (old.memory.id, old.succeeded_by, other.memory.title) == (first.id, (third.id,), "Queues")
    assert repo.read(first.path) == before
    assert repo.titles("redis sessions", limit=1) == ["Opaque tokens"]
    assert "Opaque tokens" not in repo.titles("sessions NOT tokens")


def test_removing_the_successor_revives_the_old_memory(repo):
    old = repo.store.add("Use Redis").memory
    repo.store.remove(repo.store.add("Use cookies", supersedes=old.id).memory.id)
    assert not repo.store.get(old.id).superseded


def test_a_successor_that_the_filters_hide_is_still_named(repo):
    old = repo.store.add("Use Redis", type="decision").memory
    new = repo.store.add("Use cookies", type="note", supersedes=old.id).memory
    (hit,) = repo.store.search("redis", type="decision")
    assert hit.succeeded_by == (new.id,)


def test_a_cycle_of_reversals_hides_nothing(repo):
    repo.note("a", id="aaaaaaaaaaa1", title="Cache one", supersedes="[aaaaaaaaaaa2]")
    repo.note("b", id="aaaaaaaaaaa2", title="Cache two", supersedes="[aaaaaaaaaaa1]")
    assert [hit.superseded for hit in repo.store.search("cache")] == [False, False]


def test_decision_records_reverse_each_other(repo):
    repo.write(".mdmem.toml", "[store]\ninclude = ['doc/adr']")
    repo.write("doc/adr/0001-mongo.md", "# 1. Mongo\n\n## Status\n\nSuperceded by [2. SQL](0002-sql.md)\n")
    repo.write("doc/adr/0002-sql.md", "---\nstatus: superseded by ADR-0003\n---\n# 2. SQL\n")
    repo.write("doc/adr/0003-files.md", "# 3. Files\n")
    assert repo.titles("mongo") == ["3. Files", "1. Mongo"]


def test_near_identical_copies_fold_into_one_hit(repo):
    ids = {
        repo.store.add("Retry rule", body).memory.id for body in (RULE, RULE.upper(), RULE.replace("clear", "plain"))
    }
    found = repo.store.search("retry")
    assert found.total == 1
    assert {found.hits[0].memory.id, *found.hits[0].collapsed} == ids


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("3 times", "5 times"),
        ("must retry", "must not retry"),
        ("must carry", "must never carry"),
        ("clear", "unclear"),
    ],
)
def test_a_different_number_or_a_negation_never_folds(repo, old, new):
    repo.store.add("Retry rule", RULE)
    repo.store.add("Retry rule", RULE.replace(old, new))
    assert repo.store.search("retry").total == 2


def test_the_same_words_in_another_order_do_not_fold(repo):
    repo.store.add("Prefer Postgres to MySQL")
    repo.store.add("Prefer MySQL to Postgres")
    assert repo.store.search("postgres").total == 2


def test_the_same_rule_in_two_projects_does_not_fold(repo):
    for project in ("web", "api"):
        repo.store.add("Deploy on Tuesdays", project=project)
    assert {hit.project for hit in repo.store.search("deploy")} == {"web", "api"}


@pytest.mark.parametrize(
    "choice", ["We use {}.", "{} carries them.", "Set `broker = {}`.", "The {} broker has them.", "A {} queue: see {}."]
)
@pytest.mark.parametrize("names", [("RabbitMQ", "Kafka"), ("rabbitmq", "kafka"), ("кролик", "ёж")])
def test_long_decisions_that_name_different_things_never_fold(repo, choice, names):
    for number, name in enumerate(names):
        repo.note(f"rule{number}", f"{RULE} {choice.format(name, name)}", title="Retry rule")
    assert repo.store.search("retry").total == 2
