"""The table of the kinds of claim. Where two kinds read the same words, an alert of the earlier one is shown."""

from mdmem.claims import (
    anchors,
    arguments,
    attributes,
    counts,
    examples,
    excerpts,
    flags,
    globs,
    links,
    lists,
    members,
    names,
    parameters,
    paths,
    quotations,
    scripts,
    settings,
    stems,
    trees,
    types,
    values,
    versions,
    words,
)
from mdmem.claims.model import Claim
from mdmem.claims.note import Note

MENTIONS = {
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
    "stem": stems.KIND,
    "argument": arguments.KIND,
    "example": examples.KIND,
}
"""These say that the repository has a thing, and `dead-mention` checks them all."""

KINDS = MENTIONS | {
    "value": values.KIND,
    "anchor": anchors.KIND,
    "entry": trees.KIND,
    "item": lists.KIND,
    "version": versions.KIND,
    "count": counts.KIND,
    "excerpt": excerpts.KIND,
    "quotation": quotations.KIND,
    "type": types.KIND,
    "word": words.KIND,
}


def read_claims(note: Note) -> list[Claim]:
    """Return them in the order of the text."""
    claims = dict.fromkeys(claim for kind in KINDS.values() for claim in kind.read(note) if claim)
    return sorted(claims, key=lambda claim: (claim.line, claim.column))
