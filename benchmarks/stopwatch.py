"""Runs the command in its arguments, and prints its wall seconds, CPU seconds and peak megabytes.

This is a process of its own because a child's peak memory starts from its parent's. With `--allow-findings` first, an
exit status of 1 is no failure.
"""

import subprocess
import sys
import time

if __name__ == "__main__":
    allows_findings = sys.argv[1] == "--allow-findings"
    started = time.perf_counter()
    status = subprocess.call(sys.argv[2 if allows_findings else 1 :], stdout=subprocess.DEVNULL)
    wall = time.perf_counter() - started
    if sys.platform == "win32":
        print(wall, "nan", "nan")
    else:
        import resource

        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
    sys.exit(0 if allows_findings and status == 1 else status)
