"""Search by meaning: models, passages and the cache of their vectors."""
