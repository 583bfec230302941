"""The review of a change, triage, and the log of a memory."""
