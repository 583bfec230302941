import os
import time

import pytest

from mdmem.files.bundles import read_bundle, write_bundle
from mdmem.files.signatures import is_settled


@pytest.mark.parametrize("size", [10, 2_000_000])
def test_damage_is_noticed_after_the_file_was_verified(tmp_path, size):
    parts = [b"head", b"", os.urandom(size)]
    write_bundle(path := tmp_path / "bundle", parts)
    while not is_settled(before := path.stat()):
        time.sleep(0.02)
    assert read_bundle(path, 3) == read_bundle(path, 3) == parts
    assert read_bundle(path, 2) is None
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        file.write(bytes([parts[2][-1] ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read_bundle(path, 3) is None
