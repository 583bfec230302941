"""`check`: one file for each rule, and the table of them in `rules`."""
