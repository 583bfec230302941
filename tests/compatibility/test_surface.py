import os

from tests.compatibility.stores import lay_out
from tests.compatibility.surface import RECORD, recorded, surface


def test_nothing_public_is_removed_and_nothing_becomes_public_by_accident(repo, tmp_path):
    present = surface(lay_out(repo), tmp_path)
    if os.environ.get("RECORD_SURFACE"):
        RECORD.write_text("".join(f"{line}\n" for line in sorted(present | recorded())))
    assert sorted(recorded() - present) == [], "released programs rely on these"
    assert sorted(present - recorded()) == [], "if these are meant to be public, run with RECORD_SURFACE=1"
