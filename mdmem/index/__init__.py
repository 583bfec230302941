"""The search index: analysis, storage, keeping it current, and BM25. The only importer of whoosh."""
