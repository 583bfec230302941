from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mdmem.store.base import StoreBase

if TYPE_CHECKING:
    from mdmem.model.drafts import Changes, Draft, Written
    from mdmem.writing.initialising import Initialised


class Writing(StoreBase):
    def init(self, *, project: str = "", include: Sequence[str] = ()) -> "Initialised":
        """Create the settings file, the store's folder and its README, where they are missing."""
        from mdmem.writing.initialising import init

        return init(self._workspace(), project, include)

    def add(self, title: "str | Draft", body: str | None = None, **values: Any) -> "Written":
        """Write a new memory. `values` are the fields of `Draft`."""
        from mdmem.model.drafts import Draft, filled
        from mdmem.writing.adding import add

        draft = title if isinstance(title, Draft) else Draft(title)
        return add(self._workspace(), filled(draft, {"body": body, **values}))

    def edit(self, reference: str, changes: "Changes | None" = None, **values: Any) -> "Written":
        """Change only the lines that must change. `values` are the fields of `Changes`."""
        from mdmem.model.drafts import Changes, filled
        from mdmem.writing.editing import edit

        return edit(self._workspace(), reference, filled(changes or Changes(), values))

    def archive(self, reference: str) -> "Written":
        """Hide a memory from searches, and keep its file."""
        from mdmem.writing.editing import set_archived

        return set_archived(self._workspace(), reference, True)

    def restore(self, reference: str) -> "Written":
        """Undo `archive`."""
        from mdmem.writing.editing import set_archived

        return set_archived(self._workspace(), reference, False)

    def remove(self, reference: str) -> "Written":
        """Delete a memory's file."""
        from mdmem.writing.editing import remove

        return remove(self._workspace(), reference)

    def promote(self, reference: str) -> "Written":
        """Move a private memory into the repository."""
        from mdmem.writing.promoting import promote

        return promote(self._workspace(), reference)

    def read_source(self, reference: str) -> str:
        """The whole text of a memory's file, for an editor."""
        from mdmem.writing.editing import read_source

        return read_source(self._workspace(), reference)

    def rewrite(self, reference: str, text: str, *, was: str) -> "Written":
        """Save what an editor made of `was`, the result of `read_source`. Refuses if the file has changed since."""
        from mdmem.writing.editing import rewrite

        return rewrite(self._workspace(), reference, text, was)
