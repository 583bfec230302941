"""The commands that an agent runs as a session starts, reads or edits a file, takes a prompt or ends."""
