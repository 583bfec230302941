"""`check`: everything that should stop a memory from being merged, or make someone look at it."""

from collections.abc import Collection

from mdmem.index.worktree import open_index
from mdmem.review.contents import reading_findings, text_findings
from mdmem.review.duplicates import duplicate_findings
from mdmem.review.findings import CheckReport, Finding, Fix
from mdmem.review.identity import id_findings, name_findings, reversal_findings
from mdmem.review.links import link_findings
from mdmem.review.shared import Shared
from mdmem.review.staleness import fix_moved_paths, stale_findings
from mdmem.text.secrets import redact
from mdmem.workspace import Workspace


def check(workspace: Workspace, *, fix: bool = False, strict: bool = False) -> CheckReport:
    fixed: list[Fix] = []
    warnings = list(workspace.warnings)
    if fix:
        with open_index(workspace) as snapshot:
            fixed, unfixed = fix_moved_paths(Shared(workspace, snapshot))
            warnings += [*snapshot.report.warnings, *unfixed]
    with open_index(workspace) as snapshot:
        shared = Shared(workspace, snapshot)
        found = findings(shared, read=shared.docs, judged=shared.docs, guess=True)
        warnings += shared.absence()
        return CheckReport(len(shared.rows), tuple(found), strict, tuple(fixed), (*warnings, *snapshot.report.warnings))


def findings(shared: Shared, *, read: Collection[str], judged: Collection[str], guess: bool = False) -> list[Finding]:
    """The text of the paths in `read` is scanned; the ties and links of those in `judged` are followed."""
    standing = [doc for doc in shared.standing if shared.rows[doc].path in judged]
    found = [
        *reading_findings(shared),
        *(finding for path, doc in shared.docs.items() if path in read for finding in text_findings(shared, doc)),
        *id_findings(shared),
        *name_findings(shared),
        *reversal_findings(shared),
        *stale_findings(shared, standing, guess=guess),
        *link_findings(shared, standing),
        *duplicate_findings(shared),
    ]
    # A message can quote a memory, and ends up in the log of a build.
    patterns = shared.workspace.config.redact_patterns
    return sorted({finding._replace(message=redact(finding.message, patterns)[0]) for finding in found})
