"""What a file of code holds: its symbols, tokens, names and manifests. Nothing here reads history."""
