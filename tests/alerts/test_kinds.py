"""What counts as a mention, and what it takes for the code to have it."""

import pytest

from mdmem.claims.kinds import read_claims
from mdmem.claims.note import Note

# A file, its text before and after, a note, and what is dead in it.
LOST = [
    ("w.py", "def post(url, verify): ...\n", "def post(url): ...\n", "The `verify` argument.", "verify"),
    (
        "a.py",
        "class Timer:\n    pass\n",
        '"""Timer is history."""\n# Timer\nx = "A Timer ran"\n',
        "Use `Timer`.",
        "Timer",
    ),
    ("b.py", "def get(url, proxies=None): ...\n", "def get(url, proxy=None): ...\n", "Pass `proxies=`.", "proxies"),
    ("c.py", "class Client:\n    def send(self): ...\n", "class Client: ...\n", "`Client.send()`", "Client.send"),
    ("d.py", "def load_cart(): ...\n", "", "Always call load_cart first.", "load_cart"),
    ("e.py", 'os.environ["SHOP_TOKEN"]\n', "", "Set `$SHOP_TOKEN`.", "SHOP_TOKEN"),
    ("f.py", 'parser.add_argument("--dry-run")\n', "", "```sh\nshop --dry-run\n```", "--dry-run"),
    ("g.go", 'cmd.Flags().Bool("skip-tls", false, "")\n', "", "Pass `--skip-tls`.", "--skip-tls"),
    ("h.go", "func (s *Server) Drain() {}\n", "// Drain is gone\n", "Call `Drain`.", "Drain"),
    ("i.ts", "export const useBasket = () => 1\n", "/* useBasket */\n", "Call useBasket in views.", "useBasket"),
    (
        "j.rs",
        "pub fn parse_glob<'a>(x: &'a str) {}\n",
        "/// parse_glob\n",
        "See `glob::parse_glob`.",
        "glob::parse_glob",
    ),
    ("k.c", "static int\nbuf_grow(void)\n{\n}\n", "", "`buf_grow(b)` may fail.", "buf_grow"),
    ("l.java", "class A { public List<X> findAll() {} }\n", "class A {}\n", "`findAll()` is slow.", "findAll"),
    ("m.rb", "def self.charge!\nend\n", "", "Use `charge!`.", "charge"),
    ("n.json", '{"editor.wrap-at": 80}\n', "{}\n", "Set `editor.wrap-at`.", "editor.wrap-at"),
    ("z.rs", 'get("soft-wrap");\n', "// soft_wrap\nlet soft_wrap_at = 1;\n", "Set `soft-wrap`.", "soft-wrap"),
    ("Makefile", "lint check: deps\n\truff\n", "check:\n\truff lint\n", "Run `make lint`.", "lint"),
    ("justfile", "seed env='x':\n  ./s\n", "", "```\njust seed\n```", "seed"),
    ("package.json", '{"scripts": {"test:e2e": "x"}}', '{"scripts": {}}', "Run npm run test:e2e often.", "test:e2e"),
    ("CMakeLists.txt", 'option(USE_ARES "x")\n', "", "Turn on `USE_ARES`.", "USE_ARES"),
    (".gitlab-ci.yml", "variables:\n  SHOP_REGION: eu\n", "", "CI sets `SHOP_REGION`.", "SHOP_REGION"),
    ("lib/_old.py", "x = 1\n", None, "Shims are in lib/_old.py.", "lib/_old.py"),
    ("lib/my guide.md", "Text\n", None, "See [it](../lib/my%20guide.md#top).", "../lib/my%20guide.md"),
    ("tools/deploy.sh", "true\n", None, "```console\n$ ./tools/deploy.sh prod\n```", "./tools/deploy.sh"),
    ("src/legacy/a.ts", "1\n", None, "Views are `src/legacy/*.ts`.", "src/legacy/*.ts"),
]
KEPT = [
    ("u.py", "def run():\n    requests = []\n", "", "It works like `requests`."),
    ("v.go", 'const a = "SHOP_HELP"\n', 'const a, b = "SHOP", "HELP"\n', "Set `SHOP_HELP` or `<NAME>_HELP`."),
    ("demo/main.go", "package main\n", None, "Put this in your `main.go`."),
    ("o.c", "int main() { return strtol(x); }\n", "", "Never call `strtol`."),
    ("p.sh", "docker build --no-cache .\n", "", "Try `--no-cache`."),
    ("q.py", "# frob_it is an idea\n", "", "We want `frob_it`."),
    ("guide.rst", "def only_in_prose():\n", "", "See `only_in_prose`."),
    ("r.py", "class Box:\n    def pack(self): ...\n", "class Box(Base): ...\n", "`Box.pack()` packs."),
    ("base.py", "", "class Base:\n    def pack(self): ...\n", "`never_was` is another project's."),
    ("s.py", '@click.option("--no-color")\n', '@click.option("--color/--no-color")\n', "Pass `--no-color`."),
    ("x.rs", 'get("tab-width");\n', "struct Editor { tab_width: u8 }\n", "Set `tab-width`."),
    ("y.rs", 'get("line-ending");\n', "enum Status { LineEnding }\n", "Show `line-ending`."),
    ("tsconfig.lint.json", '{\n  "compilerOptions": {}\n}\n', None, "Set it in your `compilerOptions`."),
    (".eslintrc", '{"rules": {\n"no-shadow": 2}}\n', "{}\n", "Turn on `no-shadow` in your linter."),
    ("t.py", "def gone_fn(): ...\n", "", "`gone_fn` was removed in May."),
]


