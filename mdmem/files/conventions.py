"""What a note written without mdmem shows of itself: its title, the line that sums it up, and whether it is a note."""

import re
from urllib.parse import unquote

from mdmem.files.naming import slug, stem
from mdmem.files.places import record_folder
from mdmem.files.records import (
    LONGEST_LINE,
    OPENING_LINES,
    RECORD_LABELS,
    STATUS_LABELS,
    decision_heading,
    is_named_a_record,
    plain_name,
)
from mdmem.files.wikis import PROPERTY, without_links
from mdmem.text.markdown import Block, Markdown
from mdmem.text.sections import SECTION_NAMES

_ANY_PAGE = ("readme", "index", "_index")
_CONTENTS_PAGES = (*_ANY_PAGE, "summary", "toc", "contents", "memory", "_sidebar", "log")
_LOGSEQ_FOLDERS = ("pages", "journals")
_NO_TITLES = (*SECTION_NAMES, *RECORD_LABELS, "context", "decision")
_SLOT = re.compile(r"\{\{.*\}\}|<%.*%>")
_TITLE_SLOT = re.compile(
    r"(?:ADR\W*)?(?:(?:N+|X+|NUMBER|\d+|[\[{<]\w+[\]}>])\W+)?([\[{<][^\[\]]+[\]}>]|title)", re.IGNORECASE
)
_TEMPLATE_NAME = re.compile(r"(?:^|[\W_])(?:templates?|vorlage)(?:$|[\W_])", re.IGNORECASE)
_NO_WORDS = re.compile(r"\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?|!\[\[.*?\]\]|(?<!\S)#[^\s#]+|\{\{.*?\}\}|\[![\w-]+\]")
# What a site generator reads and nobody else: MyST's targets, attributes, a table of contents, Liquid, MDX's imports.
_DIRECTIVE = re.compile(
    r"""\s*(?:\([^()]+\)=\s*$|\{[.#:%]|\[+_?(?i:toc)_?\]+\s*$|--8<--|import\s.*['"];?\s*$|export\s+const\s)"""
)


def title_of(path: str, name: str, markdown: Markdown) -> str:
    """The heading that names the note, or else the file's name. `name` is that without its date."""
    heading = _title_heading(path, name, markdown)
    if heading:
        text = re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", heading.text[:LONGEST_LINE])
        return without_links(text).replace("**", "")
    name = name or stem(path) or path.rpartition("/")[2]
    if name.casefold() in _ANY_PAGE:
        name = "/".join([*path.split("/")[-2:-1], name])
    # Logseq spells a slash so, and escapes what a file system may refuse.
    name = unquote(name.replace("___", "/")) if _is_logseq_page(path) else name
    # Bytes that are not UTF-8 would break whatever prints the title.
    return name.encode("utf-8", "replace").decode()


def _title_heading(path: str, name: str, markdown: Markdown) -> Block | None:
    """Return the heading that is the note's title, if any. In a vault, the file name is more often the title."""
    opening = (heading for heading in markdown.headings if heading.line < OPENING_LINES)
    # People also use a row of dashes to rule off a paragraph.
    opening = (heading for heading in opening if heading.end == heading.line + 1 or heading.level == 1)
    found = [heading for heading in opening if heading.text and "{{" not in heading.text and "\n" not in heading.text]
    # Otherwise `edit --why` would rename a note that has its title from its file name.
    titles = [each for each in found if each.level == 1] or [each for each in found if each.name not in _NO_TITLES]
    if not titles:
        return None
    heading, words = titles[0], _words(name)
    above = (block for block in markdown.blocks if block.line < heading.line and block.kind == "paragraph")
    opens = not any(_is_prose(line) for block in above for line in markdown.lines[block.line : block.end])
    is_alone = sum(each.level <= heading.level for each in markdown.headings) == 1
    if heading.level == 1:
        is_typed = " " in name or (_is_logseq_page(path) and not name.islower())
        if not is_typed and not (name.istitle() and name.isalpha()):
            return heading
        # `# To-do` names a part, even where it is the only one.
        stands_alone = is_alone and (not is_typed or len(heading.text.split()) > 2)
        return heading if opens and (stands_alone or words & _words(heading.text)) else None
    is_nameless = name.casefold() in _ANY_PAGE or (name and not words)
    is_slug = " " not in name and len(words) > 1
    heads_all = is_alone and (is_named_a_record(path) or (is_slug and len(markdown.headings) > 1))
    repeats_name = words and words <= _words(heading.text)
    return heading if opens and (is_nameless or heads_all or repeats_name) else None


