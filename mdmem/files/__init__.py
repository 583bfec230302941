"""Memory files: parsing, naming, editing and writing. The only importer of frontmatter and yaml."""
