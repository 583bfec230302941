"""Whether the severity of a tie's alert tells the changes that matter from those that do not.

    python -m benchmarks.severity REPOSITORY... [--commits N] [--show KIND]

Takes each commit's changes to documented definitions. The documentation before the change is the memory, and it
became wrong if the commit took a word out of it. It is cut from the code, which would otherwise give the answer away.
Whether a change is cosmetic is judged by Python's `ast` for Python, and by Pygments' tokens for other languages.
"""

import argparse
import ast
import re
import warnings
from collections import Counter
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String

from mdmem.alerts.comparison import compare
from mdmem.claims.statements import Statements
from mdmem.code.code_file import CodeFile
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN, language_of
from mdmem.git.repo import find_repo, split_paths
from mdmem.git.trees import read_blobs
from mdmem.model.memory import Memory, Tie

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMMENT_LINE = re.compile(r"\s*(//+!?|/\*+|\*+/?(?=\s|$)|#(?=\s|$))")


class Documented(NamedTuple):
    documentation: str
    text: str
    node: ast.AST | None = None


class WithoutAnnotations(ast.NodeTransformer):
    def generic_visit(self, node):
        for field in ("annotation", "returns"):
            if getattr(node, field, None):
                setattr(node, field, None)
        if isinstance(node, ast.Constant):
            node.kind = None
        return super().generic_visit(node)

    def visit_AnnAssign(self, node):
        return self.visit(ast.Assign([node.target], node.value)) if node.value else None

    def visit_Expr(self, node):
        is_text = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_text else self.generic_visit(node)


def python_functions(source):
    """The file without its functions' docstrings, and each function by name."""
    try:
        with warnings.catch_warnings(action="ignore"):
            pending = [(ast.parse(source.content), ())]
    except (SyntaxError, ValueError):
        return source, {}
    lines, nodes = list(source.lines), {}
    while pending:
        node, scope = pending.pop()
        scope = (*scope, node.name) if isinstance(node, (*FUNCTIONS, ast.ClassDef)) else scope
        pending += [(child, scope) for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
        if isinstance(node, FUNCTIONS):
            nodes.setdefault(".".join(scope), []).append(node)
            if ast.get_docstring(node) and (doc := node.body[0]).lineno > node.lineno:
                blank = [""] * (doc.end_lineno - doc.lineno)
                lines[doc.lineno - 1 : doc.end_lineno] = [" " * doc.col_offset + '""', *blank]
    found = {}
    for name, (node, *others) in nodes.items():
        if not others:
            first = min(part.lineno for part in (node, *node.decorator_list))
            text = "\n".join(filter(str.strip, lines[first - 1 : node.end_lineno]))
            found[name] = Documented(ast.get_docstring(node) or "", text, node)
    return CodeFile(source.path, "\n".join(lines).encode()), found


def commented_definitions(source):
    """The innermost symbols, with the comments above them."""
    found = {}
    for symbol in source.outline.symbols:
        if len(symbol.blocks) == 1 and symbol.names not in source.outline.scopes:
            top = first = symbol.blocks[0][0]
            while top and COMMENT_LINE.match(source.lines[top - 1]):
                top -= 1
            comment = "\n".join(COMMENT_LINE.sub("", line, 1) for line in source.lines[top:first])
            found[source.outline.name_of(symbol)] = Documented(comment, source.texts_of(symbol)[0])
    return source, found


def behaviour(path, definition):
    if definition.node:
        return ast.dump(WithoutAnnotations().visit(ast.parse(ast.unparse(definition.node))))
    tokens = get_lexer_for_filename(path, startinline=True).get_tokens(definition.text)
    code = [(kind, text) for kind, text in tokens if kind not in Comment or kind in Comment.Preproc]
    return re.sub(r",(?=[)\]}])", "", "".join(text if kind in String else text.strip() for kind, text in code))


def changes(repo, commits):
    """The old and the new version of each file of code that a commit edited."""

    @lru_cache(500)
    def version(path, blob):
        source = CodeFile(path, next(read_blobs(repo, [blob])))
        return (python_functions if source.language == "python" else commented_definitions)(source)

    options = ("--format=", "--raw", "--no-abbrev", "--no-renames", "--no-merges", "--diff-filter=M", "-z")
    fields = split_paths(repo.run("log", *options, f"--max-count={commits}"))
    for details, path in zip(fields[::2], fields[1::2], strict=True):
        if language_of(path, "") not in (None, MARKDOWN, *DATA_FORMATS):
            yield [version(path, blob) for blob in details.split()[2:4]]


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def measure(root, commits, show):
    counts = Counter()
    for (old_file, before), (new_file, after) in changes(find_repo(root.resolve()), commits):
        for name, old in before.items():
            new = after.get(name)
            if not (new and old.documentation.strip()) or old.text == new.text:
                continue
            memory = Memory("id", "memory.md", "", datetime.now(UTC), body=old.documentation)
            verdict = compare(Statements(memory), Tie(old_file.path, name), old_file, new_file)
            cosmetic = behaviour(old_file.path, old) == behaviour(old_file.path, new)
            wrong, high = bool(words(old.documentation) - words(new.documentation)), verdict.level == "high"
            kinds = {
                "changes": True,
                "cosmetic": cosmetic,
                "false-alarm": cosmetic and verdict.level != "cosmetic",
                "behaviour": not cosmetic,
                "silent": not cosmetic and verdict.level == "cosmetic",
                "wrong": wrong,
                "high": high,
                "high-and-wrong": high and wrong,
                "high-only": high and not wrong,
                "wrong-only": wrong and not high,
            }
            counts.update(kind for kind, holds in kinds.items() if holds)
            if kinds.get(show):
                messages = "; ".join(alert.message for alert in verdict.alerts)
                print(f"=== {old_file.path}#{name}: {messages}\n{old.documentation}\n{old.text}\n{new.text}")
    return counts


def share(part, whole):
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "none"


def row(name, counts):
    lift = counts["high-and-wrong"] * counts["changes"] / (counts["high"] * counts["wrong"] or 1)
    pairs = ("false-alarm cosmetic", "silent behaviour", "wrong changes", "high-and-wrong high", "high-and-wrong wrong")
    cells = [share(*map(counts.__getitem__, pair.split())) for pair in pairs]
    return f"| {name} | {' | '.join(cells[:4])} | {lift:.1f} | {cells[4]} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=-1, help="only so many of the latest")
    parser.add_argument("--show", choices=("false-alarm", "silent", "high-only", "wrong-only"), help="print these")
    arguments = parser.parse_args()
    results = {root.name: measure(root, arguments.commits, arguments.show) for root in arguments.repositories}
    print(
        "| | cosmetic, with an alert | behaviour, with none | wrong, of all changes | wrong, of high alerts"
        " | times as often | high, of wrong |\n" + "|---" * 7 + "|"
    )
    for name, counts in results.items():
        print(row(name, counts))
    if len(results) > 1:
        print(row("all", sum(results.values(), Counter())))


if __name__ == "__main__":
    main()
