"""How well dead mentions are found in a repository's real history, and how quickly.

    python -m benchmarks.mentions REPOSITORY [--back COMMITS] [--notes PATH]...

Plants notes in an old commit of a scratch clone and merges the rest of the history. Which names were removed, and
when, is judged by tree-sitter and `git grep`, neither of which the check uses for that. With `--notes`, it instead
times a check of the repository's own markdown, and lists the alerts for labelling.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.processes import Contender, git, mdmem, race, run
from mdmem import Store
from mdmem.code.code_file import CodeFile
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN, language_of
from mdmem.git.repo import find_repo
from mdmem.git.trees import own_files, read_small_blobs

SENTENCES = ("Before a release, look at `{}` again.", "- `{}` needs care.", "The logic is in `{}`, so start there.")
PROSE = (".md", ".rst", ".txt", ".adoc")
MOST_BYTES = 300_000


def is_source(path):
    return language_of(path, "") not in (None, MARKDOWN, *DATA_FORMATS) and not path.startswith(("vendor/", "docs/"))


def sources(repo, commit, paths=None):
    files = {path: blob for path, blob in own_files(repo, commit).items() if is_source(path)}
    files = {path: blob for path, blob in files.items() if paths is None or path in paths}
    contents = read_small_blobs(repo, list(files.values()), MOST_BYTES)
    return [CodeFile(path, contents[blob]) for path, blob in files.items() if blob in contents]


def defined(repo, commit):
    names = {symbol.names[-1] for source in sources(repo, commit) for symbol in source.outline.symbols}
    return {name for name in names if name.isidentifier() and len(name) > 3}


def uses(repo, commit, name):
    """Where the name stands: in `code`, or `elsewhere`, which is a string or a file that has no grammar."""
    listed = repo.run("grep", "-l", "-w", "-I", "-F", "-e", name, commit, ok=(0, 1)).decode().splitlines()
    paths = {path.partition(":")[2] for path in listed if not path.endswith(PROSE)}
    parsed = sources(repo, commit, paths) if paths else []
    found = {"elsewhere"} if len(parsed) < len(paths) else set()
    for source in parsed:
        root = source.tree.root
        for match in re.finditer(rb"\b%s\b" % name.encode(), root.text):
            start = root.start_byte + match.start()
            kind = root.descendant_for_byte_range(start, start + 1).type
            if "comment" not in kind:
                found.add("code" if "identifier" in kind or kind in ("constant", "name", "word") else "elsewhere")
    return found


def is_right(repo, name, commit, *, is_path):
    if not commit:
        return False
    if is_path:
        return name in own_files(repo, f"{commit}~1") and name not in own_files(repo, commit)
    return bool(uses(repo, f"{commit}~1", name)) and "code" not in uses(repo, commit, name)


def planted(root, back, most):
    repo, rng = find_repo(root), random.Random(0)
    head = repo.head()
    base = repo.run("rev-list", "--first-parent", f"--max-count={back + 1}", head).decode().split()[-1]
    then, now = defined(repo, base), defined(repo, head)
    old_files, files = set(own_files(repo, base)), set(own_files(repo, head))

    def sample(names):
        return rng.sample(sorted(names), min(most, len(names)))

    kinds = {
        "removed names": [name for name in sample(then - now) if not uses(repo, head, name)],
        "removed paths": sample({path for path in old_files - files if "/" in path and is_source(path)}),
        "live names": sample(then & now),
        "live paths": sample(old_files & files),
        "names that never existed": [f"{name}_qz" for name in sample(then)],
    }
    git(root, "checkout", "-q", "--force", "--detach", base)
    (root / "planted").mkdir()
    for kind, names in kinds.items():
        for number, name in enumerate(names):
            (root / "planted" / f"{kind} {number}.md").write_text(rng.choice(SENTENCES).format(name) + "\n")
    git(root, "add", "--force", "planted")
    git(root, "commit", "-qm", "Plant notes")
    git(root, "merge", "-q", "--no-edit", head)
    findings = {finding.path: finding for finding in Store.open(root).check("planted").findings}
    for kind, names in kinds.items():
        counts = Counter()
        for number, name in enumerate(names):
            finding = findings.get(f"planted/{kind} {number}.md")
            is_removed = kind.startswith("removed")
            right = bool(finding) and is_removed and is_right(repo, name, finding.alert.commit, is_path="paths" in kind)
            counts.update(alerts=bool(finding), right=right)
            if not right if is_removed else finding:
                print(f"  wrong: {name}: {finding.message if finding else 'no alert'}", file=sys.stderr)
        print(f"{kind}: {len(names)} planted, {counts['alerts']} alerts, {counts['right']} with the right commit")


def real_notes(root, paths):
    for state in ("cold", "warm"):
        started = time.perf_counter()
        output = run(mdmem(root, "check", *paths))
        print(f"{state}: {time.perf_counter() - started:.1f} s")
    print(output, end="")


def search_cost(root, folder, query):
    """A search of the notes, beside the same search with the check of mentions taken out."""
    (root / ".mdmem.toml").write_text(f'[store]\ninclude = ["{folder}"]\n')
    for attempt in range(1, 100):
        started = time.perf_counter()
        warnings = Store.open(root).search(query).warnings
        print(f"search {attempt}: {time.perf_counter() - started:.1f} s")
        if not any("pending" in warning for warning in warnings):
            break
    program = "from mdmem.alerts.engine import AlertEngine as E; {}from mdmem.cli import main; main()"
    patches = {"with": "", "without": "E._has_claims = lambda *_: False; "}
    commands = {
        name: [sys.executable, "-c", program.format(patch), "-C", root, "search", query]
        for name, patch in patches.items()
    }
    times = race({name: Contender(lambda _, command=command: command) for name, command in commands.items()}, 21)
    alerts = sum(len(hit.alerts) for hit in Store.open(root).search(query))
    print(
        f"CPU time with mentions ÷ without: {times['with']['cpu'] / times['without']['cpu']:.2f}, with {alerts} alerts"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--back", type=int, default=500, help="how many commits ago the notes are planted")
    parser.add_argument("--most", type=int, default=100, help="how many mentions of each kind")
    parser.add_argument("--notes", action="append", help="a markdown file or folder of the repository")
    parser.add_argument("--search", help="time this search of the first --notes folder instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "clone"
        git(Path(scratch), "clone", "-q", "--shared", "--no-checkout", arguments.repository.resolve(), root)
        # A mirror may lack its largest files, which git reports as a failure.
        subprocess.run(["git", "-C", root, "checkout", "-q", "--force"], check=False)
        if arguments.notes and arguments.search:
            search_cost(root, arguments.notes[0], arguments.search)
        elif arguments.notes:
            real_notes(root, arguments.notes)
        else:
            planted(root, arguments.back, arguments.most)


if __name__ == "__main__":
    main()
