"""What is hidden from readers stays in the file, and what may be a secret is neither cut nor shared unasked."""

import pytest

from mdmem import InvalidInputError
from mdmem.text.asides import without_asides, without_comments
from mdmem.text.secrets import NOT_A_SECRET, hide_secrets, redact

RANDOM = "q7Zk2Lw9Xb4Nc8Vd1Rf6Tg3Yh5Uj0Pm"
TOKEN = "ghp" + "_" + RANDOM


@pytest.mark.parametrize("hidden", [TOKEN, "<private>Ring Sam.</private>", "%%Ring Sam.%%", "password: swordfish"])
def test_a_redacted_view_cannot_be_saved_over_the_file(repo, hidden):
    repo.note("deploy", f"Deploy on Monday.\n{hidden}\n\n## Why\n\nIt is calm.\n{hidden}", id="deploy", title="Deploy")
    store, before = repo.store, repo.read("memories/deploy.md")
    shown = store.get("deploy").memory
    for change in ({"body": shown.body.replace("Monday", "Friday")}, {"why": shown.sections["why"] + " Very."}):
        with pytest.raises(InvalidInputError, match="that mdmem hides"):
            store.edit("deploy", **change)
    assert store.read_source("deploy") == before == repo.read("memories/deploy.md")
    assert hidden not in store.edit("deploy", append="Not at night.").memory.body
    after = repo.read("memories/deploy.md")
    assert after.startswith(before) and after.endswith("Not at night.\n")


def test_a_new_pattern_applies_to_what_is_already_indexed(repo):
    repo.note("key", "The key of the shed is ACME-1234.")
    assert repo.store.search("1234").total == 1
    repo.write(".mdmem.toml", "[redact]\npatterns = ['ACME-\\d+']\n")
    assert repo.store.search("1234").total == 0
    assert repo.store.search("shed").hits[0].memory.body == "The key of the shed is [REDACTED].\n"


@pytest.mark.parametrize(
    "line",
    [
        *("Password: bcrypt12 rounds", "password: correcthorsebattery", "db_password: `swordfish`"),
        *("The password is Tr0ub4dor&3 now", 'os.getenv("DB_PASSWORD", "swordfish")', 'JWT_SECRET = "two words"'),
    ],
)
def test_what_may_be_a_secret_is_refused_with_its_line_until_it_is_marked_as_none(repo, line):
    store = repo.store
    with pytest.raises(InvalidInputError, match=f"line 2 of the text may hold a secret.*{NOT_A_SECRET}"):
        store.add("Logins", f"First.\n{line}")
    assert line in store.add("Logins", f"First.\n{line} {NOT_A_SECRET}").memory.body
    private = store.add("Logins", line, private=True).memory
    assert line in repo.read(private.path) and line not in private.body
    with pytest.raises(InvalidInputError, match="may hold a secret"):
        store.promote(private.id)


@pytest.mark.parametrize(
    "line", ["Password: minimum 8 characters", "password = hashed", "password: SecretStr", "The password is hashed"]
)
def test_a_remark_about_a_password_is_shown(line):
    assert hide_secrets(line) == line


@pytest.mark.parametrize(
    "code",
    [
        'API_KEY = (\n    "@@"\n    "@@"\n)',
        'TOKEN = "@@" \\\n    "@@"',
        "secret: |\n  @@\n  @@\nport: 8080",
        'SECRET = """\n@@\n@@\n"""',
    ],
)
def test_a_value_of_several_lines_goes_whole(code):
    assert redact(code.replace("@@", RANDOM))[0] == code.replace("@@", "[REDACTED]")


def test_only_what_the_authors_tool_hides_is_left_out():
    kept = "`%%a%%` is 50%%, or %%.\n\n    %%time\n\n```mermaid\n%% a\n%% b\n<!-- c -->\n```\n\n`<!-- d -->` a <!-- b\n"
    assert without_comments(without_asides(kept)) == kept
    assert without_asides("a %%b `c`\nd%% e\n%%\nopen\n") == "a \n e\n\n\n"
    assert without_comments("a<!-- b\nc -->{/* d */}{% comment %}e{% endcomment %}f") == "a\nf"


@pytest.mark.parametrize(
    "key", ["publish: false", "published: no", "draft: true", "dg-publish: false", "private: true"]
)
def test_a_note_that_says_so_is_not_published(repo, key):
    repo.write("memories/mine.md", f"---\n{key}\n---\n# Mine\n")
    repo.note("ours", "# Ours", publish="true")
    with repo.store.reading(published=True) as site:
        assert [hit.memory.title for hit in site.list()] == ["Ours"]


@pytest.mark.parametrize("through", ["triage", "dismiss"])
def test_a_conflict_with_a_private_memory_is_dismissed_in_the_private_one(repo, through):
    repo.write(".mdmem.toml", "[store]\npath = '.ai/memories'\n")
    store = repo.store
    shared = store.add("Access tokens expire after 15 minutes").memory
    private = store.add("Access tokens expire after 30 minutes", private=True).memory
    before, (item,) = repo.read(shared.path), store.triage().items
    if through == "triage":
        store.settle("dismiss", [item.key])
    else:
        store.dismiss(shared.id, "possible-conflict", private.id)
    assert (repo.read(shared.path), store.triage().total) == (before, 0)


def test_a_why_in_the_text_and_one_beside_it_are_both_kept(repo):
    memory = repo.store.add("Deploy", "Mondays.\n\n## Why\n\nIt is calm.", why="Sam is in.").memory
    assert memory.sections["why"] == "It is calm.\n\nSam is in."
    assert repo.store.edit(memory.id, body=memory.body, why="Habit.").memory.sections["why"] == "Habit."
    assert repo.store.edit(memory.id, body="## Why\n\nOne.", why="Two.").memory.sections["why"] == "One.\n\nTwo."


def test_a_store_that_git_ignores_does_not_pass_a_check_in_silence(repo):
    repo.write(".gitignore", "memories/\n")
    repo.note("mine", "# Mine")
    assert "git ignores every memory" in repo.run("check").stderr
