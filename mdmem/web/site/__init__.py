"""The static site that `export` writes."""
