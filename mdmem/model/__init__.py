"""Plain data and pure functions, which every layer above shares."""
