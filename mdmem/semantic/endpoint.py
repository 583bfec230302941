"""An embedding model behind an OpenAI-compatible HTTP endpoint, such as Ollama's."""

import http.client
import json
import time
import urllib.error
import urllib.request
from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from mdmem.semantic.model import ModelError
from mdmem.text.secrets import redact

if TYPE_CHECKING:
    from mdmem.semantic.model import Vectors

_MAX_REPLY_BYTES = 32 * 1024 * 1024
_MAX_REASON_BYTES, _LONGEST_REASON = 4096, 200
_PASSING = (429, 502, 503, 504)
_MOST_ATTEMPTS = 5
_SHORTEST_WAIT = 0.25
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Following one would hand the key to a host that the user never named."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class EndpointModel:
    batch_size = 8

    def __init__(self, url: str, model: str, api_key: str = "") -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise ModelError("semantic.endpoint must be a URL without a password, like http://localhost:11434/v1.")
        if not (api_key.isascii() and api_key.isprintable()):
            raise ModelError("the key for the embedding endpoint has a line break or another stray character in it.")
        path = (parts.path.rstrip("/") or "/v1").removesuffix("/embeddings") + "/embeddings"
        self._url = parts._replace(path=path).geturl()
        # The query string may hold a key, so messages leave it out.
        self._name = f"{parts.scheme}://{parts.netloc}{path}"
        self._model = model
        self._api_key = api_key
        proxies = urllib.request.ProxyHandler({} if parts.hostname in _THIS_MACHINE else None)
        self._opener = urllib.request.build_opener(_NoRedirects, proxies)
        self.identity = f"{self._name} {model}"

    def embed(self, texts: Sequence[str], timeout: float) -> "Vectors":
        reply = self._post({"model": self._model, "input": list(texts)}, timeout)
        try:
            rows = sorted(json.loads(reply)["data"], key=lambda row: row.get("index", 0))
            vectors = np.array([row["embedding"] for row in rows], dtype=np.float32)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise self._failure("did not answer with embeddings") from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise self._failure("did not answer with one embedding for each text")
        return vectors

    def _post(self, payload: dict[str, Any], timeout: float) -> bytes:
        headers = {"Content-Type": "application/json"}
        if self._api_key:
            headers["Authorization"] = f"Bearer {self._api_key}"
        request = urllib.request.Request(self._url, json.dumps(payload).encode(), headers)
        deadline = time.monotonic() + timeout
        attempt = 0
        while True:
            attempt += 1
            try:
                return self._send(request, max(deadline - time.monotonic(), _SHORTEST_WAIT))
            except urllib.error.HTTPError as error:
                with error:
                    reason, wait = self._reason(error), _wait_asked(error, attempt)
                if error.code not in _PASSING or attempt == _MOST_ATTEMPTS or time.monotonic() + wait >= deadline:
                    later = f", and asked to wait {wait:.0f} s" if "Retry-After" in error.headers else ""
                    problem = f"answered with status {error.code}{reason} for the model {self._model}{later}"
                    raise self._failure(problem) from error
                time.sleep(wait)

    def _reason(self, error: urllib.error.HTTPError) -> str:
        """The server's own words. They may repeat the key."""
        try:
            text = error.read(_MAX_REASON_BYTES).decode(errors="replace")
            reply = json.loads(text) if text.startswith("{") else {}
        except (OSError, ValueError, http.client.HTTPException):
            return ""
        said = reply.get("error") or reply.get("message") or reply.get("detail") or text
        text = " ".join(str(said.get("message", said) if isinstance(said, dict) else said).split())
        for secret in filter(None, (self._api_key, *(value for _, value in parse_qsl(urlsplit(self._url).query)))):
            text = text.replace(secret, "…")
        return f" ({redact(text)[0][:_LONGEST_REASON]})" if text else ""

    def _send(self, request: urllib.request.Request, timeout: float) -> bytes:
        try:
            with self._opener.open(request, timeout=timeout) as response:
                return bytes(response.read(_MAX_REPLY_BYTES))
        except urllib.error.HTTPError:
            raise
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = getattr(error, "reason", error)
            if isinstance(reason, TimeoutError):
                raise TimeoutError from error
            raise self._failure(f"cannot be reached ({reason})") from error

    def _failure(self, problem: str) -> ModelError:
        return ModelError(f"{self._name} {problem}. Check the server, and [semantic] in your own settings.")


def _wait_asked(error: urllib.error.HTTPError, attempt: int) -> float:
    """`Retry-After` is seconds or a date. Without it, each wait is twice the last."""
    asked = error.headers.get("Retry-After", "").strip()
    try:
        seconds = float(asked) if asked[:1].isdigit() else parsedate_to_datetime(asked).timestamp() - time.time()
    except ValueError:
        return float(_SHORTEST_WAIT * 2 ** (attempt - 1))
    return max(seconds, 0.0)
