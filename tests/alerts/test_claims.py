"""Each kind of claim beyond a plain name: it is quiet while true, and alerts once the repository has changed."""

import json

import pytest

TREE = "```\nshop/\n├── src/\n│   ├── cart.py\n│   ├── money.py\n│   └── ledger.py  # the books\n└── tools/\n```"
CODE = {"src/cart.py": "x = 1\n", "src/money.py": "y = 2\n" * 50, "src/ledger.py": "z = 3\n", "tools/a.sh": "true\n"}
CLI = '[project]\nname = "app"\nversion = "1.4.0"\n[project.scripts]\napp = "cli:main"\n'
STATES = "from enum import Enum\n\n\nclass State(Enum):\n    IDLE = 1\n    BUSY = 2\n    DONE = 3\n"
LOADER = {"a.py": "def load_cart(): ...\n"}
WORKFLOWS = {f".github/workflows/job{number}.yml": f"name: job{number}\n" for number in range(12)}


def package(**fields):
    return json.dumps(fields, indent=2)


# The note, the files before, what changes (None deletes), and the alert's rule, severity and a part of its message.
CHANGES = {
    "import": ("@guides/style.md", {"guides/style.md": "x"}, {"guides/style.md": None}, "dead-mention high style.md"),
    "skill folder": (
        "Run `${CLAUDE_SKILL_DIR}/scripts/own.sh`.",
        {"scripts/own.sh": "true\n"},
        {"scripts/own.sh": None},
        "dead-mention high own.sh",
    ),
    "glob": ("See `tools/*.sh`.", CODE, {"tools/a.sh": None, "bin/a.sh": "true\n"}, "dead-mention high now `bin/*.sh`"),
    "anchor": (
        "The [steps](ops.md#rolling-back).",
        {"ops.md": "## Rolling back\n"},
        {"ops.md": "## Rolling it back\n"},
        "broken-link high there is `#rolling-it-back`",
    ),
    "line": ("At `src/money.py:40`.", CODE, {"src/money.py": "a\nb\n"}, "broken-link high has 2 lines"),
    "tree": (TREE, CODE, {"src/ledger.py": None}, "changed-list high `ledger.py`, which left src"),
    "tag": (
        "<Aside>\n    See [it](a/b.txt).\n</Aside>",
        {"a/b.txt": "x"},
        {"a/b.txt": None},
        "dead-mention high b.txt",
    ),
    "image": ('<img src="logo.svg">', {"logo.svg": "x"}, {"logo.svg": None}, "dead-mention high logo.svg"),
    "admonition": (
        "!!! note\n\n    Call `load_cart` first.",
        {"a.py": "def load_cart(): ...\n"},
        {"a.py": ""},
        "dead-mention high load_cart",
    ),
    "workspace script": (
        "Run `pnpm --filter web smoke`.",
        {"web/package.json": package(name="web", scripts={"smoke": "x"})},
        {"web/package.json": package(name="web"), "api/package.json": package(name="api", scripts={"smoke": "x"})},
        "dead-mention high smoke",
    ),
    "task": (
        "Run `task lint:fix`.",
        {"Taskfile.yml": "tasks:\n  lint:fix:\n    cmds: [x]\n"},
        {"Taskfile.yml": "tasks:\n  lint:\n    cmds: [x]\n"},
        "dead-mention high task lint:fix",
    ),
    "subcommand": (
        "```sh\napp wait-done\n```",
        {"pyproject.toml": CLI, "cli.py": 'COMMANDS = ["wait-done", "start"]\n'},
        {"cli.py": 'COMMANDS = ["start"]\n'},
        "dead-mention high app wait-done",
    ),
    "stem": (
        "Use `ship-it`.",
        {"skills/ship-it/SKILL.md": "x", "a.py": ""},
        {"skills/ship-it/SKILL.md": None},
        "dead-mention high ship-it",
    ),
    "method beside a local": (
        "Call `Server.tool()`.",
        {"a.py": "class Server:\n    def tool(self): ...\n    def run(self):\n        tool = 1\n"},
        {"a.py": "class Server:\n    def run(self):\n        tool = 1\n"},
        "dead-mention high Server.tool",
    ),
    "field in an example": (
        "```go\nconfig.UseMocks = true\n```",
        {"config/a.go": "package config\n\nvar UseMocks bool\n"},
        {"config/a.go": "package config\n"},
        "dead-mention high UseMocks",
    ),
    "value that nothing replaces": (
        "`classify_error` returns 404 for a lost cart.",
        {"a.py": "def classify_error(e):\n    if e.lost:\n        send(404)\n"},
        {"a.py": "def classify_error(e):\n    tell(e)\n"},
        "changed-value high says 404",
    ),
    "call in an example that defines other names": (
        "```python\ndef total(user):\n    return load_cart(user)\n```",
        LOADER,
        {"a.py": ""},
        "dead-mention high load_cart",
    ),
    "version": (
        "We use TypeScript 5.",
        {"package.json": package(devDependencies={"typescript": "^5.4.0"})},
        {"package.json": package(devDependencies={"typescript": "^6.0.1"})},
        "changed-value high says typescript 5; package.json:3 has 6.0.1",
    ),
    "runtime": (
        "It runs on Node 18.",
        {"package.json": package(engines={"node": ">=18"})},
        {"package.json": package(engines={"node": ">=22"})},
        "changed-value high has 22",
    ),
    "least version": (
        "Needs Rust 1.88+.",
        {"Cargo.toml": '[package]\nname = "a"\nrust-version = "1.88"\n'},
        {"Cargo.toml": '[package]\nname = "a"\nrust-version = "1.92"\n'},
        "changed-value high Cargo.toml:3 has 1.92",
    ),
    "dependency": (
        "The tests run with Jest.",
        {"package.json": package(devDependencies={"jest": "29"})},
        {"package.json": package(devDependencies={"vitest": "3"})},
        "dead-mention high package.json no longer lists",
    ),
    "enum gains": (
        "The three states are `idle`, `busy` and `done`.",
        {"state.py": STATES},
        {"state.py": STATES + "    PAUSED = 4\n"},
        "changed-list low gained `PAUSED`",
    ),
    "union loses": (
        "A job is `idle`, `busy` or `done`.",
        {"a.ts": 'export type State = "idle" | "busy" | "done"\n'},
        {"a.ts": 'export type State = "idle" | "done"\n'},
        "changed-list high `busy`, which a.ts:1 no longer has",
    ),
    "folder loses": (
        "- **cart**: what is bought\n- **money**: sums\n- **ledger**: the books",
        CODE,
        {"src/ledger.py": None},
        "changed-list high `ledger`, which left src",
    ),
    "count": ("CI has 7 workflows.", dict(list(WORKFLOWS.items())[:7]), WORKFLOWS, "changed-value high now holds 12"),
    "quoted settings": (
        "In `ci.yml`:\n\n```yaml\nimage: shop\nref: v1.2\n```",
        {"ci.yml": "image: shop\nref: v1.2\n"},
        {"ci.yml": "image: shop\nref: v1.3\n"},
        "changed-value high says `ref` is v1.2; ci.yml:2 has v1.3",
    ),
    "quoted heading": (
        'Follow "Rolling Back" in `ops.md`.',
        {"ops.md": "## Rolling back\n"},
        {"ops.md": "## Deploying\n"},
        "dead-mention high ops.md no longer has",
    ),
}

