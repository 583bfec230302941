"""The site's search: Pagefind's index of the words, and a catalog of what the pages are filtered and ordered by."""

import gzip
import json
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mdmem.index.stop_words import LIGHT_TERMS, STOP_WORDS
from mdmem.model.errors import StorageError
from mdmem.model.results import Hit
from mdmem.model.stores import LOCAL
from mdmem.model.validity import is_current
from mdmem.search.facets import with_parents


def write_search_index(site: Path, hits: Mapping[str, Hit], marks: Mapping[str, tuple[str, ...]]) -> None:
    """`hits` has each memory by its page, the newest first. `marks` has the words to show beside each, by its path."""
    # -P and the folder keep the clone's own `pagefind.py` and `pagefind.yml` out of it.
    command = [sys.executable, "-P", "-m", "pagefind", "--site", ".", "--glob", "memory/*.html", "--quiet"]
    done = subprocess.run(command, cwd=site, capture_output=True, text=True, check=False)
    if done.returncode:
        raise StorageError(f"the site's search could not be built, and nothing was written: {done.stderr.strip()}")
    # The site has a search page of its own.
    for unused in (*site.glob("pagefind/pagefind-*ui.*"), *site.glob("pagefind/pagefind-highlight.js")):
        unused.unlink()
    ids, positions = _result_ids(site), {hit.memory.id: at for at, hit in enumerate(hits.values())}
    pages = [
        {"id": ids.get(page), "url": page, "marks": marks[hit.memory.path], **_described(hit)}
        | {"successors": [positions[new] for new in hit.succeeded_by if new in positions]}
        for page, hit in hits.items()
    ]
    catalog = json.dumps(
        {"stopWords": sorted(STOP_WORDS), "lightStems": sorted(LIGHT_TERMS), "pages": pages}, separators=(",", ":")
    )
    (site / "catalog.json").write_text(catalog, "utf-8")


def _result_ids(site: Path) -> dict[str, str]:
    """Pagefind names a result after the file that holds its text. Knowing that saves a request for each result."""
    fragments = ((file.stem, gzip.decompress(file.read_bytes())) for file in site.glob("pagefind/fragment/*"))
    return {json.loads(content[content.index(b"{") :])["url"].lstrip("/"): name for name, content in fragments}


def _described(hit: Hit) -> dict[str, Any]:
    memory, is_past = hit.memory, not is_current(hit.memory, superseded=hit.superseded)
    folder = "" if memory.store else memory.path.rpartition("/")[0]
    filters = {
        "type": [memory.type],
        "kind": ["record" if hit.record else "guidance"],
        "store": [memory.store or LOCAL],
        "stale": ["1"] if hit.stale and not is_past else [],
        "tag": sorted({each for tag in memory.tags for each in with_parents(tag.casefold())}),
        "path": with_parents(folder) if folder else [],
        "year": [str(memory.created.year)],
    }
    flags = {"past": is_past, "archived": memory.archived, "long": bool(memory.pieces)}
    facts = [memory.type.replace("_", " "), f"{memory.created.day} {memory.created:%b %Y}", ", ".join(memory.tags[:4])]
    described = {"title": re.sub(r"`([^`]+)`", r"\1", memory.title), "facts": facts, "filters": filters}
    return described | {name: True for name, is_set in flags.items() if is_set}
