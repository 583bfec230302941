"""Memory without a query: the briefing, reminders, the timeline and the summary of a period."""
