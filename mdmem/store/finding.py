from typing import Any

from mdmem.model.query import Query
from mdmem.model.results import Hit, Results
from mdmem.store.base import StoreBase


class Finding(StoreBase):
    def search(self, query: str | Query = "", **options: Any) -> Results:
        """The most relevant memories first. `options` are the fields of `Query`."""
        from mdmem.search.find import search

        workspace, asked = self._workspace(), Query.of(query, options)
        if not asked.file:
            return search(workspace, asked)
        from mdmem.sessions.reasons import with_reasons

        return with_reasons(workspace, asked, search(workspace, asked))

    def deep(self, query: str | Query = "", **options: Any) -> Results:
        """Everything that matches, archived, superseded and sessions too, ranked by points."""
        from mdmem.search.find import deep

        return deep(self._workspace(), Query.of(query, options))

    def list(self, **options: Any) -> Results:
        """The memories that pass the filters, newest first."""
        return self.search("", **options)

    def show(self, *references: str) -> Results:
        """These memories, whatever their state."""
        from mdmem.search.fetch import fetch

        return fetch(self._workspace(), references)

    def get(self, reference: str) -> Hit:
        """One memory, with its review state and the state of its ties."""
        return self.show(reference).hits[0]
