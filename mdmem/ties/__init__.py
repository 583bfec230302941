"""Stored ties: making them, and following their code as it changes and moves."""
