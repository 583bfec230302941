"""The entries of an EchoVault markdown file, as the rows that its database would hold."""

import re
from collections import defaultdict
from pathlib import Path

from mdmem.importers.database import Row
from mdmem.importers.reading import paragraphs, read_text
from mdmem.text.turns import clean_text

_CATEGORIES = {
    "decisions": "decision",
    "patterns": "pattern",
    "bugs fixed": "bug",
    "context": "context",
    "learnings": "learning",
    "playbooks": "playbook",
    "known fixes": "known_fix",
    "constraints": "constraint",
    "project state": "project_state",
    "active work": "active_work",
}
_COLUMNS = {
    "what": "what",
    "why": "why",
    "impact": "impact",
    "source": "source",
    "category": "category",
    "archived": "archived_at",
    "archive reason": "archive_reason",
    "superseded by": "superseded_by",
}
# Its values are written unquoted, so the frontmatter need not be YAML.
_FRONTMATTER = re.compile(r"\s*---+[ \t]*\n(.*?)\n---+[ \t]*$", re.DOTALL | re.MULTILINE)
_LABEL = re.compile(r"\*\*([A-Za-z\s]+)(?::\*\*|\*\*:)\s*(.*)")
_ID = re.compile(r"<!--\s*memory-id:\s*(\S+)\s*-->")
# Details are free markdown: a heading starts an entry only if an id or a `What` follows it.
_ENTRY = re.compile(
    r"^###[^\S\n]+(.*)\n(?=\s*(?:<!--\s*memory-id:|\*\*What\s*(?::\*\*|\*\*:)))", re.MULTILINE | re.IGNORECASE
)
_CLOSING_HEADINGS = re.compile(r"(?:^##[^\S\n]+(.*)\n\s*)+\Z", re.MULTILINE)


def read_vault_file(path: Path) -> list[Row]:
    text = clean_text(read_text(path)) + "\n"
    header = _FRONTMATTER.match(text)
    fields = {
        key.lower(): value.strip().strip("'\"")
        for key, value in re.findall(r"(?m)^(\w+):(.*)", header[1] if header else "")
    }
    before, *entries = _ENTRY.split(text)
    rows: list[Row] = []
    heading, is_in_details = _split_off_heading(before)[1], False
    for title, entry in zip(entries[::2], entries[1::2], strict=True):
        entry, next_heading = _split_off_heading(entry)
        row = _read_entry(entry)
        if rows and (not row["what"] or (is_in_details and not row["id"])):
            # EchoVault itself, when it rewrites a file, makes an empty entry of a heading within the details.
            text = entry.replace("</details>", "") if row["what"] else paragraphs(row["why"], row["details"])
            rows[-1]["details"] = paragraphs(rows[-1]["details"], f"### {title.strip()}", text)
            is_in_details, heading = is_in_details and "</details>" not in entry, next_heading or heading
            continue
        is_in_details = entry.count("<details>") > entry.count("</details>")
        row["title"] = title.strip()
        row["project"] = fields.get("project") or path.absolute().parent.name
        row["created_at"] = fields.get("created") or path.name[:10]
        row["category"] = row["category"] or _CATEGORIES.get(heading, "")
        row["status"] = "archived" if heading == "archived" or row["archived_at"] else ""
        # The file's tags are those of all its entries together.
        row["tags"] = re.sub(r"[][\"']", "", fields.get("tags", ""))
        rows.append(row)
        heading = next_heading or heading
    return rows


def _split_off_heading(text: str) -> tuple[str, str]:
    found = _CLOSING_HEADINGS.search(text)
    return (text[: found.start()], _words(found[1])) if found else (text, "")


def _words(text: str) -> str:
    return " ".join(text.lower().split())


def _read_entry(text: str) -> Row:
    fields, _, rest = text.partition("\n<details>")
    details, closed, after = rest.rpartition("</details>")
    row: Row = defaultdict(str, details=details if closed else rest)
    column = "what"
    for line in f"{fields}\n{after if closed else ''}".split("\n"):
        if found := _ID.match(line.strip()):
            row["id"] = found[1]
        elif (label := _LABEL.match(line.strip())) and _words(label[1]) in _COLUMNS:
            column = _COLUMNS[_words(label[1])]
            row[column] += label[2] + "\n"
            column = column if column in ("what", "why", "impact", "archive_reason") else "details"
        else:
            row[column] += line + "\n"
    return defaultdict(str, {column: value.strip() for column, value in row.items()})