# The note, the files, and a part of the message of its one alert.
NEVER_TRUE = {
    "package member": (
        "Use `config.Service`.",
        {"config/a.go": "package config\n", "b.go": "type Service int\n"},
        "no `Service`",
    ),
    "page": ("See `HOOKS.md` for more.", CODE, "`HOOKS.md` is nowhere"),
    "flag": (
        "Run `app start --quiet`.",
        {"pyproject.toml": CLI, "cli.py": 'a = ["start"]\n'},
        "`app --quiet` is nowhere",
    ),
    "wrong folder": ("In `tools/cart.py`.", CODE, "there is `src/cart.py`"),
    "enum member": (
        "Set `JobState.PAUSED`.",
        {"a.py": STATES.replace("State", "JobState")},
        "`JobState` in a.py has no `PAUSED`",
    ),
    "keyword": (
        "```python\nmake_audio(text, format='mp3')\n```",
        {"a.py": "def make_audio(text, audio_format=None): ...\n"},
        "takes no `format=`; there is `audio_format=`",
    ),
    "near match": ("Pass `paramSchema`.", {"a.ts": "export const paramsSchema = 1\n"}, "there is `paramsSchema`"),
    "test": ("```sh\npytest t.py::test_total\n```", {"t.py": "def test_sum(): ...\n"}, "has no `test_total`"),
    "link": ("See [it](setup.md).", {"docs/setup.md": "x"}, "there is `docs/setup.md`"),
    "tree": (TREE.replace("ledger", "books"), CODE, "`books.py`, which is not in src"),
    "old badge": (
        "![x](https://img.shields.io/badge/Electron-28-blue)",
        {"package.json": package(devDependencies={"electron": "39.1.0"})},
        "has 39.1.0",
    ),
    "encoded badge": (
        "![x](https://img.shields.io/badge/node-%3E%3D%2012.0.0-green.svg)",
        {"package.json": package(engines={"node": ">=20"})},
        "says node 12.0.0",
    ),
    "requirement": ("Requires: Go 1.21+", {"go.mod": "module a\n\ngo 1.25\n"}, "says go 1.21"),
    "target without a Makefile": (
        "```sh\nmake check-all      # all that CI runs\n```",
        CODE,
        "`make check-all` is nowhere",
    ),
    "documented flag": (
        "- `--force`: a\n\nb\n\n- `--json`: c\n\nd\n\n- `--wizard`: e\n\nf\n\n- `-q, --quiet`: g",
        {"package.json": package(private=True), "a.py": 'add_argument("--force", "--json", "--wizard")\n'},
        "`--quiet` is nowhere",
    ),
}

