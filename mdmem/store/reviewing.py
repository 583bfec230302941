from typing import TYPE_CHECKING

from mdmem.store.base import StoreBase

if TYPE_CHECKING:
    from mdmem.review.code_diffs import CodeDiff
    from mdmem.review.findings import CheckReport
    from mdmem.review.log import Log
    from mdmem.review.report import Review
    from mdmem.review.staleness import Confirmed


class Reviewing(StoreBase):
    def confirm(self, *references: str) -> "Confirmed":
        """Say that these memories still hold: stamp their ties with the code as it is now."""
        from mdmem.review.staleness import confirm

        return confirm(self._workspace(), references)

    def code_diffs(self, reference: str) -> "tuple[CodeDiff, ...]":
        """For each changed or missing symbol and span, how the code differs from when it was last stamped."""
        from mdmem.review.code_diffs import code_diffs

        return code_diffs(self._workspace(), reference)

    def log(self, reference: str) -> "Log":
        """The commits that added and changed a memory, and its chain of reversals."""
        from mdmem.review.log import log

        return log(self._workspace(), reference)

    def check(self, *, fix: bool = False, strict: bool = False) -> "CheckReport":
        """What is wrong with the shared memories. `fix` first rewrites the paths of code that moved."""
        from mdmem.review.check import check

        return check(self._workspace(), fix=fix, strict=strict)

    def review(self, base: str | None = None) -> "Review":
        """What the work tree's change since its merge base with `base`, or the default branch, means for them."""
        from mdmem.review.review import review

        return review(self._workspace(), base)
