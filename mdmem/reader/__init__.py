"""The one way to read: sources, lookup by id, filters and similar memories. It knows nothing of checking."""