# The note, the files before, and what changes.
QUIET = {
    "another package's type in an annotation": (
        "Give each `Image` a label.",
        {"a.py": "from PIL import Image\n\n\ndef draw(sizes) -> tuple[Image, str]: ...\n"},
        {"a.py": ""},
    ),
    "a variable that the note sets in one step and reads in the next": (
        'Set `BASE_REF=HEAD`.\n\n```sh\ngit checkout -b topic "$BASE_REF"\n```',
        {"a.sh": 'BASE_REF=main\ngit log "$BASE_REF"\n'},
        {"a.sh": None},
    ),
    "a word that the code only quoted and that tests go on using": (
        "Pass `mode:quiet`.",
        {
            "cases.json": '{"term": "mode:quiet", "prompt": "What is mode:quiet for?"}\n',
            "tests/test_a.py": 'run("mode:quiet")\n',
            "tests/test_b.py": 'run("mode:quiet")\n',
        },
        {"cases.json": None},
    ),
    "any project's manifest": (
        "A `requirements.txt` means Python.",
        {"tools/draw/requirements.txt": "pillow\n"},
        {"tools/draw/requirements.txt": None},
    ),
    "a path in the user's project": (
        "It reads `.github/workflows/` in your project.",
        {".github/workflows/ci.yml": "a: 1\n", "a.py": 'FOLDER = ".github/workflows/"\n'},
        {".github/workflows/ci.yml": None},
    ),
    "a site's link": ("See [it](docs/setup) and [that](/setup/).", {"docs/setup.mdx": "x"}, {}),
    "a generated target": ("See [it](build/api.md).", {".gitignore": "build/\n"}, {}),
    "a placeholder": ("See [it](path/to/file.md) or [that](url).", CODE, {}),
    "another slugger": ("See [it](a.md#a-b).", {"a.md": "# A & B\n"}, {}),
    "a tag's anchor": ("See [it](a.md#old).", {"a.md": '<a id="old"></a>\n# New\n'}, {}),
    "the reader's tree": ("```\nmy-app/\n├── src/\n│   └── main.py\n├── docs/\n└── site.toml\n```", CODE, {}),
    "a version that dates something": (
        "It has worked since TypeScript 5.",
        {"package.json": package(devDependencies={"typescript": "5.4.0"})},
        {"package.json": package(devDependencies={"typescript": "6.0.1"})},
    ),
    "our own least version": (
        "Needs app >= 1.4.0.",
        {"pyproject.toml": CLI},
        {"pyproject.toml": CLI.replace("1.4", "1.5")},
    ),
    "some examples": (
        "There are states such as `idle`, `busy` and `done`.",
        {"state.py": STATES},
        {"state.py": STATES + "    PAUSED = 4\n"},
    ),
    "a small count by chance": ("It takes three tools.", {f"tools/{n}.sh": n for n in "abc"}, {"tools/d.sh": "d"}),
    "another program's flag": ("Run `curl --quiet`.", {"pyproject.toml": CLI}, {}),
    "any keyword": ("```python\nmake_audio(format='x')\n```", {"a.py": "def make_audio(**options): ...\n"}, {}),
    "a dependency's variable": (
        "Set `STRIPE_API_KEY`.",
        {"requirements.txt": "stripe\n", "a.py": 'key = os.getenv("STRIPE_API_KEY")\n'},
        {"a.py": "import stripe\n"},
    ),
    "a name that was never ours": (
        "We set `SO_REUSEADDR`.",
        {"a.c": "void f(int s) { setsockopt(s, SOL_SOCKET, SO_REUSEADDR); }\n"},
        {"a.c": "void f(int s) {}\n"},
    ),
    "the notes on a release": ("### v2.1.0 - Carts and more\n\nAdds `load_cart`.", LOADER, {"a.py": ""}),
    "a flag's value": ("Run `app add --ref tools/cart.py`.", CODE, {}),
    "our own subcommand for short": (
        "Run `app task list`, or `task view`.",
        {"pyproject.toml": CLI, "cli.py": 'a = ["task", "view"]\n'},
        {},
    ),
    "a function of a sample": (
        "```python\nclient.get_collection(name='a')\n```",
        {"examples/a.py": "def get_collection(collection_name): ...\n"},
        {},
    ),
    "what a package elsewhere needs": ("Node 20+", {"worker/package.json": package(engines={"node": ">=22"})}, {}),
    "a subfolder beside listed files": (
        "- `cart.py`: what is bought\n- `money.py`: sums\n- `ledger.py`: the books",
        CODE,
        {"src/ids/a.py": "1\n"},
    ),
    "a key that our settings do not use": (
        "```yaml\nweb:\n  image: a\n  ports: b\n  restart: c\n  depends_on: d\n```",
        {"compose.yml": "web:\n  image: a\n  ports: b\n  restart: c\n"},
        {},
    ),
    "a variable that is named like a package": (
        "```go\nstatus, err := load()\nshow(status.StartTime)\n```",
        {"status/a.go": "package status\n"},
        {},
    ),
    "a package that its runner fetches": (
        "Try Reloader with `npx reloader@latest inspect`.",
        {"package.json": package(devDependencies={"reloader": "1"})},
        {"package.json": package()},
    ),
    "the top package, which a program is named after": (
        "Use `store.ModePassive`.",
        {"cmd/store/main.go": "package main\n", "a.go": "package store\n\nconst ModePassive = 1\n"},
        {},
    ),
    "an upgrade guide": ("# Upgrading from v1\n\nStop calling `load_cart`.", LOADER, {"a.py": ""}),
    "the first of two examples": ("**Before:**\n\n```python\nload_cart()\n```", LOADER, {"a.py": ""}),
    "a design's sketch": ("## Goals / Non-Goals\n\nWe want `app sync-all`.", {"pyproject.toml": CLI}, {}),
    "an open task": ("- [ ] `app sync-all`", {"pyproject.toml": CLI}, {}),
    "a tree that a program makes": ("It creates:\n\n" + TREE.replace("ledger", "books"), CODE, {}),
    "a tree under a stand-in name": (TREE.replace("shop", "your-project"), CODE, {"src/ledger.py": None}),
    "a slot in a tree": (TREE.replace("ledger", "[domain]"), CODE, {}),
    "the reader's alias": ('```toml\n[aliases]\nship = "a"\n```\n\nRun `app ship`.', {"pyproject.toml": CLI}, {}),
    "a script's own variable": (
        '```sh\nBACKUP_DIR=/tmp\nls "$BACKUP_DIR"\n```',
        {"a.py": 'BACKUP_DIR = "x"\n'},
        {"a.py": ""},
    ),
    "a flag of a program that we ran": (
        "Run `editor --debug-file a`.",
        {"a.py": 'add_argument("--debug-file")\n', "EDITOR.md": "x", ".editor/a": "x"},
        {"a.py": ""},
    ),
    "a flag that a struct's field makes": (
        "Pass `--verbose`.",
        {"a.go": 'package a\n\nvar v = flag.Bool("verbose", false, "")\n'},
        {"a.go": 'package a\n\ntype CLI struct {\n\tVerbose bool `help:"Say more"`\n}\n'},
    ),
    "another project's make install": ("```sh\nmake install\n```", CODE, {}),
    "a site's asset": ('<img src="/assets/demo.gif">', CODE, {}),
    "a sample's folder": (
        "Name `frontend/` or `tmp/cache`.",
        {"examples/one/frontend/a.js": "1\n", "tests/app/tmp/cache/a": "1\n"},
        {"examples/one/frontend/a.js": None, "tests/app/tmp/cache/a": None},
    ),
    "a file that the program writes": (
        "It starts `bridge.py`.",
        {"x/bridge.py": "x = 1\n" * 9, "a.py": 'install("bridge.py")\n'},
        {"x/bridge.py": None, "x/embedded.py": "x = 1\n" * 9},
    ),
    "an example in another language": (
        "```python\nsocket.AF_UNIX\n```",
        {"socket/a.go": "package socket\n"},
        {},
    ),
    "a range that admits the version": (
        'Add `"react": "^18.2.0"`.',
        {"package.json": package(dependencies={"react": "^18.2.0"})},
        {"package.json": package(dependencies={"react": "^18.3.1"})},
    ),
    "what another project needs": ("Gin is a web framework that works with Go 1.18+.", {"go.mod": "go 1.25\n"}, {}),
    "a package that the examples teach": (
        "It goes well with SQLAlchemy.\n\n```python\nimport sqlalchemy\n```",
        {"requirements.txt": "sqlalchemy\nruff\n"},
        {"requirements.txt": "ruff\n"},
    ),
    "a developer's pin": (
        "It is built on `h11`.",
        {"pyproject.toml": CLI, "requirements.txt": "h11\nruff\n"},
        {"requirements.txt": "ruff\n"},
    ),
    "a thing that only lost its file": (
        "- **cart**: what is bought\n- **money**: sums\n- **ledger**: the books",
        CODE,
        {"src/ledger.py": None, "kinds.py": 'LEDGER = "ledger"\n'},
    ),
    "things that were sorted into subfolders": (
        "It has 7 tools.",
        {f"tools/t{n}.py": f"a = {n}\n" for n in range(7)},
        {f"tools/t{n}.py": None for n in range(7)} | {f"tools/all/t{n}.py": f"a = {n}\n" for n in range(7)},
    ),
    "a value that moved into a helper": (
        "`classify_error` returns 404 for a lost cart.",
        {"a.py": "def classify_error(e):\n    if e.lost:\n        send(404)\n"},
        {"a.py": "def classify_error(e):\n    tell(e)\n\n\ndef tell(e):\n    if e.lost:\n        send(404)\n"},
    ),
}


