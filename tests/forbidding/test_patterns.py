"""What a pattern matches."""

import pytest

from mdmem.code.code_file import CodeFile
from mdmem.forbidding import structural, textual
from mdmem.forbidding.grammars import grammar_of


@pytest.mark.parametrize(
    ("name", "pattern", "code"),
    [
        ("a.go", "time.Sleep($$$)", 'package a\nfunc f() { time.Sleep(d) }\n// time.Sleep(d)\nvar s = "time.Sleep(d)"'),
        ("a.go", "fmt.Println($A)", "package a\nfunc f() { fmt.Println(1); fmt.Println(1, 2) }"),
        ("a.go", "interface{}", "package a\nvar x interface{}\nvar y any"),
        ("a.go", '"io/ioutil"', 'package a\nimport "io/ioutil"'),
        ("a.c", "strcpy($$$)", "/* strcpy(a, b) */\nvoid f() { strcpy(a, b); my_strcpy(a, b); }"),
        ("a.c", "malloc($N)", "void f() {\n  char *p = (char *)malloc(n); }"),
        ("a.h", "#include <stdio.h>", "#include <stdlib.h>\n#include <stdio.h>"),
        ("a.cpp", "new $T($$$)", "void f() {\n  auto p = new Cart(1); }"),
        ("a.py", "requests.$METHOD($$$)", '"""requests.get(u)"""\nx = "é" + requests.get(\n  u)'),
        ("a.py", "$F($$$, verify=False, $$$)", "get(u, verify=True, a=1)\nget(u, verify=False, a=1)"),
        ("a.py", "verify=False", "get(u)\nget(u, verify=False)"),
        ("a.py", 'open($P, "w")', "open(p, 'r')\nopen(p, 'w')"),
        ("a.py", "except: $$$", "try: f()\nexcept:\n  pass\ntry: f()\nexcept OSError:\n  pass"),
        ("a.py", "from $M import *", "from a import b\nfrom a.b import *"),
        ("a.ts", "$X as any", "let a = b as B\nlet c = d as any"),
        ("a.tsx", "console.log($$$)", "// console.log(1)\nconst a = <b onClick={() => console.log(1)} />"),
        ("a.js", "debugger", 'f("debugger")\ndebugger;'),
        ("a.rs", "$X.unwrap()", "fn f() { a.unwrap_or(1);\n  a.b().unwrap(); }"),
        ("a.rs", "println!($$$)", 'fn f() {\n  println!("{}", 1); }'),
        ("A.java", "System.out.println($$$)", "class A {\n  void f() { System.out.println(1); } }"),
        ("A.cs", "Thread.Sleep($$$)", "class A {\n  void F() { Thread.Sleep(1); } }"),
        ("a.kt", "Thread.sleep($$$)", "fun f() {\n  Thread.sleep(1) }"),
        ("a.rb", "binding.pry", "# binding.pry\nbinding.pry"),
        ("a.php", "var_dump($$$)", "<?php\nvar_dump($a);"),
        ("a.swift", "print($$$)", "// print(1)\nprint(1)"),
        ("a.sh", "sudo $$$", "# sudo ls\nsudo ls"),
        ("a.lua", "print($$$)", "-- print(1)\nprint(1)"),
        ("a.yml", "privileged: true", "a:\n  privileged: true\nb:\n  privileged: false"),
    ],
)
def test_a_structural_pattern_matches_once_on_the_second_line(name, pattern, code):
    grammar = grammar_of(CodeFile(name, b""))
    assert [each.line for each in structural.find(structural.parse(f"{code}\n", grammar), pattern, grammar)] == [1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_the_same_places_however_it_is_saved(repo, encoding):
    repo.write("a.py", '# é\r\nx = "é", eval(y)\r\n'.encode(encoding))
    rule = repo.store.add("No eval", forbid="eval($$$)", forbid_text=r"y\)$").rule
    assert [(each.line, each.alert.column, each.text) for each in rule.matches] == [
        (2, 10, 'x = "é", eval(y)'),
        (2, 15, 'x = "é", eval(y)'),
    ]


def test_exceptions_are_paths_and_comments_and_a_symbol_narrows_the_scope(repo):
    repo.write(
        "a.py", "def f():\n    eval(1)  # mdmem-ignore: trusted\n    eval('mdmem-ignore')\ndef g():\n    eval(3)\n"
    )
    repo.write("dev/b.py", "eval(4)\n")
    repo.write(".gitignore", "built.py\n")
    repo.write("built.py", "eval(5)\n")
    everywhere = repo.store.add("No eval", forbid="eval($$$)", forbid_except="dev").rule
    assert [(each.path, each.line) for each in everywhere.matches] == [("a.py", 3), ("a.py", 5)]
    assert [each.line for each in repo.store.add("Not in g", forbid="eval($$$)", files="a.py#g").rule.matches] == [5]


def test_a_slow_expression_is_given_up_and_reported(repo, monkeypatch):
    monkeypatch.setattr(textual, "_SPARE_SECONDS", 0.05)
    repo.write("a.txt", "a" * 60 + "!\n")
    repo.note("slow", id="slow", forbid='[{text: "(a|aa)+$"}, {text: "!"}]')
    rule = repo.store.rule_matches("slow")
    assert rule.total == 1 and "took too long on a.txt" in rule.not_checked[0].reason


def test_check_counts_old_matches_lists_them_if_asked_and_follows_edits(shop):
    done = shop.run("check", "--strict")
    assert done.stdout == 'Rule nosleep "Never sleep in handlers": 1 match in the 1 file that it covers.\n'
    assert "  app/jobs.py:5: time.sleep(delay)\n" in shop.run("check", "--matches").stdout
    shop.replace("app/jobs.py", "return 1", "time.sleep(2)")
    (rule,) = shop.json("check", "--matches")["rules"]
    assert (rule["total"], [each["line"] for each in rule["matches"]]) == (2, [5, 6])


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("time.sleep(", "not one whole piece of code"),
        ("{text: '(a'}", "not a valid regular expression"),
        ("{txt: a}", "Put quotes around"),
        ("f(a: 1)", "Put quotes around"),
        ("{pattern: f(), except: {a: b}}", "Put quotes around"),
        ("$A", "would match every"),
    ],
)
def test_an_unusable_pattern_in_a_file_is_a_finding_and_the_others_still_apply(shop, entry, reason):
    shop.replace("memories/sleep.md", "  - time.sleep($$$)", f"  - time.sleep($$$)\n  - {entry}")
    report = shop.json("check", "--strict", status=1)
    (finding,) = report["findings"]
    assert finding["rule"] == "invalid-pattern" and reason in finding["message"] and report["rules"][0]["total"] == 1
    assert [each.rule for each in shop.store.review().findings] == ["invalid-pattern"]
    assert shop.store.edit("nosleep", add_tags="jobs").changed
