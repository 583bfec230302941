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