def commit(repo, files):
    for path, text in files.items():
        repo.git("rm", "-q", path) if text is None else repo.write(path, text)
    repo.git("add", "-A")
    repo.git("commit", "-q", "--allow-empty", "-m", "Change")


def alerts(repo):
    return [f"{each.rule} {each.severity} {each.alert.message}" for each in repo.store.check("AGENTS.md").findings]


@pytest.mark.parametrize("case", CHANGES)
def test_a_claim_is_quiet_until_its_evidence_changes(repo, case):
    note, before, after, expected = CHANGES[case]
    commit(repo, before | {"AGENTS.md": f"{note}\n"})
    assert alerts(repo) == []
    commit(repo, after)
    rule, severity, words = expected.split(" ", 2)
    (alert,) = alerts(repo)
    assert alert.startswith(f"{rule} {severity} ") and words in alert


@pytest.mark.parametrize("case", NEVER_TRUE)
def test_what_reads_as_ours_and_never_was(repo, case):
    note, files, words = NEVER_TRUE[case]
    commit(repo, files | {"AGENTS.md": f"{note}\n"})
    (alert,) = alerts(repo)
    assert words in alert and (" low " in alert) == (case != "link")


@pytest.mark.parametrize("case", QUIET)
def test_what_is_still_true_or_not_about_us(repo, case):
    note, before, after = QUIET[case]
    commit(repo, before | {"AGENTS.md": f"{note}\n"})
    commit(repo, after)
    assert alerts(repo) == []


