"""The scorers: by keyword, by meaning, and by the points of `deep`."""
