"""Run beside the server, this works out the alerts and the code map, and leaves the answers in the cache."""

import sys

from mdmem.store import Store

if __name__ == "__main__":
    with Store.open(sys.argv[1]).reading(thorough=True) as store:
        store.triage(limit=0)
    with Store.open(sys.argv[1]).reading(thorough=True) as store:
        store.code_map()
