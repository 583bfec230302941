"""The one way to read: sources, lookup by id, filters, similar memories, alerts."""
