"""A machine in a bad state gets a message or a right answer, never a traceback or a damaged file."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import MDMEM

# Root ignores permissions unless it gives up the capabilities that let it.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
needs_permissions = pytest.mark.skipif(bool(WITHOUT_PRIVILEGE) and not shutil.which("setpriv"), reason="runs as root")


def run(repo, *arguments, prefix=(), **options):
    done = subprocess.run([*prefix, *MDMEM, *arguments], cwd=repo.root, capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr, done.stderr
    return done


def no_room():
    """Writes fail past 2,000 bytes, as on a full disk."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


def test_a_full_disk_loses_nothing(repo, monkeypatch):
    # Python would keep bytecode that the limit cut short, and every later import of it would fail.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    memory = repo.store.add("Cache rule").memory
    repo.commit()
    repo.run("index")
    long = " ".join(f"word{number}" for number in range(2000))
    for arguments in (["add", "New", "-m", long], ["edit", memory.id, "--append", long]):
        done = run(repo, *arguments, preexec_fn=no_room)
        assert (done.returncode, "Check that there is space" in done.stderr) == (1, True)
    assert repo.git("status", "--porcelain") == ""
    repo.note("long", long)
    assert "Free some space" in run(repo, "search", "cache", preexec_fn=no_room).stderr
    assert (repo.titles("word7"), repo.store.list().warnings) == (["long"], ())


@needs_permissions
def test_a_read_only_checkout_can_be_searched(repo):
    repo.store.add("Cache rule")
    repo.note("later", "cache too")
    repo.commit()
    subprocess.run(["chmod", "-R", "a-w", repo.root], check=True)
    try:
        assert "2 results" in run(repo, "search", "cache", prefix=WITHOUT_PRIVILEGE).stdout
        refused = run(repo, "add", "New", "-m", "x", prefix=WITHOUT_PRIVILEGE)
    finally:
        subprocess.run(["chmod", "-R", "u+w", repo.root], check=True)
    assert (refused.returncode, "Permission denied" in refused.stderr) == (1, True)


@needs_permissions
def test_an_unreadable_file_is_a_warning(repo):
    repo.note("locked", "cache").chmod(0)
    repo.note("open", "cache")
    done = run(repo, "search", "cache", prefix=WITHOUT_PRIVILEGE)
    assert ("1 result" in done.stdout, "locked.md:1: skipped" in done.stderr) == (True, True)


def test_without_git_on_the_path(repo, tmp_path):
    repo.note("a", "cache")
    repo.commit()
    repo.store.index()
    repo.note("b", "cache again")
    repo.commit()
    env = {"PATH": str(tmp_path)}
    repo.run("add", "Cache rule", "-m", "x", env=env)
    found = repo.json("search", "cache", env=env)
    assert (found["total"], "Install git" in found["warnings"][0]) == (3, True)
    assert "Install git" in repo.run("search", "cache", "--at", "HEAD", env=env, status=1).stderr


def test_a_merge_in_progress(repo):
    memory = repo.store.add("Cache rule", "Body.").memory
    repo.commit()
    for branch in ("left", "right"):
        repo.git("switch", "-qc", branch, "main")
        repo.store.edit(memory.id, title=f"Cache {branch}")
        repo.commit()
    repo.git("merge", "left", check=False)
    conflicted = repo.read(memory.path)
    found = repo.store.search("cache")
    assert (found.hits[0].memory.id, "merge conflict" in found.warnings[0]) == (memory.id, True)
    repo.run("archive", memory.id, status=1)
    assert repo.read(memory.path) == conflicted


def test_a_closed_pipe_ends_quietly(repo):
    repo.store.add("Cache rule")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*MDMEM, "list"], cwd=repo.root, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_during_a_build_ends_quietly(repo):
    repo.note("a", "cache")
    script = (
        "import os, signal, sys\n"
        "sys.addaudithook(lambda event, details: event == 'open' and 'segment-' in str(details[0])"
        " and 'w' in str(details[1]) and os.kill(os.getpid(), signal.SIGINT))\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from mdmem.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "index"], cwd=repo.root, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
    assert repo.titles("cache") == ["a"]


def test_an_ascii_locale(repo):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    repo.store.add("Größe 消息")
    added = repo.json("add", "Café 队列", "-m", "naïve", env=env)
    assert repo.store.get(added["id"]).memory.title == "Café 队列"
    assert "2 results" in repo.run("search", "消息", "cafe", env=env).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8(repo):
    repo.commit()
    repo.store.index()
    repo.note(os.fsdecode(b"caf\xe9"), "cache")
    repo.commit()
    (hit,) = repo.json("search", "cache")["results"]
    assert (hit["review"], (repo.root / hit["path"]).exists()) == ("merged", True)
    repo.spawn("edit", hit["id"], "--add-tag", "x")
    for command in (
        ["list"],
        ["show", hit["id"]],
        ["log", hit["id"]],
        ["context"],
        ["timeline"],
        ["deep", "cache", "--history"],
    ):
        assert "caf" in repo.spawn(*command).stdout


def test_closed_streams(repo):
    def closed(*arguments):
        return subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *MDMEM, *arguments], cwd=repo.root).returncode

    assert (closed("add", "Cache"), closed("list"), repo.titles()) == (0, 0, ["Cache"])


def test_a_current_folder_that_a_switch_removed(repo):
    (folder := repo.root / "gone").mkdir()
    command = ["sh", "-c", 'rmdir ../gone; "$@"', "sh", *MDMEM, "list"]
    assert "folder no longer exists" in subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
