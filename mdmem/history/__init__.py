"""The past of a repository: what each commit did to a file, when words were written, and what became of code."""
