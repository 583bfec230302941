"""Asking the worktree's running MCP server to answer a hook, which spares the hook its imports and the index.

Every prompt pays for this module, so it imports nothing that Python has not loaded already, but for `_socket`.

The server greets with `IDENTITY`, the client sends its call, and the server sends `WORKING` until it has a `REPLY`.
A server that is another version, or falls silent, leaves the hook to do the work itself.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import io
import marshal
import os
import sys

from mdmem.model.version import __version__

IDENTITY = f"{__version__} {os.path.dirname(__file__)}\n".encode(errors="replace")
WORKING, REPLY, END = b".", b"=", b"\0"
DEADLINE_SECONDS = 8
"""Under the timeout that `setup` writes, so that the agent shows no error."""
MAX_INPUT_BYTES = 64 * 1024 * 1024
_GREETING_SECONDS, _SILENT_SECONDS = 0.3, 1.5
_MOST_SERVERS_TRIED = 3


def sockets_folder(git_dir: str) -> str | None:
    """None where there are no Unix sockets. Each user has a folder that nobody else may enter."""
    has_sockets = hasattr(_socket, "AF_UNIX") and hasattr(os, "getuid")
    return os.path.join(git_dir, f"mdmem-sockets-{os.getuid()}") if has_sockets else None


def is_private(folder: str) -> bool:
    status = os.lstat(folder)
    return status.st_uid == os.getuid() and status.st_mode & 0o170077 == 0o040000


def run_by_server(event: str) -> bool:
    """Whether a server's answer was printed. If not, stdin still has the agent's input."""
    try:
        here = os.getcwd()
        folder = sockets_folder(git_dir) if (git_dir := _git_dir(here)) else None
        names = sorted(os.listdir(folder), reverse=True) if folder and is_private(folder) else []
        if not (folder and names and sys.stdin) or sys.stdin.isatty():
            return False
        payload = _read_input()
        call = marshal.dumps((event, payload, here, dict(os.environ)))
        servers = filter(None, (_connect(folder, name, here) for name in names))
        for _, server in zip(range(_MOST_SERVERS_TRIED), servers, strict=False):
            if (reply := _exchange(server, call)) is not None:
                with open(1, "wb", closefd=False) as output:
                    output.write(reply)
                return True
    except OSError as error:
        return isinstance(error, BrokenPipeError)
    return False


def _read_input() -> bytes:
    """An agent may leave stdin open."""
    _signal.signal(_signal.SIGALRM, lambda *_: os._exit(0))
    _signal.alarm(DEADLINE_SECONDS)
    payload = sys.stdin.buffer.read(MAX_INPUT_BYTES)
    _signal.alarm(0)
    sys.stdin = io.TextIOWrapper(io.BytesIO(payload))
    return payload


def _git_dir(folder: str) -> str | None:
    """Find the git dir as `find_repo` does, but without importing `pathlib`."""
    while not os.path.exists(entry := os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    if not os.path.isfile(entry):
        return entry
    with open(entry, "rb") as pointer:
        return os.path.join(folder, os.fsdecode(pointer.read(4096)).strip().removeprefix("gitdir: "))


def _connect(folder: str, name: str, here: str) -> _socket.socket | None:
    server = _socket.socket(_socket.AF_UNIX)
    server.settimeout(_GREETING_SECONDS)
    # A socket's address holds only a hundred bytes, and so no whole path.
    os.chdir(folder)
    try:
        server.connect(name)
    except OSError:
        server.close()
        return None
    finally:
        os.chdir(here)
    return server


def _exchange(server: _socket.socket, call: bytes) -> bytes | None:
    try:
        if server.recv(len(IDENTITY) + 1) != IDENTITY:
            return None
        server.settimeout(_SILENT_SECONDS)
        server.sendall(call)
        server.shutdown(_socket.SHUT_WR)
        reply = b"".join(iter(lambda: server.recv(65536), b"")).lstrip(WORKING)
        return reply[1:-1] if reply.startswith(REPLY) and reply.endswith(END) else None
    except OSError:
        return None
    finally:
        server.close()
