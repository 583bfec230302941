"""Real editors, for `make test-editors`."""

import os
import sys
from pathlib import Path

import pytest

from tests.editors.support import PAYMENTS

collect_ignore_glob = [] if os.environ.get("MDMEM_EDITORS") else ["test_*.py"]


@pytest.fixture
def shop(repo, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("t")))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    repo.write("payments.py", PAYMENTS)
    repo.store.init()
    repo.store.add(
        "The gateway gets 30 seconds to answer",
        "A charge waits 30 seconds before it counts as failed.",
        why="At 10 seconds, slow banks answered after we had retried, and customers were billed twice.",
        type="decision",
        files=["payments.py#charge"],
        id="gateway30sec",
    )
    repo.store.add("Refunds are issued in whole cents", "The ledger has no fractions.", files=["payments.py#refund"])
    repo.commit("Take payments")
    return repo
