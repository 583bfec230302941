"""A small repository with the facts of httpx that the guide shows, since the tests have no network."""

from tests.support import Repo

_IS_HTTPS_REDIRECT = """\
def _is_https_redirect(url: URL, location: URL) -> bool:
    if url.host != location.host:
        return False
    return url.scheme == "http" and location.scheme == "https" and location.port == {port}
"""
_CLIENT = "class Client:\n    pass\n\n\n"
_RESPONSE = "class Response:\n    def aclose(self):\n        pass\n"
_ANEXT = "\n    def anext(self):\n        pass\n"
_REDIRECTS = """\
# Requests Compatibility Guide

HTTPX aims to be broadly compatible with `requests`.




## Redirects

Unlike `requests`, HTTPX does **not follow redirects by default**.

We differ in behaviour here [because auto-redirects can easily mask unnecessary network
calls being made](https://github.com/encode/httpx/discussions/1785).

## Other differences

"""


def _at_line(number, text, title=""):
    return title + "\n" * (number - 1) + text + "\n"


_FIRST_FILES = {
    "README.md": "# HTTPX\n\nAn HTTP client.\n",
    "CHANGELOG.md": "# Changelog\n\n## 0.1.0\n\nThe first release.\n",
    ".github/CONTRIBUTING.md": "# Contributing\n\nOpen a discussion first.\n",
    "docs/api.md": _at_line(88, "* `def .anext()` - **Response**", "# Developer Interface"),
    # The page has to be long enough to be searched by section.
    "docs/compatibility.md": _REDIRECTS + "".join(f"Difference {n} is a small one.\n\n" for n in range(100)),
    "docs/quickstart.md": "# QuickStart\n\nA response lists its redirects.\n",
    "docs/environment_variables.md": _at_line(24, "`ALL_PROXY` sets the proxy for all requests.", "# Environment"),
    "docs/advanced/proxies.md": _at_line(29, "See the [Routing](#routing) section.", "# Proxies"),
    "docs/advanced/transports.md": "# Transports\n\n## Routing\n\nMounts choose a transport.\n",
    "docs/advanced/timeouts.md": _at_line(
        3, "The default behavior is to raise a `TimeoutException` after 5 seconds of\nnetwork inactivity.", "# Timeouts"
    ),
    "httpx/_client.py": _CLIENT,
    "httpx/_config.py": "DEFAULT_MAX_REDIRECTS = 20\n",
    "httpx/_exceptions.py": _at_line(132, "class TimeoutException(TransportError):\n    pass"),
    "httpx/_models.py": _RESPONSE + _ANEXT,
    "httpx/_utils.py": 'def proxies():\n    return os.environ.get("ALL_PROXY")\n',
}
_UTILS = "def proxies():\n    return getproxies()\n\n\n"
_COMMITS = {
    "Start": _FIRST_FILES,
    "Rely on getproxies for all proxy environment variables (#470)": {"httpx/_utils.py": _UTILS},
    "Drop `.next()`/`.anext()` in favour of `response.next_request` (#1339)": {"httpx/_models.py": _RESPONSE},
    "Preserve Authorization header on HTTPS redirect (#1850) (#2074)": {
        "httpx/_utils.py": _UTILS + _IS_HTTPS_REDIRECT.format(port="443")
    },
    "Move utility functions from _utils.py to _client.py (#3389)": {
        "httpx/_utils.py": _UTILS,
        "httpx/_client.py": _CLIENT + _IS_HTTPS_REDIRECT.format(port="HTTPS_PORT"),
    },
}


def create(root):
    repo = Repo.create(root)
    repo.git("switch", "-qc", "master")
    for message, files in _COMMITS.items():
        for path, text in files.items():
            repo.write(path, text)
        repo.commit(message)
    return repo
