"""How well ties tell changed functions from unchanged ones, judged by Python's own parser.

    python benchmarks/ties.py FOLDER [--releases PACKAGE OLD NEW]...

Ties every function of one release of each package, swaps in a later release, and compares each tie's state with
what `ast` says. The releases are downloaded into FOLDER with pip, unless they are there already.
"""

import argparse
import ast
import shutil
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from mdmem.cache import Cache
from mdmem.code.checkout import Checkout
from mdmem.ties.stamping import make_tie
from mdmem.ties.states import tie_states

RELEASES = (("click", "8.0.4", "8.1.7"), ("requests", "2.28.2", "2.32.3"), ("rich", "13.0.0", "13.9.4"))
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
KINDS = {
    "changed": "changed (another syntax tree)",
    "removed": "removed",
    "moved": "moved to another file as it was",
    "unchanged": "same tree, same text",
    "cosmetic": "same tree, other comments or formatting",
}


def unpack(folder, package, version, target):
    pattern = f"{package}-{version}-*.whl"
    if not any(folder.glob(pattern)):
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(folder)]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, f"{package}=={version}"], check=True)
    shutil.rmtree(target, ignore_errors=True)
    with zipfile.ZipFile(next(folder.glob(pattern))) as wheel:
        wheel.extractall(target)


def functions(root):
    """The trees and the texts of the definitions of each function, by path and qualified name."""
    found = defaultdict(lambda: ([], []))

    def visit(node, path, scope, lines):
        for child in ast.iter_child_nodes(node):
            inner = (*scope, child.name) if isinstance(child, (*FUNCTIONS, ast.ClassDef)) else scope
            if isinstance(child, FUNCTIONS):
                first = min(part.lineno for part in (child, *child.decorator_list))
                text = "\n".join(line.rstrip() for line in lines[first - 1 : child.end_lineno] if line.strip())
                trees, texts = found[path, ".".join(inner)]
                trees.append(ast.dump(child))
                texts.append(textwrap.dedent(text))
            visit(child, path, inner, lines)

    for file in sorted(root.rglob("*.py")):
        text = file.read_text(encoding="utf-8")
        visit(ast.parse(text), file.relative_to(root).as_posix(), (), text.split("\n"))
    return dict(found)


def kind_of(key, before, after):
    if key not in after:
        return (
            "moved" if any(name == key[1] and code == before[key] for (_, name), code in after.items()) else "removed"
        )
    if before[key] == after[key]:
        return "unchanged"
    (old_trees, old_texts), (new_trees, new_texts) = before[key], after[key]
    return "cosmetic" if old_trees == new_trees and old_texts != new_texts else "changed"


def measure(folder, package, old, new):
    """How many functions of each kind there are, how many were flagged, and how many sit in a changed file."""
    total, flagged, in_changed_file = Counter(), Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "code")
        unpack(folder, package, old, root)
        before = functions(root)
        contents = {path: (root / path).read_bytes() for path, _ in before}
        checkout = Checkout(root, None, Cache(None))
        ties = [make_tie(checkout, f"{path}#{name}", root) for path, name in before]

        unpack(folder, package, new, root)
        after = functions(root)
        for key, status in zip(before, tie_states(Checkout(root, None, Cache(None)), ties), strict=True):
            kind, file = kind_of(key, before, after), root / key[0]
            total[kind] += 1
            flagged[kind] += status.state != "unchanged"
            in_changed_file[kind] += not file.exists() or file.read_bytes() != contents[key[0]]
    return total, flagged, in_changed_file


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--releases", nargs=3, action="append", metavar=("PACKAGE", "OLD", "NEW"))
    arguments = parser.parse_args()
    releases = arguments.releases or RELEASES
    results = [measure(arguments.folder, *release) for release in releases]
    total, flagged, in_changed_file = (sum(counts, Counter()) for counts in zip(*results, strict=True))

    names = [f"{package} {old} to {new}" for package, old, new in releases]
    print("| functions flagged |", " | ".join(names), "| all | by a whole-file hash |")
    print("|---" * (len(names) + 3) + "|")
    for kind, label in KINDS.items():
        cells = [f"{hits[kind]} of {counts[kind]}" for counts, hits, _ in results]
        print(f"| {label} |", " | ".join(cells), f"| {flagged[kind]} of {total[kind]} | {in_changed_file[kind]} |")

    def share(*kinds):
        return sum(flagged[kind] for kind in kinds) / max(sum(total[kind] for kind in kinds), 1)

    caught, false_alarms = share("changed", "removed"), share("unchanged", "cosmetic")
    print(f"\nchanged or removed, flagged: {caught:.2%} (target: at least 99%)")
    print(f"same tree, flagged: {false_alarms:.2%} (target: at most 1%)")
    return 0 if caught >= 0.99 and false_alarms <= 0.01 else 1


if __name__ == "__main__":
    sys.exit(main())
