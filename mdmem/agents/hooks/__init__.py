"""The commands that an agent runs as a session starts, reads a file, takes a prompt or ends."""
