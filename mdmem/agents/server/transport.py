"""Serving on standard input and output, until input ends."""

import os
import signal
import threading
from collections.abc import Awaitable, Callable
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

GRACE_SECONDS = 15


def run_process(serve: Callable[[], Awaitable[None]], at_exit: Callable[[], None]) -> None:
    """Serve, and then leave no process behind. Every write is atomic, so stopping at any moment is safe."""
    # A KeyboardInterrupt would wait for the thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    is_pipe_broken = False
    try:
        anyio.run(serve)
    except* BrokenPipeError:
        is_pipe_broken = True
    finally:
        at_exit()
    # Python would wait for a call that nobody listens to any more, however long it is stuck on a lock.
    if is_pipe_broken or threading.active_count() > 1:
        os._exit(0)


async def serve_stdio(server: Server[Any]) -> None:
    """The SDK drops unanswered requests when input ends, and `mdmem mcp < requests` wants its answers.

    So the end of input is passed on only when every request has had its reply, or after a short wait.
    """
    unanswered: set[object] = set()
    to_server, from_client = anyio.create_memory_object_stream[SessionMessage | Exception]()
    to_client, from_server = anyio.create_memory_object_stream[SessionMessage]()

    async with stdio_server() as (stdin, stdout), anyio.create_task_group() as tasks:

        async def relay_requests() -> None:
            async with stdin, to_server:
                async for item in stdin:
                    message = item.message if isinstance(item, SessionMessage) else None
                    if isinstance(message, types.JSONRPCRequest):
                        unanswered.add(str(message.id))
                    elif isinstance(message, types.JSONRPCNotification) and message.method == "notifications/cancelled":
                        unanswered.discard(str((message.params or {}).get("requestId")))
                    await to_server.send(item)
                with anyio.move_on_after(GRACE_SECONDS):
                    while unanswered:
                        await anyio.sleep(0.02)

        async def relay_replies() -> None:
            async with stdout, from_server:
                async for item in from_server:
                    await stdout.send(item)
                    if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
                        unanswered.discard(str(item.message.id))

        tasks.start_soon(relay_requests)
        tasks.start_soon(relay_replies)
        await server.run(from_client, to_client, server.create_initialization_options())