def test_each_kind_of_mention_is_found_dead_and_the_rest_are_left_alone(repo):
    cases = [*LOST, *KEPT]
    for number, (path, before, _, note, *_) in enumerate(cases):
        repo.write(path, before)
        repo.write(f"notes/{number:02}.md", f"{note}\n")
    repo.commit()
    for path, _, after, *_ in cases:
        repo.git("rm", "-q", path) if after is None else repo.write(path, after)
    repo.write("CHANGELOG.md", "Dropped `Timer` and load_cart.\n")
    commit = repo.commit()
    findings = repo.store.check("notes").findings
    assert [finding.subject for finding in findings] == [case[-1] for case in LOST]
    for finding in findings:
        line = repo.read(finding.path).split("\n")[finding.line - 1]
        assert line[finding.column - 1 :].startswith(finding.subject)
        assert finding.alert.commit == commit


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("`old_fn` was removed. `new_fn` stays.", ["new_fn"]),
        ("We renamed `old_fn` to `new_fn`.", ["new_fn"]),
        ("`old_fn` has been replaced by `new_fn`.", ["new_fn"]),
        ("Removed `old_fn` and `other_fn`.", []),
        ("`old_fn` no longer exists", []),
        ("`old_fn` → `new_fn`", ["new_fn"]),
        ("~~`old_fn`~~ `new_fn`", ["new_fn"]),
        ("## Changelog\n\n- `old_fn` is quick\n\n## Use\n\n`new_fn`", ["new_fn"]),
        ("Wrap [`left-pad`](https://example.com/npm/left-pad) in `pad_row`.", ["pad_row"]),
        ("Turn on `no-shadow` in [the linter](https://example.com/rules/no-shadow#use).", []),
        ("As in [lib/a.js](https://example.com/o/r/blob/4e1c2aa9/lib/a.js#L3).", []),
        ("As in [lib/a.js](https://example.com/o/r/blob/v1.2.0/lib/a.js).", []),
        ("As in [`a.js`](https://example.com/o/r/blob/main/lib/a.js).", ["a.js"]),
        ("See [`load_cart`](https://example.com/api#load_cart).", ["load_cart"]),
        ("```js\nlet myCart = f('dry-run')\n```\n\nIn this example, `myCart`, `--dry-run` and `new_fn`.", ["new_fn"]),
        ("```py\ndef load_cart(): ...\n```\n\nFor example, `load_cart` is slow.", ["load_cart"]),
        ("`purge_rows` removes deleted rows.", ["purge_rows"]),
        ("Rows are removed by `purge_rows`.", ["purge_rows"]),
        ("See https://example.com/a_b/c.py, and/or mail a_b@example.com. Make sure to just run it.", []),
        (
            "---\ntitle: Call `load_cart`\ndescription: >\n  in shop/cart.py\nfiles: [a_b.py]\n---\n",
            ["load_cart", "shop/cart.py"],
        ),
    ],
)
def test_only_what_the_text_claims_to_exist_is_read(text, claimed):
    assert list(dict.fromkeys(claim.text for claim in read_claims(Note("note.md", text)))) == claimed


def test_a_changelog_claims_nothing(shop, dead):
    shop.write("docs/CHANGELOG.md", "Add `load_cart`.")
    shop.write("docs/history.md", "Add `Timer`.")
    shop.commit()
    shop.write("shop/cart.py", "")
    assert dead(shop, "docs") == ["Timer"]
    assert shop.store.check("docs").records == 1
