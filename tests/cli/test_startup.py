"""What the command loads. Most of a search is imports."""

import subprocess
import sys

from tests.settling import settle


def after_a_search(repo, check):
    repo.store.add("Cache rule")
    repo.commit()
    settle(repo)
    repo.run("search", "cache")
    script = f"import sys, mdmem.cli; sys.argv[1:] = ['search', 'cache']\ntry: mdmem.cli.main()\nfinally: {check}"
    return subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True).splitlines()[-1]


def test_a_search_loads_no_network_code(repo):
    loaded = after_a_search(repo, "print(*sys.modules)").split()
    assert "whoosh.compat" in loaded and {"urllib.request", "http", "email", "ssl"}.isdisjoint(loaded)


def test_a_search_loads_neither_whooshs_codec_nor_what_libraries_import_for_one_name(repo):
    assert {"whoosh.codec", "html", "platform"}.isdisjoint(after_a_search(repo, "print(*sys.modules)").split())


def test_the_real_html_and_platform_work_afterwards(repo):
    check = "import html, platform; print(html.escape('<'), platform.python_implementation())"
    assert after_a_search(repo, check) == "&lt; CPython"


def test_the_real_urllib_request_works_afterwards(repo):
    check = "import urllib.request; print(urllib.request.urlopen('data:,works').read(), urllib.request.urlretrieve)"
    assert after_a_search(repo, check).startswith("b'works' <function urlretrieve")


def test_the_library_leaves_urllib_request_alone(repo):
    repo.store.add("Cache rule")
    script = "import mdmem; mdmem.Store.open().search('cache'); import whoosh.compat as c; print(c.urlretrieve)"
    assert "function urlretrieve" in subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True)
