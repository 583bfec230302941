"""The plain way to build mdmem from its libraries: the baseline for the speed ratios."""

from pathlib import Path

import click
import frontmatter
import git  # noqa: F401  (such a script would import it, and pay for that, whatever the command)
from whoosh import fields, index, qparser
from whoosh.analysis import StemmingAnalyzer


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("store", type=Path)
@click.argument("folder", type=Path)
def build(store: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    schema = fields.Schema(
        path=fields.ID(stored=True, unique=True),
        title=fields.TEXT(analyzer=StemmingAnalyzer(), stored=True),
        body=fields.TEXT(analyzer=StemmingAnalyzer(), stored=True),
    )
    with index.create_in(folder, schema).writer() as writer:
        for path in (store / "memories").glob("*.md"):
            note = frontmatter.load(path)
            writer.add_document(path=path.name, title=str(note.get("title", "")), body=note.content)


@main.command()
@click.argument("folder")
@click.argument("words", nargs=-1)
def search(folder: str, words: tuple[str, ...]) -> None:
    notes = index.open_dir(folder)
    parser = qparser.MultifieldParser(["title", "body"], notes.schema, group=qparser.OrGroup)
    with notes.searcher() as searcher:
        for hit in searcher.search(parser.parse(" ".join(words)), limit=10):
            click.echo(f"{hit['title']}  {hit['path']}\n{hit.highlights('body')}")


if __name__ == "__main__":
    main()
