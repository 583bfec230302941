"""Measurements of mdmem, through its public API and its command line."""
