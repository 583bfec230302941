"""`Store`, the public API. Each part imports its capability when it is called, so a search pays for no other."""

from mdmem.store.finding import Finding
from mdmem.store.recalling import Recalling
from mdmem.store.reviewing import Reviewing
from mdmem.store.sessions import Sessions
from mdmem.store.upkeep import Upkeep
from mdmem.store.writing import Writing


class Store(Finding, Writing, Reviewing, Recalling, Sessions, Upkeep):
    """The memories of one repository.

    It holds no file open and no state between calls: every call sees the checkout as it is then, and threads may
    share it. A `reference` is an id, a unique start of one, a path, or a `mdmem://` citation.
    """
