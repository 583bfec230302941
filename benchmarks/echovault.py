"""EchoVault (mraza007/echovault) as a contender, with the same notes and no embeddings."""

import shutil
from collections.abc import Callable
from pathlib import Path

import click
import frontmatter

from benchmarks.processes import Contender, run


def is_installed() -> bool:
    """Its command has a name that other programs have too."""
    return bool(shutil.which("memory")) and "echovault" in run(["memory", "--version"])


def searcher(store: Path, words: Callable[[int], list[str]]) -> Contender:
    home = store / ".git" / "echovault"
    variables = {"MEMORY_HOME": str(home), "HOME": str(home)}
    if not (home / "ready").exists():
        _write_vault(store, home)
        run(["memory", "import"], **variables)
        if "Results" not in run(["memory", "search", " ".join(words(0))], **variables):
            raise click.ClickException("EchoVault finds none of the notes")
        (home / "ready").touch()
    return Contender(lambda round_: ["memory", "search", "--limit", "10", " ".join(words(round_))], variables=variables)


def _write_vault(store: Path, home: Path) -> None:
    (folder := home / "vault" / "notes").mkdir(parents=True, exist_ok=True)
    (home / "config.yaml").write_text("embedding:\n  provider: none\n")
    for file in store.glob("memories/2*.md"):
        note = frontmatter.load(file)
        text = f"---\nproject: notes\n---\n\n### {note['title']}\n**What:** {' '.join(note.content.split())}\n"
        (folder / file.name).write_text(text, encoding="utf-8")
