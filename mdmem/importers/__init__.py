"""Reading the memories that other tools keep, as drafts whose ids are the same on every run."""
