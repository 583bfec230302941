"""How much a change to code matters to a memory. `compare.compare` is the way in."""
