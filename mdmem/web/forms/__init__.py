"""The pages that write, and the one path that every submitted form takes."""
