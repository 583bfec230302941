"""Ties between memories and code: making them, and telling whether they still hold."""
