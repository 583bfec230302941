"""Changing the store: Draft → validate → redact → fingerprint → atomic rename."""
