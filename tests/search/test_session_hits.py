from datetime import UTC, datetime, timedelta

from mdmem.text.turns import Turn, write_body


def add_session(repo, title, age, *texts):
    start = datetime.now(UTC).replace(microsecond=0) - timedelta(age)
    turns = [Turn(("user", "agent")[n % 2], start + timedelta(seconds=n), text) for n, text in enumerate(texts)]
    return repo.store.add(title, write_body(turns, {}), type="session", created=start, private=True).memory


def test_sessions_are_mentioned_and_change_no_ranking(repo):
    repo.store.add("Login cache")
    repo.store.add("Slow login", "The cache was cold.")
    before = [(hit.memory.id, hit.score) for hit in repo.store.search("slow login cache")]
    add_session(repo, "Debugging", 1, "Why is login slow?", "The login is slow to hash.")
    found = repo.store.search("slow login cache")
    assert [(hit.memory.id, hit.score) for hit in found] == before
    assert found.warnings == ("1 session matches too; add --type session to search sessions.",)
    assert (repo.store.list().total, repo.store.deep("login").total) == (2, 3)


def test_sessions_go_recent_first_unless_a_window_is_given(repo):
    add_session(repo, "Old login work", 60, "Fix login")
    add_session(repo, "New login work", 1, "Fix login", "Filler", "More filler", "Now login works.")
    (hit,) = repo.store.search("login", type="session")
    assert (hit.memory.title, len(hit.passages)) == ("New login work", 2)
    assert repo.store.search("login", type="session", when="all time").total == 2


def test_prompts_are_one_hit_each_and_only_the_users_words(repo):
    session = add_session(
        repo, "Login", 1, "Why is login slow?", "Hashing in login.", "Speed up login", "Done", "Thanks"
    )
    hits = repo.store.search("login", type="prompt", sort="oldest").hits
    assert [(hit.memory.title, hit.memory.id) for hit in hits] == [
        ("Why is login slow?", session.id),
        ("Speed up login", session.id),
    ]
    assert repo.read(session.path).split("\n")[hits[1].passages[0].line - 1] == "Speed up login"
    assert repo.titles("hashing", type="prompt") == []