def test_an_upgrade_guide_goes_to_the_audit_but_its_links_and_what_follows_it_are_checked(repo):
    note = "## Upgrading to v2\n\nStop calling `load_cart`. See [it](a.md).\n\n## Use\n\nCall `load_cart`.\n"
    commit(repo, LOADER | {"AGENTS.md": note})
    commit(repo, {"a.py": ""})
    found = [(each.line, each.rule) for each in repo.store.check("AGENTS.md").findings]
    assert found == [(3, "broken-link"), (7, "dead-mention")]
    repo.replace("AGENTS.md", " See [it](a.md).", "")
    assert [(each.line, each.has_alert) for each in repo.store.audit("AGENTS.md").claims] == [(7, True), (3, False)]


def test_a_link_written_from_the_top_is_broken_in_a_folder_that_is_tracked_although_ignored(repo):
    commit(repo, {"notes/a.md": "See [it](notes/b.md).\n", "notes/b.md": "Text\n"})
    commit(repo, {".gitignore": "notes/\n"})
    assert [each.alert.replacement for each in repo.store.check("notes/a.md").findings] == ["b.md"]


def test_a_skill_defines_its_own_flags(repo):
    note, files, _ = NEVER_TRUE["documented flag"]
    commit(repo, files | {"skills/ship/SKILL.md": f"{note}\n"})
    assert not repo.store.check("skills/ship/SKILL.md").findings


