"""Running the viewer, on loopback only."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

import uvicorn

from mdmem.model.errors import InvalidInputError
from mdmem.model.remedies import Argument, Message
from mdmem.store import Store
from mdmem.web.access import AccessCheck
from mdmem.web.app import Viewer
from mdmem.web.notes.diagrams import Diagrams

_HOST = "127.0.0.1"
_USUAL_PORT = 6363


def serve(store: Store, port: int | None, announce: Callable[[str, str], None]) -> None:
    """Until interrupted. Without a `port`, any free one stands in for the usual one.

    `announce` is given the address to print, and one that works once, for starting a browser.
    """
    with _listen(port) as listener, closing(Diagrams()) as diagrams:
        app = AccessCheck(Viewer(store, diagrams).app(), listener.getsockname()[1])
        config = uvicorn.Config(
            app,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        # uvicorn raises the signal again once it has stopped, which would skip the cleaning up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        announce(app.address, app.single_use_address())
        with suppress(KeyboardInterrupt), _precomputing(store):
            uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = f"port {port} cannot be used: {os.strerror(error.errno or 0).lower()}. "
        raise InvalidInputError(Message(cause, Argument("port", "0"), " picks a free one.")) from error


@contextmanager
def _precomputing(store: Store) -> Iterator[None]:
    """A page waits only briefly for git's history. This process waits for all of it.

    As a thread, it would take the interpreter's lock from a page after each of the page's many system calls.
    """
    command, nowhere = [sys.executable, "-P", "-m", "mdmem.web.precompute", str(store.root)], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        try:
            yield
        finally:
            process.terminate()
