import pytest

pytest.importorskip("numpy")

from mdmem.semantic.endpoint import EndpointModel
from mdmem.semantic.model import ModelError


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/embeddings"])
def test_vectors_come_back_in_the_order_of_the_texts(endpoint, path):
    model = EndpointModel(endpoint.url.removesuffix("/v1") + path, "small", "a-key")
    assert model.embed(["one", "two"], 30).tolist() == [endpoint.vector("one"), endpoint.vector("two")]
    assert endpoint.requests == [
        {"model": "small", "input": ["one", "two"], "path": "/v1/embeddings", "authorization": "Bearer a-key"}
    ]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, "a-key is wrong"), "status 401"),
        ((302, ""), "status 302"),
        ((200, "<html>"), "did not answer with embeddings"),
        ((200, '{"data": [1]}'), "did not answer with embeddings"),
        ((200, '{"data": []}'), "one embedding for each text"),
        ((200, '{"data": [{"embedding": [NaN]}]}'), "one embedding for each text"),
    ],
)
def test_a_bad_reply_is_explained_without_the_key(endpoint, reply, message):
    endpoint.reply = reply
    with pytest.raises(ModelError, match=message) as raised:
        EndpointModel(endpoint.url + "?key=a-key", "small", "a-key").embed(["one"], 30)
    assert "a-key" not in str(raised.value)


@pytest.mark.parametrize("url", ["not a url", "file:///nowhere", "http://[", "http://"])
def test_only_web_addresses_are_endpoints(url):
    with pytest.raises(ModelError, match="must be a URL"):
        EndpointModel(url, "small")


@pytest.mark.parametrize(
    ("retry_after", "waits"), [("2", [2, 2]), ("", [0.25, 0.5]), ("Sun, 06 Nov 1994 08:49:37 GMT", [0, 0])]
)
def test_a_busy_server_is_asked_again_when_it_says(endpoint, monkeypatch, retry_after, waits):
    slept = []
    monkeypatch.setattr("mdmem.semantic.endpoint.time.sleep", slept.append)
    endpoint.refusals, endpoint.retry_after = [(429, ""), (503, "")], retry_after
    assert EndpointModel(endpoint.url, "small").embed(["one"], 30).tolist() == [endpoint.vector("one")]
    assert slept == waits


@pytest.mark.parametrize(("retry_after", "requests"), [("0", 5), ("3600", 1)])
def test_retries_are_bounded_and_the_error_gives_the_reason(endpoint, retry_after, requests):
    endpoint.reply, endpoint.retry_after = (429, '{"error": {"message": "Quota exceeded"}}'), retry_after
    with pytest.raises(ModelError, match=rf"429 \(Quota exceeded\).*asked to wait {retry_after} s"):
        EndpointModel(endpoint.url, "small").embed(["one"], 30)
    assert len(endpoint.requests) == requests
