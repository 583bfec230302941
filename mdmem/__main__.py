import os
import sys

# `python -m` puts the current folder first, where a clone's own `git.py` would be run in place of a library.
if os.path.isdir(sys.path[0]) and os.path.samefile(sys.path[0], "."):
    del sys.path[0]

from mdmem.cli import main

main()
