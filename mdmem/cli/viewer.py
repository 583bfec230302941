from pathlib import Path

import click

from mdmem.cli.output import directory, emit, emit_json, json_option, open_store, progress, warn
from mdmem.render.terminal import counted, one_line
from mdmem.store import Store


@click.command("serve", epilog="\b\nExamples:\n  mdmem serve\n  mdmem serve --port 0 --no-open")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 picks one. The default is 6363, if free.")
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
def serve(port: int | None, no_open: bool) -> None:
    """Browse, search and edit the memories in a browser.

    Only this machine can reach it, and only with the token in the address that is printed. Nothing is committed.
    """
    import threading
    import webbrowser

    from mdmem.web import server

    def announce(address: str, single_use: str) -> None:
        emit(address)
        click.echo("Press Ctrl+C to stop.", err=True)
        if not no_open:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[single_use], daemon=True).start()

    # A page's paths start at the top of the repository, wherever this was started.
    server.serve(Store.open(Store.open(directory()).root), port, announce)


@click.command("export", epilog="\b\nExamples:\n  mdmem export site\n  mdmem export site --code")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--code", "with_code", is_flag=True, help="Also publish the code that memories are about, and its diffs.")
@click.option("--linked", is_flag=True, help="Also publish the memories of linked stores.")
@json_option
def export(folder: Path, with_code: bool, linked: bool, as_json: bool) -> None:
    """Write the shared memories to DIR as a static site, with search.

    Private and personal memories, sessions and pull requests are left out. DIR must be new, empty, or a site that
    this command wrote.
    """
    from mdmem.web.site.export import export

    done = export(
        open_store(slow=True), Path(directory(), folder), with_code=with_code, linked=linked, progress=progress()
    )
    warn(done.warnings)
    if as_json:
        emit_json(done._asdict())
    else:
        counts = f"{counted(done.memories, 'memory', 'memories')} on {counted(done.pages, 'page')}"
        emit(f"Wrote {counts} to {one_line(str(folder))}.")
        emit("Its search needs a web server. To try it, run `python3 -m http.server -b 127.0.0.1` in that folder.")
