"""One `Store` that serves many calls, and many threads."""

from concurrent.futures import ThreadPoolExecutor


def test_a_store_that_is_kept_sees_every_change(repo):
    store = repo.store

    def titles():
        return sorted(hit.memory.title for hit in store.search("cache"))

    repo.note("one", title="Cache one")
    repo.commit()
    assert titles() == titles() == ["Cache one"]
    repo.git("switch", "-qc", "side")
    repo.run("add", "Cache two", "-m", "")
    repo.commit()
    assert titles() == ["Cache one", "Cache two"]
    repo.replace("memories/one.md", "Cache one", "Cache uno")
    assert titles() == ["Cache two", "Cache uno"]
    repo.git("switch", "-qf", "main")
    assert titles() == ["Cache one"]


def test_threads_share_a_store_while_it_is_written(repo):
    repo.write("pool.py", "def size():\n    return 20\n")
    store = repo.store
    store.add("The pool has 20 slots", files=["pool.py#size"])
    repo.commit()
    repo.replace("pool.py", "20", "40")

    def work(number):
        added = store.add(f"Finding word{number}x").memory.id
        (hit,) = store.search("pool slots")
        return [each.memory.id for each in store.search(f"word{number}x")] == [added], hit.alerts[0].rule

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(24))) == {(True, "changed-value")}
    assert store.list().total == 25


def test_the_index_of_a_commit_is_the_same_with_or_without_a_head_start(repo, tmp_path):
    for number in range(6):
        repo.note(f"note{number}", "cache " * number, title=f"Note {number}")
    repo.commit()
    cold = repo.clone(tmp_path / "cold")
    repo.replace("memories/note1.md", "cache", "queue")
    repo.store.add("Cache, in private", private=True)
    repo.store.index()
    found = [[(hit.memory.path, hit.score) for hit in each.store.search("cache", at="HEAD")] for each in (repo, cold)]
    assert found[0] == found[1] and len(found[0]) == 5
