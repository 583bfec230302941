"""Submitting: once, with nothing lost, and only for the code that was shown."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.pages import adopt
from tests.support import Repo

RETRY = "def retry():\n    return attempt(3)\n\n\ndef pause():\n    return sleep(5)\n"


@pytest.fixture
def tied(repo):
    repo.write("jobs.py", RETRY)
    repo.store.add("Jobs are retried", "A job gets 3 attempts.", files=["jobs.py#retry", "jobs.py#pause"])
    repo.commit()
    return repo


def test_a_repeated_submit_writes_once_and_succeeds(tied, serve):
    tied.replace("jobs.py", "sleep(5)", "wait(5)")
    server, old = serve(tied), tied.store.list().hits[0].memory
    for path, button, typed, said in (
        ("/triage", "Confirm", {}, "Confirmed 1 memory"),
        (f"/edit/{old.id}", "Save", {"text": tied.read(old.path) + "More.\n"}, "Saved"),
        ("/new", "Save", {"title": "Walruses nap"}, "Added"),
        (f"/new?supersedes={old.id}", "Save", {"title": "Jobs run once"}, "Added"),
    ):
        form, steps = server.get(path), tied.store.undo_list().total
        with ThreadPoolExecutor() as pool:
            answers = [pool.submit(server.submit, form, button, **typed) for _ in range(2)]
        assert [(each.result().status, said in each.result().text) for each in answers] == [(200, True)] * 2
        assert tied.store.undo_list().total == steps + 1
    assert "already saved" in serve(tied).submit(form, button, **typed).text, "even after a restart"
    assert tied.store.list().total == 3


def test_a_new_memory_is_undone_redone_and_made_private(repo, serve):
    repo.write("app.py", "")
    server = serve(repo)
    form = server.follow(server.get("/code/app.py"), "Write about it")
    typed = {"title": "Walruses nap", "body": "## Why\n\nThey are tired.", "why": "And full."}
    added = server.submit(form, "Save", **typed)
    assert "Why this file" in added.text, "back where the user was"
    undone = server.submit(added, "Undo")
    assert ("is removed" in undone.text, repo.titles()) == (True, [])
    assert ("Undone" in server.submit(server.submit(undone, "Redo"), "Undo").text, repo.titles()) == (True, [])
    private = server.submit(server.submit(form, "Save", **typed), "Make it private")
    (hit,) = repo.store.list()
    assert (hit.memory.private, "tired" in hit.text, "And full" in hit.text) == (True, True, True)
    assert ("Walruses nap private" in private.text, list(repo.root.glob("memories/*.md"))) == (True, [])


@pytest.mark.parametrize("back", ["//other.invalid/", "/\\other.invalid", "https://other.invalid", "/a\r\nb"])
def test_a_form_leads_back_only_to_our_own_pages(repo, serve, back):
    assert serve(repo).post("/new", {"title": "Walruses", "back": back}).headers["location"].startswith("/memory/")


def test_a_form_of_an_earlier_run_gets_its_text_back(repo, serve):
    answer = serve(repo).post("/0123/new", {"title": "Precious <b>", "tags": "rare"}, cookie=None)
    assert (answer.status, answer.headers.get_content_type()) == (403, "text/plain")
    assert "Precious <b>" in answer.html and "rare" in answer.html


def test_a_private_memory_is_edited_in_a_linked_worktree(shop, serve, tmp_path):
    shop.git("worktree", "add", "-q", tmp_path / "linked")
    server = serve(Repo(tmp_path / "linked"))
    form = server.follow(server.follow(server.get("/search?q=quokka"), "My quokka"), "Edit")
    assert ("/../" in "".join(re.findall('href="[^"?]*', form.html)), server.follow(form, "Cancel").status) == (
        False,
        200,
    )
    was = shop.store.read_source(shop.store.search("quokka").hits[0].memory.id)
    assert "Only for us" in server.submit(form, "Save", text=was.replace("for me", "for us")).text


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        (None, " \n", 422, "the text is empty"),
        ("id: kafkaqueue01", "id: redisqueue01", 422, "memories/redis.md has the id"),
        ("type: decision", "type: decison", 422, "Unknown type 'decison'"),
        ("status:", "supersedes: kafkaqueue01\nstatus:", 422, "that is itself"),
        ("status:", "supersedes: nosuchid\nstatus:", 200, "which names no memory"),
        ("status:", "files: [src/none.py]\nstatus:", 200, "src/none.py is not in the code"),
    ],
)
def test_the_editor_checks_what_the_command_line_checks(shop, serve, old, new, status, said):
    server, was = serve(shop), shop.read("memories/kafka.md")
    answer = server.submit(server.get("/edit/kafkaqueue01"), "Save", text=was.replace(old or was, new))
    assert (answer.status, said in answer.text) == (status, True), answer.text
    assert (shop.read("memories/kafka.md") == was) == (status == 422)


def test_an_edit_follows_a_rename_and_outlives_a_deletion(shop, serve):
    server, was = serve(shop), shop.read("memories/kafka.md")
    form = server.get("/edit/kafkaqueue01")
    shop.git("mv", "memories/kafka.md", "memories/moved.md")
    server.submit(form, "Save", text=f"{was}Mine.\n")
    assert shop.read("memories/moved.md") == f"{was}Mine.\n"
    form = server.get("/edit/kafkaqueue01")
    shop.git("rm", "-qf", "memories/moved.md")
    server.submit(server.submit(form, "Save", text=f"{was}Again.\n"), "Save as a new memory")
    memory = shop.store.get("kafkaqueue01").memory
    assert (memory.title, memory.status, memory.body.split()[-1]) == ("Use Kafka", "rejected", "Again.")


@pytest.mark.parametrize("line", ["Too much to run.", "title: Use Kafka"])
def test_a_rival_change_stays_in_sight_until_it_is_saved_over(shop, serve, line):
    server, was = serve(shop), shop.read("memories/kafka.md")
    form = server.get("/edit/kafkaqueue01")
    shop.replace("memories/kafka.md", line, f"<<<<<<< HEAD\n{line}\n=======\n{line} Theirs\n>>>>>>> other")
    theirs = shop.read("memories/kafka.md")
    assert "has a merge conflict" in server.get("/edit/kafkaqueue01").text
    broken = server.submit(
        server.submit(form, "Save", text="Mine"), "Save over their change", text="---\na: [\n---\nMine"
    )
    assert (broken.status, "Theirs" in broken.text, shop.read("memories/kafka.md")) == (422, True, theirs)
    saved = server.submit(broken, "Save over their change", text=f"{was}Mine.\n")
    assert shop.read("memories/kafka.md") == f"{was}Mine.\n"
    server.submit(saved, "Undo")
    assert shop.read("memories/kafka.md") == theirs


def test_a_confirmation_covers_only_the_code_that_was_shown(tied, serve):
    tied.replace("jobs.py", "attempt(3)", "attempt(4)")
    server = serve(tied)
    shown = server.get("/triage")
    tied.replace("jobs.py", "attempt(4)", "attempt(9)")
    refused = server.submit(shown, "Confirm")
    assert ("Nothing was done" in refused.text, "attempt(9)" in refused.text) == (True, True)
    assert "memories" not in tied.git("status", "--porcelain")
    tied.replace("jobs.py", "def pause():\n    return sleep(5)\n", "")
    done = server.submit(refused, "Confirm")
    assert "Confirmed 1 memory" in done.text and "jobs.py#pause was not confirmed" in done.text
    assert [each.state for each in tied.store.list().hits[0].ties] == ["unchanged", "missing"]
    assert "settled already" in server.submit(shown, "Dismiss").text


@pytest.mark.parametrize(("typed", "later", "left"), [("4", "4", 0), ("3 quick", "4", 1), ("4", "4, now=True", 1)])
def test_correcting_a_value_leads_back_to_the_queue_and_settles_it(tied, serve, typed, later, left):
    tied.replace("jobs.py", "attempt(3)", "attempt(4)")
    server, path = serve(tied), tied.store.list().hits[0].memory.path
    form = server.follow(server.get("/triage"), "Edit")
    assert "attempt(4)" in form.text
    tied.replace("jobs.py", "attempt(4)", f"attempt({later})")
    saved = server.submit(form, "Save", text=tied.read(path).replace("gets 3", f"gets {typed}"))
    assert (f"All {left} High" in saved.text, "It is confirmed" in saved.text) == (True, not left)
    server.submit(saved, "Undo")
    assert "memories" not in tied.git("status", "--porcelain")


def test_superseding_from_the_queue_leads_back_to_it(tied, serve):
    tied.replace("jobs.py", "attempt(3)", "attempt(4)")
    server = serve(tied)
    assert "No alerts" in server.submit(server.follow(server.get("/triage"), "Supersede"), "Save", title="Four").text


def test_a_line_of_the_audit_is_confirmed_for_the_evidence_that_was_shown(repo, serve):
    repo.write("jobs.py", "def retry_later(job):\n    return backoff(job)\n")
    repo.note("jobs", "`retry_later` always backs off before it tries a job again.")
    repo.commit()
    server = serve(repo)
    shown = server.get("/audit")
    assert "Audit 1" in shown.text and "def retry_later(job):" in shown.text
    repo.replace("jobs.py", "retry_later(job)", "retry_later(job, at_once)")
    refused = server.submit(shown, "It is true")
    assert ("Nothing was done" in refused.text, "at_once" in refused.text) == (True, True)
    confirmed = server.submit(refused, "It is true")
    assert "Nothing to audit" in confirmed.text
    assert "Audit 1" in server.submit(confirmed, "Undo").text


def test_an_adopted_page_is_repaired_only_as_its_diff_showed(repo, serve):
    repo.write("src/jobs.py", RETRY)
    adopt(repo, {"docs/jobs.md": (page := "# Jobs\n\nThey are in `src/jobs.py`.\n")})
    repo.commit()
    repo.git("mv", "src/jobs.py", "src/tasks.py")
    repo.commit()
    server = serve(repo)
    shown = server.follow(server.get("/triage"), "See the repair")
    assert ("+They are in `src/tasks.py`." in shown.text, repo.read("docs/jobs.md")) == (True, page)
    repo.git("mv", "src/tasks.py", "src/work.py")
    repo.commit()
    refused = server.submit(shown, "Make this change")
    assert ("Nothing was done" in refused.text, repo.read("docs/jobs.md")) == (True, page)
    done = server.submit(refused, "Make this change")
    assert ("Repaired 1 path" in done.text, repo.read("docs/jobs.md")) == (True, page.replace("jobs.py", "work.py"))
    server.submit(done, "Undo")
    assert repo.read("docs/jobs.md") == page
