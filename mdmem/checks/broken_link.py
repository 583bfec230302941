"""Links that lead nowhere: those from one memory to another, and those to the repository's files."""

from collections.abc import Iterator

from mdmem.checks.claims import finder_of
from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.files.sweep import is_memory_path
from mdmem.model.memory import CITATION_PREFIX
from mdmem.reader.link_table import CITATION
from mdmem.reader.links import linked_paths
from mdmem.reader.reader import Reader
from mdmem.reader.unfetched import may_be_unfetched
from mdmem.text.markdown import Link, Markdown


def find(scan: Scan) -> Iterator[Finding]:
    to_files = list(finder_of("broken-link")(scan))
    yield from to_files
    told = {(each.path, each.line, each.subject) for each in to_files}
    for doc in scan.current:
        memory = scan.reader.snapshot.document(doc).memory
        # `alerts/` checks the other links of an included file, so a long page need not be parsed here.
        if CITATION_PREFIX not in memory.body and ("[" not in memory.body or scan.reader.is_included(doc)):
            continue
        columns: dict[tuple[int, str], int] = {}
        for line, column, link in _broken(scan.reader, doc, Markdown(memory.body)):
            columns.setdefault((line, link), column)
        for (line, link), column in columns.items():
            message = f"broken link: {link} leads to no shared memory. Correct it or remove it."
            if (memory.path, memory.body_line + line, link) not in told:
                yield Finding(memory.path, memory.body_line + line, "warning", message, link, column + 1)


def _broken(reader: Reader, doc: int, markdown: Markdown) -> Iterator[tuple[int, int, str]]:
    """Yield the line, the column and the text of each broken link."""
    for prose in markdown.prose:
        for found in CITATION.finditer(prose.text):
            if not _is_citable(reader, found[1]):
                yield *prose.position(found.start()), found[0]
    source = reader.rows[doc].path
    for link in markdown.links:
        # A reference is reported where it is defined.
        if (
            link.kind != "reference"
            and _is_meant_for_a_memory(reader, doc, link)
            and not reader.links.resolve(source, link)
            and not _leads_outside(reader, source, link)
        ):
            yield link.line, link.column, f"[[{link.target}]]" if link.kind == "wiki" else link.target


def _is_citable(reader: Reader, start: str) -> bool:
    return bool(reader.links.cited(start) or reader.with_stores().links.cited(start) or may_be_unfetched(reader, start))


def _leads_outside(reader: Reader, source: str, link: Link) -> bool:
    """A citation or a wiki link may name a memory of a linked store."""
    if cited := CITATION.match(link.target):
        return _is_citable(reader, cited[1])
    is_found = reader.with_stores().links.resolve(source, link) or may_be_unfetched(reader, link.target)
    return link.kind == "wiki" and bool(is_found)


def _is_meant_for_a_memory(reader: Reader, doc: int, link: Link) -> bool:
    if CITATION.match(link.target):
        return True
    # An included file's other links follow the rules of whatever tool it was written for.
    if reader.is_included(doc) or link.kind in ("embed", "autolink"):
        return False
    if link.kind == "wiki":
        # `[[1, 2]]` is a list of lists.
        return "," not in link.target
    paths = linked_paths(reader.rows[doc].path, link.target)
    return bool(paths) and is_memory_path(reader.workspace, paths[0]) and not any(map(reader.checkout.is_file, paths))
