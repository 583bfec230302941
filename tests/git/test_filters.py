"""Files that git converts on their way in: by a filter, an attribute, or Git LFS."""

import hashlib
import shutil

import pytest

from tests.support import IS_GIT_ODD

CODE = "".join(f"def step{number}():\n    return {number}\n\n\n" for number in range(9)) + "TTL = 900  # $Id$\n"
SETTINGS = '{\n  "pool": {\n    "size": 25\n  }\n}\n'
ROT13 = "tr A-Za-z N-ZA-Mn-za-m"
CONVERSIONS = {
    "both ways": ("filter=secret", {"clean": ROT13, "smudge": ROT13}),
    "one way": ("filter=secret", {"clean": "grep -v return"}),
    "ident": ("ident", {}),
}
needs_lfs = pytest.mark.skipif(not (shutil.which("git-lfs") or IS_GIT_ODD), reason="Git LFS is not installed")


def convert(repo, pattern, conversion):
    attribute, commands = CONVERSIONS[conversion]
    repo.write(".gitattributes", f"{pattern} {attribute}\n")
    for direction, command in commands.items():
        repo.git("config", f"filter.secret.{direction}", command)


def found(repo, *arguments):
    return [(each["severity"], each["message"]) for each in repo.json("check", *arguments, status=None)["findings"]]


def states(repo, memory):
    return [status.state for status in repo.store.get(memory.id).ties]


@pytest.mark.parametrize("conversion", CONVERSIONS)
def test_an_untouched_file_has_no_alert(repo, conversion):
    convert(repo, "*.py", conversion)
    repo.write("auth.py", CODE)
    repo.commit()
    if conversion == "ident":
        (repo.root / "auth.py").unlink()
        repo.git("checkout", "auth.py")
    memory = repo.store.add("Tokens live for 900 seconds", files=["auth.py", "auth.py#step3"]).memory
    repo.commit()
    assert (found(repo), states(repo, memory)) == ([], ["unchanged", "unchanged"])


def test_a_change_under_a_filter_is_compared_as_text(repo):
    convert(repo, "*.py", "both ways")
    repo.write("auth.py", CODE)
    repo.store.add("Tokens live for 900 seconds", files=["auth.py#TTL"])
    repo.commit()
    repo.git("switch", "-qc", "change")
    repo.replace("auth.py", "900", "75")
    repo.commit()
    shutil.rmtree(repo.root / ".git/mdmem-index")
    assert [severity for severity, _ in found(repo)] == ["high"]
    assert "-TTL = 900" in repo.run("review").stdout


def test_memories_under_a_filter_have_their_state_and_their_past(repo):
    convert(repo, "*.md", "both ways")
    memory = repo.store.add("Tokens live for 900 seconds").memory
    repo.commit()
    assert repo.store.get(memory.id).review == "merged"
    assert repo.titles("tokens", at="HEAD") == [memory.title]
    repo.git("switch", "-qc", "change")
    assert repo.json("review")["changes"] == []
    repo.store.edit(memory.id, body="Or less.")
    assert repo.store.get(memory.id).review == "uncommitted"
    repo.store.archive(memory.id)
    repo.commit("Put it away")
    assert "archived" in [each["action"] for each in repo.json("log", memory.id)["commits"]]


def test_a_pointer_is_not_checked(repo):
    repo.write("app.json", SETTINGS)
    memory = repo.store.add("The pool has 25 connections", files=["app.json#pool.size"]).memory
    name = hashlib.sha256(SETTINGS.encode()).hexdigest()
    repo.write("app.json", f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(SETTINGS)}\n")
    repo.commit()
    assert (found(repo), states(repo, memory)) == ([], ["not checked"])
    assert "git lfs pull" in repo.run("add", "Other", "--file", "app.json#pool", status=1).stderr


@needs_lfs
def test_real_lfs(repo, tmp_path, monkeypatch):
    repo.git("lfs", "install")
    repo.git("lfs", "track", "*.json")
    repo.write("app.json", SETTINGS)
    memory = repo.store.add("The pool has 25 connections", files=["app.json#pool.size", "app.json"]).memory
    repo.commit()
    assert repo.git("show", "HEAD:app.json").startswith("version ")
    assert (found(repo), states(repo, memory)) == ([], ["unchanged", "unchanged"])

    monkeypatch.setenv("GIT_LFS_SKIP_SMUDGE", "1")
    clone = repo.clone(tmp_path / "clone")
    monkeypatch.delenv("GIT_LFS_SKIP_SMUDGE")
    assert (found(clone), states(clone, memory)) == ([], ["not checked", "unchanged"])
    assert not any(each.is_file() for each in (clone.root / ".git/lfs/objects").rglob("*"))
    clone.git("lfs", "pull")
    assert (found(clone), states(clone, memory)) == ([], ["unchanged", "unchanged"])

    clone.replace("app.json", "25", "40")
    clone.commit()
    assert "high" in dict(found(clone))
