"""What a note names, and whether the repository still has it."""
