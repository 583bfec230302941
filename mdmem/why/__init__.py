"""Why a piece of code is as it is: its memories, the commits that shaped it, and the sessions that changed it."""