def test_a_translation_may_link_to_what_only_the_original_has(repo):
    text = "See [it](ref/api.md) and [that](ref/lost.md).\n"
    commit(repo, {"docs/ja/a.md": text, "docs/ja/only.md": text, "docs/a.md": "Text\n", "docs/ref/api.md": "Text\n"})
    found = [(each.path, each.subject) for each in repo.store.check("docs/ja").findings]
    assert found == [("docs/ja/a.md", "ref/lost.md"), *(("docs/ja/only.md", f"ref/{n}.md") for n in ("api", "lost"))]


def test_a_roadmap_may_name_what_never_existed(repo):
    commit(repo, {"pyproject.toml": CLI, "ROADMAP.md": "Run `app sync-all`.\n", "USE.md": "Run `app sync-all`.\n"})
    assert [each.path for each in repo.store.check(["ROADMAP.md", "USE.md"]).findings] == ["USE.md"]


def test_an_upgrade_guide_is_known_by_its_name_and_a_page_on_migrations_is_none(repo):
    commit(repo, LOADER | dict.fromkeys(["MIGRATING.md", "migrations.md"], "# Migrations\n\nCall `load_cart`.\n"))
    commit(repo, {"a.py": ""})
    assert [each.path for each in repo.store.check(["MIGRATING.md", "migrations.md"]).findings] == ["migrations.md"]


def test_a_slash_command_names_files_from_the_top(repo):
    commit(repo, {".claude/commands/ship.md": "Read @notes/a.md and @notes/lost.md\n", "notes/a.md": "Text\n"})
    assert [each.subject for each in repo.store.check(".claude/commands/ship.md").findings] == ["notes/lost.md"]


def test_a_search_shows_these_alerts_too(repo):
    repo.note("tests", "They run with Jest.", title="How we test")
    commit(repo, {"package.json": package(devDependencies={"jest": "29"})})
    assert repo.store.search("test").hits[0].alerts == ()
    commit(repo, {"package.json": package()})
    assert [each.subject for each in repo.store.search("test").hits[0].alerts] == ["Jest"]


def test_a_gained_member_that_is_a_secret_is_not_shown(repo):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    commit(repo, {"a.py": 'KEYS = ["idle", "busy", "done"]\n', "AGENTS.md": "They are `idle`, `busy` and `done`.\n"})
    commit(repo, {"a.py": f'KEYS = ["idle", "busy", "done", "paused", "{token}"]\n'})
    (alert,) = alerts(repo)
    assert alert.endswith("gained `paused`")


@pytest.mark.parametrize(("path", "others"), [("docs/use.md", 2), ("docs/use.md", 8), ("AGENTS.md", 8)])
def test_a_name_that_never_existed_has_its_alert_however_many_other_things_its_page_names(repo, path, others):
    foreign = " ".join(f"Their `fetch_thing{number}` helps." for number in range(others))
    repo.write("state.py", STATES.replace("State", "JobState"))
    repo.write(path, f"# Use\n\nSet `JobState.PAUSED` first.\n\n{foreign}\n")
    repo.commit()
    assert [each.rule for each in repo.store.check([path]).findings] == ["unknown-mention"]
    assert 3 in [claim.line for claim in repo.store.audit([path]).claims]


