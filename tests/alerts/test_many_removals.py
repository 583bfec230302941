"""One commit removes more names from a file than can each be compared with all its new lines."""

from difflib import SequenceMatcher

from mdmem.history import new_names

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