def _words(text: str) -> set[str]:
    return {word for word in slug(text).split("-") if not word.isdigit()} if text else set()


def _is_logseq_page(path: str) -> bool:
    return path.rpartition("/")[0].rpartition("/")[2] in _LOGSEQ_FOLDERS


def opening_line(markdown: Markdown, *, is_decision: bool = False) -> int | None:
    """The first line of what was decided, or of prose that is more than labels, tags and images, or else any."""
    decided = decision_heading(markdown) if is_decision else None
    first, is_status = None, False
    for block in markdown.blocks:
        if decided and block.line < decided.line:
            continue
        if block.kind == "heading":
            is_status = plain_name(block) in (*STATUS_LABELS, "date", "tags", "metadata")
        elif block.kind == "paragraph":
            for index, line in enumerate(markdown.lines[block.line : block.end], block.line):
                if _DIRECTIVE.match(line[:LONGEST_LINE]):
                    continue
                if not is_status and _is_prose(line):
                    return index
                if first is None and not line.startswith("<") and not PROPERTY.match(line) and re.search(r"\w", line):
                    first = index
    return opening_line(markdown) if decided else first


def _is_prose(line: str) -> bool:
    label, colon, _ = line[:30].replace("：", ":").partition(":")
    is_label = PROPERTY.match(line) or (colon and label.strip("*_-> ").casefold() in RECORD_LABELS)
    is_markup = line.lstrip().startswith(("<", "|", "#+", ":LOGBOOK:", "CLOCK:", ":END:", "%%", "!!! ", ":::"))
    if is_label or is_markup or _DIRECTIVE.match(line[:LONGEST_LINE]):
        return False
    return bool(re.search(r"\w", _NO_WORDS.sub("", line[:LONGEST_LINE])))


def is_placeholder(text: str) -> bool:
    return text.startswith(("{{", "<%")) or (text.startswith("{") and text.endswith("}"))


def is_template(path: str, markdown: Markdown, title: str, date: str) -> bool:
    """Tell whether the file is a template.

    `title` and `date` are the values of those keys. A page about templates is not one, and nor is a note with one
    placeholder left.
    """
    heading = next((each.text for each in markdown.headings[:1] if each.level == 1), "")
    heading = re.sub(r"<!--.*?-->", "", heading[:LONGEST_LINE]).strip()
    name = stem(path)
    if _TEMPLATE_NAME.search(path):
        words = _words(name) - {"adr", "madr", "decision", "record", "bare", "minimal", "short", "long", "xxxx", "nnnn"}
        if words <= {"template", "vorlage"} and words and is_named_a_record(path):
            return True
        has_slot = _TITLE_SLOT.fullmatch(title or heading) or _SLOT.search(heading) or is_placeholder(date)
        return bool(has_slot or is_placeholder(title) or "/templates/" in f"/{record_folder(path) and path}")
    if _TITLE_SLOT.fullmatch(heading) and re.search(r"(?i)[\[{<].*\btitle\b", heading):
        return True
    return is_placeholder(date) and (is_placeholder(title) or bool(_SLOT.search(heading)) or not _has_text(markdown))


def _has_text(markdown: Markdown) -> bool:
    return any(
        _is_prose(line) for block in markdown.blocks if block.kind != "heading" for line in block.text.split("\n")
    )


def is_index_page(path: str, markdown: Markdown) -> bool:
    """The front page of a folder of records, or a table of contents."""
    if stem(path).casefold() not in _CONTENTS_PAGES:
        return False
    if record_folder(path) == path.rpartition("/")[0]:
        return stem(path).casefold() in _ANY_PAGE or not decision_heading(markdown)
    lines = [line for block in markdown.blocks if block.kind == "paragraph" for line in block.text.split("\n")]
    links = sum(bool(re.match(r"[\W\d]*?\[(?:\[|[^\]]*+\]\((?!\w+:))", line[:LONGEST_LINE])) for line in lines)
    return links > 1 and links >= 0.7 * len(lines)
