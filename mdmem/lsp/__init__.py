"""`mdmem lsp`: the language server."""
