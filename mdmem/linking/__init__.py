"""Linked stores: recording them in the settings, and fetching their copies."""
