"""An embedding model behind an OpenAI-compatible HTTP endpoint, such as Ollama's."""

import http.client
import json
import urllib.error
import urllib.request
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import numpy as np

from mdmem.semantic.model import ModelError

if TYPE_CHECKING:
    from mdmem.semantic.model import Vectors

_MAX_REPLY_BYTES = 32 * 1024 * 1024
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
        try:
            with self._opener.open(request, timeout=timeout) as response:
                return bytes(response.read(_MAX_REPLY_BYTES))
        except urllib.error.HTTPError as error:
            error.close()
            raise self._failure(f"answered with status {error.code} for the model {self._model}") from error
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = getattr(error, "reason", error)
            if isinstance(reason, TimeoutError):
                raise TimeoutError from error
            raise self._failure(f"cannot be reached ({reason})") from error

    def _failure(self, problem: str) -> ModelError:
        return ModelError(f"{self._name} {problem}. Check the server, and [semantic] in your own settings.")
