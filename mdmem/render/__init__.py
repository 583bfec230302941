"""Results as text. Whatever a user wrote passes through `terminal.plain` first."""
