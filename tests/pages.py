"""Long pages to test with."""

FILLER = "This paragraph only takes up room on the page, so that nobody would call it short. " * 6


def page(title, sections, filler=FILLER):
    """`sections` has each heading, with its marks, and its text."""
    parts = (f"{heading}\n\n{text}\n\n{filler}\n" for heading, text in sections.items())
    return "\n".join([f"# {title}\n\nHow the shop is run.\n", *parts])


OPERATIONS = page(
    "Operations",
    {
        "## Deploying": "Ship from the release branch on Tuesdays.",
        "### Rolling back": "Restore the previous image, and then warm the cache.",
        "## Retries": "A failed payment is retried three times, a minute apart.",
        "## Backups": "Snapshots of the ledger go to cold storage every night.",
        "## Certificates": "They are renewed thirty days before they lapse.",
    },
)


def adopt(repo, files, settings=""):
    """Writes the files, and includes the folders and files at the top of their paths."""
    for path, text in files.items():
        repo.write(path, text)
    included = ", ".join(f'"{top}"' for top in sorted({path.partition("/")[0] for path in files}))
    repo.write(".mdmem.toml", f"[store]\ninclude = [{included}]\n{settings}")


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1
