"""Sections and records in the viewer."""

import re

from tests.pages import FILLER, OPERATIONS, adopt


def test_a_hit_opens_at_its_section_and_a_superseded_one_says_so(repo, serve):
    page = OPERATIONS.replace("## Backups", "## [Backups](x.md) {#safe.keeping}")
    flat = "\n\n".join([*[FILLER] * 9, "The warehouse closes at noon.", FILLER])
    plan = "# Move the ledger\n\nIt goes to cold storage.\n"
    adopt(repo, {"docs/operations.md": page, "docs/flat.md": flat, "docs/2025-01-05-plan.md": plan})
    guide = repo.store.get("docs/operations.md").memory
    new = repo.store.add("Pay once", f"Unlike {guide.uri}#retries.", supersedes=f"{guide.path}#retries").memory
    server = serve(repo)
    for words, tag in (("snapshots", "h2"), ("warehouse", "p")):
        address, anchor = re.search(
            r'hit-title" href="[^"]*(/memory/.*)#(.*?)"', server.get(f"/search?q={words}").html
        ).groups()
        assert f'<{tag} id="{anchor}">' in server.get(address).html
    found = server.get("/search?q=ledger").text
    assert "Operations > Backups" in found and "record" in found
    shown = server.get(f"/memory/{guide.id}").text
    assert "Retries This section is superseded. What holds now is Pay once" in shown and "{#" not in shown
    assert f'{guide.id}#h-retries" rel="noreferrer">Operations &gt; Retries</a>' in server.get(f"/memory/{new.id}").html
