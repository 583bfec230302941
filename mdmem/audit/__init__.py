"""The audit: the claims that no rule can settle, in the order in which a reader should judge them."""
