"""Rules: memories that forbid a pattern in the code. A rule is data, so a clone cannot use one to run anything."""
