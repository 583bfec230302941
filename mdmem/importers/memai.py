"""MemAI. It knows no projects, so a record is this project's if its domain starts with the project's name."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mdmem.ids import derived_id
from mdmem.importers.database import Row, open_database
from mdmem.importers.reading import EMPTY, Reading, bullets, paragraphs, section, string_list
from mdmem.importers.reversals import link_reversals
from mdmem.memory import CITATION_PREFIX, CONFIDENCES, Draft, canonical_type
from mdmem.sessions.transcript import modified, read_time

KIND = "memai"

_LABELS = {
    "checkpoint": "INTENT|ESTABLISHED|PURSUING|OPEN QUESTIONS",
    "anti_pattern": "TEMPTATION|WHY WRONG|INSTEAD",
    "reasoning": "HYPOTHESIS|REASONING|RESULT|REVISED BELIEF|NEXT TIME",
}


def default_path(reading: Reading) -> Path:
    return Path(os.environ.get("MEMAI_HOME") or Path.home() / ".memai")


def read(path: Path, reading: Reading) -> Iterator[Draft]:
    file = path / "memai.db" if path.is_dir() else path
    with open_database(file, "MemAI", "memories", "uid") as database:
        rows = [row for row in database.rows("memories") if _is_wanted(row, reading)]
        relations = list(database.rows("relations"))
    uids = {row["uid"] for row in rows}
    reversals = [(row["uid"], row["superseded_by"]) for row in rows if row["superseded_by"]]
    related = defaultdict(list)
    for relation in relations:
        if relation["relation_type"] == "supersedes":
            reversals.append((relation["to_uid"], relation["from_uid"]))
        elif relation["to_uid"] in uids:
            link = f"{relation['relation_type'].replace('_', ' ')} {CITATION_PREFIX}{_id(relation['to_uid'])}"
            related[relation["from_uid"]].append(f"{link}: {relation['note']}" if relation["note"] else link)
    drafts = [_draft(row, related[row["uid"]], reading, modified(file)) for row in rows]
    return link_reversals(drafts, [(_id(old), _id(new)) for old, new in reversals])


def _id(uid: str) -> str:
    return derived_id(f"{KIND} {uid}")


def _is_wanted(row: Row, reading: Reading) -> bool:
    if not reading.takes(row["domain"], *string_list(row["also_domains"], "\n")):
        return False
    if not (row["title"] + row["content"]).strip():
        reading.skipped[EMPTY] += 1
        return False
    return True


def _draft(row: Row, related: list[str], reading: Reading, fallback_time: datetime) -> Draft:
    kind = canonical_type(row["type"]) or "note"
    body = plain = row["content"]
    if kind in _LABELS:
        label = re.compile(rf"\s*^({_LABELS[kind]}):\s*", re.MULTILINE)
        body, plain = label.sub(lambda found: f"\n\n## {found[1].capitalize()}\n\n", body), label.sub("\n", body)
    return Draft(
        id=_id(row["uid"]),
        title=reading.title(row["title"], plain, kind),
        body=paragraphs(body, section("Related", bullets(related))),
        type=kind,
        created=read_time(row["created_at"]) or read_time(row["updated_at"]) or fallback_time,
        # A memory has one domain here, so its other ones stay findable as tags.
        tags=string_list(row["tags"]) + string_list(row["also_domains"], "\n"),
        domain=row["domain"],
        source=KIND,
        session=row["session"],
        confidence=row["confidence"] if row["confidence"] in CONFIDENCES else "unverified",
        status="archived" if row["status"] == "archived" else "",
    )
