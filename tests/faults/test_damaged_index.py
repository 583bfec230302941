import marshal

import pytest

from mdmem.files.bundles import write_bundle
from mdmem.files.sealed import write_sealed

QUERY = "cache 7 eviction"


def zero_the_middle(path):
    content = path.read_bytes()
    third = len(content) // 3
    path.write_bytes(content[:third] + bytes(third) + content[2 * third :])


DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "emptied": lambda path: path.write_bytes(b""),
    "zeroed": zero_the_middle,
    "deleted": lambda path: path.unlink(),
}


@pytest.fixture
def index(repo):
    repo.write("a.py", "def f():\n    pass\n")
    for number in range(12):
        repo.note(f"n{number}", f"cache eviction {number}", title=f"Note {number}", created="2020-01-01")
    repo.store.add("Cache eviction 7", files=["a.py#f"])
    repo.commit()
    return repo.root / ".git/mdmem-index"


def files_of(folder):
    return sorted(
        (path for path in folder.rglob("*") if path.is_file() and path.stem != "lock"), key=lambda path: path.name
    )


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_file_is_noticed_and_never_changes_an_answer(repo, index, damage):
    right = repo.store.search(QUERY).hits
    names = [path.name for path in files_of(index)]
    assert len(names) >= 6
    for name in names:
        path = next(index.rglob(name))
        DAMAGE[damage](path)
        found = repo.store.search(QUERY)
        assert found.hits == right, name
        assert ("rebuilt" in "".join(found.warnings)) == ("worktree" in path.parts), name
        assert repo.store.search(QUERY).warnings == ()


@pytest.mark.parametrize(
    "write",
    [
        lambda catalog: write_bundle(catalog, [marshal.dumps(("0.1/0", "another layout")), b"", b""]),
        lambda catalog: write_sealed(catalog, ("1.1.0/40/1", "the catalog was one value")),
    ],
    ids=["this form", "the form of 1.0 and 1.1"],
)
def test_an_index_from_another_version_is_rebuilt_without_a_warning(repo, index, write):
    right = repo.store.search(QUERY).hits
    write(index / "worktree/catalog")
    report = repo.store.index()
    assert (report.rebuilt, list(report.warnings)) == (True, [])
    assert repo.store.search(QUERY).hits == right
