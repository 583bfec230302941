"""The order of a session's messages, where pygls does not follow the specification."""

import asyncio
from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol


class OrderedProtocol(LanguageServerProtocol):
    """It refuses a request before `initialize` or after `shutdown`, and keeps the status that `exit` calls for."""

    exit_status = 0
    _is_started = False

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method == types.INITIALIZE:
            self._is_started = True
            asyncio.get_running_loop().set_exception_handler(_report_unless_cancelled)
        if method == types.EXIT:
            self.exit_status = 0 if self._shutdown else 1
            # pygls would raise SystemExit here, in the middle of its own handling.
            assert self._server._stop_event
            self._server._stop_event.set()
        elif method is None or (self._is_started and not self._shutdown):
            super().handle_message(message)
        elif hasattr(message, "id"):
            refusal = (
                types.ResponseError(types.ErrorCodes.InvalidRequest, "the server has been shut down.")
                if self._shutdown
                else types.ResponseError(types.ErrorCodes.ServerNotInitialized, "send `initialize` first.")
            )
            self._send_response(message.id, error=refusal)


def _report_unless_cancelled(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The end of a session cancels the handlers that still run, and pygls takes that for a failure."""
    if not isinstance(context.get("exception"), asyncio.CancelledError):
        loop.default_exception_handler(context)
