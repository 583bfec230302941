"""The alert engine: it compares what notes claim with the code, then and now. `engine` is the way in."""
