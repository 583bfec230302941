"""The comparison of old and new code with what a memory says."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from mdmem.alerts.comparison import compare
from mdmem.claims.statements import Statements
from mdmem.code.code_file import CodeFile
from mdmem.code.spans import span_tie
from mdmem.model.memory import Memory, Tie


def verdict(spec, old, new, says="A note", body=""):
    path, _, symbol = spec.partition("#")
    memory = Memory("id", "memories/a.md", says, datetime.now(UTC), body=body, body_line=5)
    claims = Statements(memory, ["---", "id: id", f"title: {says}", "---"])
    found = compare(claims, Tie(path, symbol or None), CodeFile(path, old.encode()), CodeFile(path, new.encode()))
    return SimpleNamespace(level=found.level, **(found.alerts[0].to_dict() if found.alerts else {}))


COSMETIC = [
    (
        "a.py#f",
        "def f(a, *b, c=1):\n  return a",
        'def f(a: int, *rest: str, c: int = 1,) -> "X":\n  "Doc"\n  return (a)',
    ),
    (
        "a.py#f",
        "def f():\n  x = 1000\n  return x, 'a b'",
        'def f():\n  y: int\n  y = 1_000  # c\n  return (y, "a " "b")',
    ),
    ("a.py#f", "def f(a):\n  return [f'{x}!' for x in a]", 'def f(a):\n  return [\n f"{y}!"\n for y in a\n]'),
    ("a.py#f", "def f():\n  return 'it\\'s', 0x10, 900", 'def f():\n  return u"it\'s", 16, 15 * 60'),
    ("a.py#f", "def f(a):\n  return a + \\\n 1", "@t.overload\ndef f(a: int): ...\ndef f(a):\n  return (a\n + 1)"),
    ("a.py#f", "def f():\n  x = g(x=1).x\n  return x", "def f():\n  y = g(x=1).x\n  return y"),
    ("a.py#C", "class C:\n  x = 1", "class C:\n  x: int = 1"),
    ("a.js#f", "const f = x => { if (x) go({x, 'k': 'a'}) }", 'const f = (y) => { if (y) { go({x: y, k: "a",}); } };'),
    ("a.ts#f", "function f(a, b) { return g(a) }", "function f<T>(a: T, b?: X): Y { return g<T>(a! as Z); }"),
    (
        "a.go#f",
        "func f(a int) T { x := a; return T{x: x} }",
        "func f(b int) T {\n y := b // c\n return T{\nx: y,\n}\n}",
    ),
    ("a.rs#f", 'fn f(a: u8) { let x = a; p!("{x}", x); }', '#[inline]\nfn f(b: u8) { let y = (b); p!("{y}", y); }'),
    (
        "A.java#A.f",
        "class A { int f(int a) { return a.a(); } }",
        "class A { @Override int f(int b) { return b.a(); } }",
    ),
    (
        "a.c#f",
        "int f(char *p) { int n = 0; return p->n + n; }",
        "int f(char* q)\n{ int m = 0; /**/ return (q->n + m); }",
    ),
    ("a.c#N", "#define N (900)", "#define N  (900) // c"),
    ("a.rb#f", "def f(a)\n  x = g a, 'b'\n  x.x\nend", 'def f(b)\n  # c\n  y = g(b, "b")\n  y.x\nend'),
    ("a.sh#f", 'f() { local x=1; echo "$x"; }', 'f() {\n  local y=1 # c\n  echo "$y"\n}'),
    ("a.cs#A.F", "class A { void F() { var x = 1; G(x: x); } }", "class A { void F() {\nvar y = 1; // c\nG(x: y); } }"),
    ("a.kt#f", 'fun f() { val x = 1; g(x = x, "$x") }', 'fun f() {\n val y = 1 // c\n g(x = y, "$y",)\n}'),
    ("a.php#f", "<?php function f() { $x = 'a'; return $x; }", '<?php function f() { $y = "a"; /**/ return ($y); }'),
    ("a.swift#f", "func f() { let x = 1; g(x: x) }", "func f() {\n let y = 1 // c\n g(x: (y))\n}"),
    ("a.yml#s", "s:\n  a: 'x'\n  b: [1, 2]", "s:\n  b:\n    - 1 # c\n    - 2\n  a: x"),
    ("a.toml#s", "s = {a = 1000, b = 'x'}", '[s]\nb = "x" # c\na = 1_000'),
    ("a.json#s.a", '{"s": {"a": 1, "b": 2}}', '{"s": {"a": 1, "b": 3}}'),
    ("a.md#Use", "# Use\n* Run *it*\n  now", "# Use\n\n- Run _it_ now <!-- c -->"),
]
BEHAVIOUR = [
    ("a.py#f", "def f(a):\n  return a", "def f(b):\n  return b"),
    ("a.py#f", "def f(a):\n  a = 1\n  return a", "def f(b):\n  b = 1\n  return b"),
    ("a.py#f", "def f():\n  x = 1\n  return x", "def f():\n  y = 1\n  return x"),
    ("a.py#f", "def f():\n  x, y = g()\n  return x", "def f():\n  x, y = g()\n  return y"),
    ("a.py#f", "def f():\n  global x\n  x = 1", "def f():\n  global y\n  y = 1"),
    ("a.py#f", "def f():\n  return (a + b) * c", "def f():\n  return a + b * c"),
    ("a.py#f", "def f():\n  return (a,)", "def f():\n  return (a)"),
    ("a.py#f", "def f():\n  if a:\n    b()\n    c()", "def f():\n  if a:\n    b()\n  c()"),
    ("a.py#f", "def f():\n  return '\\n', f'{a:>3}'", "def f():\n  return '\\n', f'{a:>4}'"),
    ("a.py#f", "def f():\n  return '\\n'", "def f():\n  return r'\\n'"),
    ("a.py#f", "def f():\n  return 'a'", "def f():\n  return b'a'"),
    ("a.py#f", "def f():\n  return 1", "def f():\n  return 1.0"),
    ("a.py#f", "def f():\n  g()", "@cache\ndef f():\n  g()"),
    ("a.py#f", "def f():\n  g()", "def f():\n  g"),
    ("a.py#f", "@app.get('/')\ndef f(a: int): pass", "@app.get('/')\ndef f(a: str): pass"),
    ("a.py#C", "@dataclass\nclass C:\n  x = 1", "@dataclass\nclass C:\n  x: int = 1"),
    ("a.py#C", "@dataclass\nclass C:\n  x: int", "@dataclass\nclass C:\n  x: int\n  y: int"),
    ("a.js#f", "const f = x => g(x)", "const f = x => { g(x) }"),
    ("a.js#f", "function f(x) { return {x} }", "function f(y) { return {y} }"),
    ("a.js#f", "function f({x}) { return x }", "function f({y}) { return y }"),
    ("a.js#f", "function f() { if (a) { b(); c() } }", "function f() { if (a) b(); c() }"),
    ("a.js#f", "function f() { if (a) ; b() }", "function f() { if (a) b() }"),
    ("a.ts#I", "interface I { a: string }", "interface I { a: number }"),
    ("a.go#f", "func f(a int32) {}", "func f(a int64) {}"),
    ("a.rs#f", "fn f() -> T { g() }", "fn f() -> T { g(); }"),
    ("A.java#A.f", "class A { void f() {} }", "class A { @Transactional void f() {} }"),
    ("a.c#f", "int f() { return 'a'; }", 'int f() { return "a"; }'),
    ("a.c#f", "int f() { return 010; }", "int f() { return 10; }"),
    ("a.rb#f", "def f(k: 1)\n  k\nend", "def f(j: 1)\n  j\nend"),
    ("a.rb#f", "def f\n  '#{a}'\nend", 'def f\n  "#{a}"\nend'),
    ("a.sh#f", 'f() { echo "$x"; }', "f() { echo $x; }"),
    ("a.sh#f", "f() { x=1; }", "f() { y=1; }"),
    ("a.cs#A.F", "class A { int F(int a) => a; }", "class A { int F(int b) => b; }"),
    ("a.kt#f", "fun f(a: Int) = a", "fun f(b: Int) = b"),
    ("a.php#f", "<?php function f($a) { $a = 1; }", "<?php function f($b) { $b = 1; }"),
    ("a.swift#f", "func f(a: Int) { g(a) }", "func f(b: Int) { g(b) }"),
    ("a.yml#s", "s: 30", "s: '30'"),
    ("a.yml#s", "s: [a, b]", "s: [b, a]"),
    ("a.yml#s", "s: |\n  a\n  b\n", "s: |\n  a\n  c\n"),
    ("a.md#Use", "# Use\nRun it", "# Use\nNever run it"),
]


@pytest.mark.parametrize(("spec", "old", "new"), COSMETIC)
def test_what_cannot_alter_behaviour_is_cosmetic(spec, old, new):
    assert verdict(spec, old, new).level == verdict(spec, new, old).level == "cosmetic"


@pytest.mark.parametrize(("spec", "old", "new"), BEHAVIOUR)
def test_what_can_is_low(spec, old, new):
    assert verdict(spec, old, new).level == verdict(spec, new, old).level == "low"


@pytest.mark.parametrize(
    ("says", "old", "new", "message"),
    [
        ("Tokens live 900 seconds", "900", "86400", "says 900 seconds; `ttl` now returns 86400"),
        ("The limit is 900", "15 * 60", "24 * 60 * 60", "says 900; `ttl` now returns 86400"),
        ("Lasts 15 minutes", "900", "3600", "says 15 minutes; `ttl` now returns 3600"),
        ("Lasts fifteen minutes", "15 * 60", "15 * 3600", "says fifteen minutes; `ttl` now returns 54000"),
        ("Lasts an hour", "3600", "60", "says an hour; `ttl` now returns 60"),
        ("At most 1,000 rows", "1_000", "500", "says 1,000; `ttl` now returns 500"),
        ("Signed with HS256", "'HS256'", "'RS256'", 'says "HS256"; `ttl` now returns "RS256"'),
        ("Tries three times", "g(3, 'a')", "g(5, 'a')", "says three; `ttl` now has 5 for `g`"),
        (
            "Verify is True",
            "g(a=True, verify=True)",
            "g(a=True, verify=False)",
            "says True; `ttl` now has False for `verify`",
        ),
        ("Uses `Timer`", "Timer()", "Clock()", "names `Timer`, which `ttl` no longer has"),
        ("Calls load_cart first", "load_cart()", "g()  # load_cart", "names `load_cart`, which `ttl` no longer has"),
    ],
)
def test_a_removed_name_or_value_that_the_memory_states_is_high(says, old, new, message):
    found = verdict("a.py#ttl", f"def ttl():\n  return {old}", f"def ttl():\n  return {new}", says)
    assert (found.level, found.message) == ("high", message)
    assert found.rule == ("changed-value" if message.startswith("says") else "stale-tie")
    assert (found.line, found.column) == (3, len("title: ") + says.index(found.subject) + 1)


@pytest.mark.parametrize(
    ("says", "old", "new"),
    [
        ("Takes the first one, or 0 of them", "g(a[0], 1)", "g(a[2], 3)"),
        ("We get the list of items", "list(a.get(items))", "b"),
        ("Since 2024-03-15, see #15", "g(15)", "g(16)"),
        ("Lasts 15 minutes", "g(15 * 60)", "h(minutes=15)"),
        ("Lasts 900 seconds", "900", "LIFE\nLIFE = 900"),
        ("Lasts 900 seconds", "900", "timedelta(minutes=15)"),
        ("Lasts 15 minutes", "timedelta(minutes=15)", "timedelta(seconds=900)"),
        ("Sends json", "g('json', 2)", "g('xml', 2)"),
        ("Step 2 of the rollout, as in RFC 587", "g(2, 587)", "g(4, 25)"),
        ("We run on Python 3.11", "'python:3.11'", "'python:3.11.9-slim'"),
    ],
)
def test_a_chance_likeness_is_low(says, old, new):
    assert verdict("a.py#f", f"def f():\n  return {old}", f"def f():\n  return {new}", says).level == "low"


def test_a_cosmetic_change_is_high_if_the_memory_names_what_went():
    old, new = "def f(a: Money):\n  net = a\n  return net", "def f(a):\n  x = a\n  return x"
    assert verdict("a.py#f", old, new, "Money is net of tax").level == "cosmetic"
    assert verdict("a.py#f", old, new, "Takes `Money`").subject == "Money"
    found = verdict("a.py#f", old, new, body="First.\nSee `net`.")
    assert (found.level, found.line, found.column) == ("high", 6, 6)


def test_a_word_of_a_name_counts_once_the_code_has_it_nowhere():
    old = "func f() { redisClient.Set(15 * time.Minute) }"
    found = verdict("a.go#f", old, old.replace("redis", "memcache"), "Kept in Redis")
    assert found.message == 'says "Redis"; `f` no longer has `redisClient`'
    assert verdict("a.go#f", old, old.replace("Client", "Pool"), "Kept in Redis").level == "low"
    assert verdict("a.go#f", old, old.replace("Minute", "Hour"), "Kept for 15 minutes").rule == "changed-value"


def test_a_key_states_its_value():
    found = verdict("a.yml#s.retries", "s: {retries: 1, b: 1}", "s: {retries: 4, b: 1}", "We try 1 more time")
    assert found.message == "says 1; `s.retries` is now 4"


def test_a_type_is_not_what_a_value_is_of():
    found = verdict("a.rs#TTL", "const TTL: u64 = 900u64;", "const TTL: u64 = 60u64;", "It is 900")
    assert found.message == "says 900; `TTL` is now 60"


def test_renamed_code_is_low_and_a_twin_that_was_always_there_is_no_new_name():
    renamed = verdict("a.py#f", "def f():\n  return f(7)", "def g() -> int:\n  return g(7)")
    assert (renamed.level, renamed.replacement) == ("low", "a.py#g")
    assert verdict("a.yml#a", "a: 30\nb: 30", "b: 30").level == "high"


def test_a_whole_file_is_doubted_when_it_is_rewritten_or_loses_what_the_memory_names():
    old = "".join(f"def step_{n}():\n  return run_{n}()\n" for n in range(10))
    assert verdict("a.py", old, old + "# c").level == "cosmetic"
    assert verdict("a.py", old, old.replace("step_3", "other") + old * 3).level == "slight"
    assert verdict("a.py", old, old.replace("step_3", "other"), "Call step_3").level == "high"
    assert verdict("a.py", old + "class Timer: ...", old, "Timer measures it").subject == "Timer"
    assert verdict("a.py", old, old.replace("step", "other")).level == "low"


@pytest.mark.parametrize(
    ("path", "new", "level"),
    [
        ("a.py", "def f():\n  a = 1\n  b = g(a, 30)  # c\n  return a\n", "cosmetic"),
        ("a.py", "def f():\n  a = 1\n  b = g(a, 30)\n  return b\n", "low"),
        ("a.py", "def f():\n  a = 1\n  b = g(a, 60)\n  return a\n", "high"),
        ("a.txt", "def f():\n  a = 1\n  b = g(a, 60)\n  return a\n", "high"),
        ("a.txt", "def f():\n  a = 1\n  b = g(a, 30)  # c\n  return a\n", "low"),
    ],
)
def test_spans(path, new, level):
    old = CodeFile(path, b"def f():\n  a = 1\n  b = g(a, 30)\n  return a\n")
    claims = Statements(Memory("id", "a.md", "Waits 30 seconds", datetime.now(UTC)))
    assert (
        compare(claims, span_tie(path, old.lines, (2, 4), old.lines), old, CodeFile(path, new.encode())).level == level
    )


def test_code_nested_deeper_than_python_recurses():
    old = "x = " + "[" * 900 + "1" + "]" * 900
    assert verdict("a.js", old, old.replace("1", "2")).level in ("slight", "low")


@pytest.mark.parametrize(
    ("says", "message"),
    [
        ("At most 80 columns", "says 80; `f` now has 100 for `widest`"),
        ("At least 50 columns", "says 50, which `f` no longer has"),
    ],
)
def test_a_value_is_not_given_to_a_name_that_only_stands_before_it(says, message):
    code = "def f():\n  widest = {}\n  return max(widest - 2, {})"
    assert verdict("a.py#f", code.format(80, 50), code.format(100, 40), says).message == message
    assert verdict("a.py#f", code.format(80, 50), code.format(80, 40), "50 wide").message == "says 50; `f` now has 40"


@pytest.mark.parametrize(("says", "level"), [("We wait a second.", "high"), ("We ask a second time.", "low")])
def test_a_second_is_a_duration_only_where_it_counts_nothing(says, level):
    assert verdict("a.py#f", "def f():\n  wait(1)", "def f():\n  wait(5)", says).level == level
