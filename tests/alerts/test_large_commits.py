"""The work for one large commit grows with the number of its names and notes, and not with its square."""

from difflib import SequenceMatcher

from mdmem.history import new_names
from mdmem.history.history import History

COUNT = 300


def test_each_rename_is_found_with_work_in_proportion_to_their_number(repo, monkeypatch):
    repo.write("things.py", "".join(f"def load_thing_{number}():\n    return {number}\n" for number in range(COUNT)))
    repo.note("things", " ".join(f"Call `load_thing_{number}` first." for number in range(COUNT)))
    repo.commit()
    repo.replace("things.py", "load_", "fetch_")
    repo.commit()
    compared = []
    monkeypatch.setattr(new_names, "SequenceMatcher", lambda *pair: compared.append(pair) or SequenceMatcher(*pair))
    new_names._rewrite.cache_clear()
    messages = [each.message for each in repo.store.check().findings]
    assert len(messages) == len(compared) == COUNT and new_names._rewrite.cache_info().misses == 1
    assert all(f"may now be `fetch_thing_{number}`" in text for number, text in enumerate(messages))


def test_a_commit_that_added_many_tied_notes_is_gone_through_once(repo, monkeypatch):
    repo.write("things.py", "def load_thing():\n    return 1\n")
    for number in range(20):
        repo.note(f"n{number}", f"Note {number}.", files="[things.py]")
    added = repo.commit()
    asked, changes_of = [], History.changes_of
    monkeypatch.setattr(History, "changes_of", lambda self, commit: asked.append(commit) or changes_of(self, commit))
    assert [each for each in repo.store.check().findings if each.alert] == []
    assert asked == [added]
