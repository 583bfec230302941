"""The command line. It translates arguments into `Store` calls and results into text, and decides nothing."""

import gc
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Titles and file names come in any script. `-P` keeps the current folder, a clone perhaps, off the import path.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "mdmem", *sys.argv[1:]])
    if os.name == "nt":
        # Libraries start the editor and the browser by bare names, which Windows would look for in the clone first.
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    if len(sys.argv) == 3 and sys.argv[1] == "hook":
        from mdmem.agents.hooks.client import run_by_server

        if sys.argv[2][:1] != "-" and run_by_server(sys.argv[2]):
            return
    # Imports and the catalog make many objects and no garbage; collecting would cost a tenth of a search.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from mdmem.cli.reading_commands import fast_start_and_exit

    with fast_start_and_exit(sys.argv[1:]):
        _run()


def _run() -> None:
    from mdmem.cli.light_imports import LightImports

    sys.meta_path.insert(0, LightImports())
    from mdmem.cli.app import app
    from mdmem.cli.output import prepare_streams

    prepare_streams()
    try:
        # On Windows, click would put a variable's value in place of `$NAME` or `%NAME%`, even in a quoted title.
        app(prog_name="mdmem", windows_expand_args=False)
    finally:
        gc.freeze()
