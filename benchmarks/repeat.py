"""python repeat.py STORE QUERY...: prints the median times of the searches after the first, in one process."""

import json
import statistics
import sys
import time

from mdmem import Store

if __name__ == "__main__":
    store, walls, cpus = Store.open(sys.argv[1]), [], []
    for query in sys.argv[2:]:
        wall, cpu = time.perf_counter(), time.process_time()
        store.search(query)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(json.dumps({"wall": statistics.median(walls[1:]), "cpu": statistics.median(cpus[1:])}))
