"""The table of the kinds of claim. Where two kinds read the same words, an alert of the earlier one is shown."""

from mdmem.claims import attributes, flags, globs, links, members, names, parameters, paths, scripts, settings, values
from mdmem.claims.model import Claim
from mdmem.claims.note import Note

KINDS = {
    "link": links.KIND,
    "path": paths.KIND,
    "glob": globs.KIND,
    "script": scripts.KIND,
    "flag": flags.KIND,
    "name": names.KIND,
    "attribute": attributes.KIND,
    "member": members.KIND,
    "parameter": parameters.KIND,
    "setting": settings.KIND,
    "value": values.KIND,
}


def read_claims(note: Note) -> list[Claim]:
    """Return them in the order of the text."""
    claims = dict.fromkeys(claim for kind in KINDS.values() for claim in kind.read(note) if claim)
    return sorted(claims, key=lambda claim: (claim.line, claim.column))
