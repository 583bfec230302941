"""Code as a list of tokens, so that two spellings of the same code compare as equal."""
