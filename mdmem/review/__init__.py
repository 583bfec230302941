"""Keeping memories true: checks, the review of a change, and the record in git."""
