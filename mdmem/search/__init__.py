"""Finding memories: parse the query, match, filter, rank, annotate."""