def test_a_count_means_the_folder_that_is_nearest_to_the_note(repo):
    far = {f"docs/personas/p{number}.md": "x" for number in range(7)}
    near = {f"review/personas/p{number}.md": "x" for number in range(16)}
    commit(repo, far | near | {"review/guide.md": "Of these, 7 personas are optional.\n"})
    commit(repo, {"docs/personas/new.md": "x"})
    assert repo.store.check("review/guide.md").findings == ()


def test_a_name_is_gone_since_its_file_was_deleted_though_the_file_came_back(repo):
    commit(repo, LOADER | {"AGENTS.md": "Call `load_cart`.\n"})
    commit(repo, {"a.py": None})
    removal = repo.git("rev-parse", "HEAD").strip()
    commit(repo, {"a.py": "LIMIT = 1\n"})
    commit(repo, {"a.py": "LIMIT = 2\n"})
    assert [each.alert.commit for each in repo.store.check("AGENTS.md").findings] == [removal]


@pytest.mark.parametrize("claim", ["Set `JobState.PAUSED` first.", "Requires Go 1.21+."])
def test_an_unknown_name_keeps_its_alert_when_the_code_loses_other_names_of_its_page(repo, claim):
    names = [f"fetch_thing{number}" for number in range(8)]
    note = f"# Use\n\n{claim}\n\n" + " ".join(f"Call `{name}`." for name in names)
    code = {"state.py": STATES.replace("State", "JobState"), "a.py": "".join(f"def {name}(): ...\n" for name in names)}
    commit(repo, code | {"go.mod": "module shop\n\ngo 1.24\n", "docs/use.md": note})
    assert [each.rule for each in repo.store.check("docs/use.md").findings] == ["unknown-mention"]
    commit(repo, {"a.py": None})
    rules = [each.rule for each in repo.store.check("docs/use.md").findings]
    assert rules == ["unknown-mention", *["dead-mention"] * 8]


def test_an_unknown_name_keeps_its_alert_when_its_page_gains_more_unknown_names(repo):
    def flagged():
        return [(each.rule, each.line) for each in repo.store.check("docs/use.md").findings]

    note = "# Use\n\nSet `JobState.PAUSED` first.\n"
    commit(repo, {"state.py": STATES.replace("State", "JobState"), "docs/use.md": note})
    foreign = " ".join(f"Their `fetch_thing{number}` helps." for number in range(8))
    repo.write("docs/use.md", f"{note}\n{foreign}\n")
    assert flagged() == [("unknown-mention", 3)]
    repo.commit()
    assert flagged() == [("unknown-mention", 3)]
    repo.git("reset", "--soft", "HEAD~")
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert flagged() == [("unknown-mention", 3)]


@pytest.mark.parametrize(("label", "never_there"), [("shop", [("low", 9)]), ("project", [])])
def test_a_tree_under_another_name_alerts_only_for_what_the_repository_lost(repo, label, never_there):
    entries = "".join(f"├── {name}/\n" for name in ("cmd", "internal", "scripts", "web", "pkg"))
    files = {f"{name}/a.go": "package a\n" for name in ("cmd", "internal", "scripts", "web")}
    commit(repo, files | {"docs/layout.md": f"# Layout\n\n```\n{label}/\n{entries}```\n"})
    commit(repo, {"web/a.go": None})
    found = repo.store.check("docs/layout.md").findings
    assert [(each.alert.severity, each.line) for each in found] == [("high", 8), *never_there]


def test_an_unknown_target_among_ours_has_an_alert_that_further_unknown_ones_do_not_end(repo):
    note = "# Build\n\nRun `make build-all`, then `make lint-all`.\n\nRun `make ship-release` last.\n"
    commit(repo, {"Makefile": "build-all:\n\ttrue\nlint-all:\n\ttrue\n", "AGENTS.md": note})
    assert [each.subject for each in repo.store.check("AGENTS.md").findings] == ["ship-release"]
    commit(repo, {"AGENTS.md": f"{note}\nRun `make deploy-prod` too.\n"})
    assert [each.subject for each in repo.store.check("AGENTS.md").findings] == ["ship-release", "deploy-prod"]
