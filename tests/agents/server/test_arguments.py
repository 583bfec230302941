import pytest

from mdmem.agents.server.arguments import Parameter, read_arguments
from mdmem.model.errors import InvalidInputError

PARAMETERS = (
    Parameter("query"),
    Parameter("tags", "array"),
    Parameter("limit", "integer", minimum=1),
    Parameter("score", "number"),
    Parameter("deep", "boolean"),
    Parameter("sort", choices=("newest", "oldest")),
)


@pytest.mark.parametrize(
    ("name", "sent", "understood"),
    [
        ("tags", '["db","perf"]', ["db", "perf"]),
        ("tags", "db, perf", ["db", "perf"]),
        ("tags", "src/*.{js,ts}", ["src/*.{js,ts}"]),
        ("tags", "[id]/page.tsx", ["[id]/page.tsx"]),
        ("tags", [2025, "db"], ["2025", "db"]),
        ("tags", "[]", []),
        ("limit", "5", 5),
        ("limit", 5.0, 5),
        ("score", "0.5", 0.5),
        ("deep", "False", False),
        ("deep", True, True),
        ("query", 404, "404"),
        ("sort", "Newest", "newest"),
    ],
)
def test_values_in_the_wrong_type_are_understood(name, sent, understood):
    assert read_arguments(PARAMETERS, {name: sent}) == {name: understood}


def test_null_and_empty_fillers_mean_not_given():
    assert read_arguments(PARAMETERS, {"tags": None, "limit": "", "sort": ""}) == {}


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("tags", "['db', 'perf']"),
        ("tags", '["db"'),
        ("tags", [["db"]]),
        ("tags", {"a": 1}),
        ("limit", "many"),
        ("limit", 0),
        ("limit", 1.5),
        ("limit", True),
        ("score", "nan"),
        ("deep", "maybe"),
        ("query", ["a"]),
        ("sort", "best"),
    ],
)
def test_a_bad_value_is_named(name, sent):
    with pytest.raises(InvalidInputError, match=f"`{name}` must be"):
        read_arguments(PARAMETERS, {name: sent})


def test_every_problem_is_reported_at_once():
    with pytest.raises(InvalidInputError, match=r"`tag`\. Did you mean `tags`.*newest, oldest.*`id` is required"):
        read_arguments((*PARAMETERS, Parameter("id", required=True)), {"tag": "a", "sort": "x"})


def test_what_is_too_large_is_refused_with_its_limit(agent, repo):
    assert "`title` has 2,000,000 characters. Give at most 1,000." in agent.error("save", title="a " * 1_000_000)
    assert "`files` has 5,000 items. Give at most 200." in agent.error("save", title="A", files=["a.py"] * 5000)
    assert agent.error("get", ids=["nosuchid"]).endswith("Find it with `search`.")
    assert repo.titles() == []
