"""A team's memory, kept as markdown in its git repository."""

__version__ = "1.0.0"
