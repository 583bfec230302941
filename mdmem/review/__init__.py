"""Keeping memories true: checks, the review of a change, and the history in git."""
