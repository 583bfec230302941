"""The formats of notes. reStructuredText and AsciiDoc are read by translating them into markdown, line by line."""

RESTRUCTURED_TEXT, ASCIIDOC = (".rst",), (".adoc", ".asciidoc")
READ_ONLY_EXTENSIONS = RESTRUCTURED_TEXT + ASCIIDOC


def as_markdown(path: str, text: str) -> str:
    """The note's titles, code, code spans and links as markdown, each on its own line. Markdown is left as it is.

    Outside titles, a code span keeps its column too. A link whose target only a site generator knows becomes text.
    """
    if path.lower().endswith(RESTRUCTURED_TEXT):
        from mdmem.text.restructured import from_restructured_text

        return from_restructured_text(text)
    if path.lower().endswith(ASCIIDOC):
        from mdmem.text.asciidoc import from_asciidoc

        return from_asciidoc(path, text)
    return text
