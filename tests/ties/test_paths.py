import subprocess
import sys

import pytest

from mdmem.code.paths import covers, inside_path, is_test
from mdmem.model.globs import Globs


@pytest.mark.parametrize(
    ("pattern", "covered", "not_covered"),
    [
        ("src/auth.py", "src/auth.py", "src/auth.pyi"),
        ("src/api", "src/api/v1/users.py", "src/api_old/users.py"),
        ("./src/api/", "src/api/users.py", "lib/src/api/users.py"),
        ("src/api/**", "src/api/v1/users.py", "src/auth.py"),
        ("src/*.py", "src/auth.py", "src/api/users.py"),
        ("src/**/*.py", "src/auth.py", "src/auth.js"),
        ("**/test_*.py", "tests/a/test_b.py", "tests/a/b_test.py"),
        ("*.sql", "db/migrations/001.sql", "db/sql"),
        ("packages/*/src", "packages/ui/src/a/b.ts", "packages/ui/lib/b.ts"),
        ("web/**/*.{ts,tsx}", "web/a/b.tsx", "web/a/b.js"),
        ("logs/app[12].txt", "logs/app1.txt", "logs/app3.txt"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("app/[id]/**", "app/[id]/edit/page.tsx", "app/d/page.tsx"),
        ("{{name}}/*.py", "{{name}}/setup.py", "name/setup.py"),
        ("./*.sql", "schema.sql", "db/schema.sql"),
        ("*.yml", ".github/workflows/.ci.yml", "CI.YML"),
        ("app/v[id]/*.ts", "app/v[id]/a.ts", "app/vx/a.ts"),
        ("app/(shop)/!new/*.ts", "app/(shop)/!new/a.ts", "app/shop/new/a.ts"),
        ("src/{api,web/{a,b}}", "src/web/b/x.py", "src/web/c/x.py"),
        ("**/*.md", "../main/.git/mdmem-private/a.md", "../main/a.txt"),
    ],
)
def test_covers(pattern, covered, not_covered):
    assert covers(pattern, covered)
    assert not covers(pattern, not_covered)


@pytest.mark.parametrize(
    "pattern",
    ["**/" * 500 + "*b*", "*a" * 500 + "*b*", "**/a*/" * 300 + "*b*", "{a,b}" * 500, "{," * 2000, "x[", "x[z-a]", ""],
)
def test_awkward_patterns_are_answered(pattern):
    assert not covers(pattern, "/".join(["a" * 60] * 40))


@pytest.mark.parametrize("path", ["../a", "a/../../b", "/etc/hosts", "C:/a", "..\\a", ".git/config", "a/.GIT/x", "a\0"])
def test_paths_that_leave_the_code_are_refused(path):
    assert inside_path(path) is None


def test_a_walk_enters_only_folders_in_which_a_glob_may_match():
    globs = Globs(["services/*/docs/*.md", "notes/**/adr"])
    folders = "services services/pay services/pay/docs services/pay/src notes/a/b web".split()
    assert [folder for folder in folders if not globs.may_match_in(folder)] == ["services/pay/src", "web"]


def test_the_library_is_imported_only_where_a_wildcard_decides():
    script = """
import sys
from mdmem.code.paths import covers
answers = [covers(glob, "src/api/users.py") for glob in ("src", "src/api/**", "*.sql", "web/*.py")]
print(answers, "wcmatch" in sys.modules, covers("*.py", "src/a.py"), "wcmatch" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True).stdout
    assert printed.strip() == "[True, True, False, False] False True True"


def test_tests_are_known_by_each_language_s_convention():
    tests = "tests/a.py a_test.go src/a.spec.ts test_a.py src/jvmTest/A.kt Shop.Tests/A.cs src/CartTests.swift"
    assert all(map(is_test, tests.split()))
    assert not any(map(is_test, ["src/latest.py", "contest/a.c", "src/Attest.java", "lib/inspect.rb"]))
