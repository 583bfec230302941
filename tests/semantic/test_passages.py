from mdmem.files.parse import parse
from mdmem.semantic.passages import Chunk, passages_of, split_passages


def test_a_short_memory_is_one_passage_under_its_title():
    assert split_passages("Queues", "\nWe use\n  SQS.\n") == [Chunk(1, "Queues. We use SQS.")]


def test_a_memory_without_a_body_is_its_title():
    assert split_passages("Queues", "") == [Chunk(0, "Queues")]
    assert split_passages("", " ") == []


def test_passages_end_with_sentences_and_lose_no_word():
    body = " ".join(f"Sentence {number} has exactly seven words here." for number in range(100))
    passages = split_passages("", body)
    assert " ".join(passage.text for passage in passages) == body
    for passage in passages:
        assert passage.text.endswith("here.")
        assert 60 <= len(passage.text.split()) <= 105
        assert body.startswith(passage.text, passage.start)


def test_text_without_spaces_is_split_too():
    assert len(split_passages("", "订单服务使用消息队列。" * 40)) == 5
    assert len(split_passages("", "a" * 20_000)) == 6


def texts(path, content):
    return [passage.text for passage in passages_of(parse(path, content.encode()).memory)]


def test_the_title_and_the_labels_follow_the_body():
    content = "---\ntitle: Queues\ndescription: Our broker\ntags: [jobs, aws]\n---\nWe use SQS."
    assert texts("a.md", content) == ["Queues. We use SQS.", "Queues", "Queues. Our broker jobs, aws"]
    assert texts("a.md", "---\ntitle: Queues\n---\n") == ["Queues"]


def test_a_title_that_is_only_a_serial_number_is_left_out():
    assert texts("doc-0017.md", "We use SQS.") == ["We use SQS."]
