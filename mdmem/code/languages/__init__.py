"""One record for each language. `table` lists them."""
