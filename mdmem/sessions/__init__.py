"""Extracts of past agent sessions: finding transcripts, reading them and keeping their extracts current."""
