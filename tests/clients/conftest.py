import os

collect_ignore_glob = [] if os.environ.get("MDMEM_CLIENTS") else ["test_*.py"]
