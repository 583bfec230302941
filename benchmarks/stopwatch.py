"""Runs the command in its arguments, and prints its wall seconds, CPU seconds and peak megabytes.

This is a process of its own because a child's peak memory starts from its parent's.
"""

import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    wall = time.perf_counter() - started
    if sys.platform == "win32":
        print(wall, "nan", "nan")
    else:
        import resource

        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
    sys.exit(status)
