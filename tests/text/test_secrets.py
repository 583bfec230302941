import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem.model.errors import ConfigError
from mdmem.text.secrets import REDACTED, Secret, find_secrets, hide_secrets, redact

RANDOM = "q7Zk2Lw9Xb4Nc8Vd1Rf6Tg3Yh5Uj0Pm" * 3
HEX = "9c1f0e7a52b4d836" * 4
GITHUB = "ghp" + "_" + RANDOM[:36]
BEGIN, END = ("-----" + word + " RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
KEY_LINES = f"{RANDOM[:64]}\n{RANDOM[5:69]}\nAb3="

TOKENS = [
    ("GitHub token", GITHUB),
    ("GitHub token", "github" + "_pat_11" + RANDOM[:20] + "_" + RANDOM[:59]),
    ("GitLab token", "glpat" + "-" + RANDOM[:20]),
    ("Anthropic key", "sk-" + "ant-api03-" + RANDOM[:40] + "-_" + RANDOM[:40]),
    ("OpenAI key", "sk-" + "proj-" + RANDOM[:20] + "_" + RANDOM),
    ("OpenAI key", "sk-" + RANDOM[:48]),
    ("AWS access key", "AKIA" + RANDOM[:16].upper()),
    ("Google key", "AIza" + RANDOM[:35]),
    ("Slack token", "xoxb" + "-1234567890-1234567890-" + RANDOM[:24]),
    ("Slack webhook", "https://hooks.slack" + ".com/services/T0123/B0123/" + RANDOM[:24]),
    ("Stripe key", "sk_" + "live_" + RANDOM[:24]),
    ("npm token", "npm" + "_" + RANDOM[:36]),
    ("PyPI token", "pypi" + "-AgEI" + RANDOM),
    ("Hugging Face token", "hf" + "_" + RANDOM[:34]),
    ("SendGrid key", "SG" + "." + RANDOM[:22] + "." + RANDOM[:43]),
    ("DigitalOcean token", "dop" + "_v1_" + HEX),
    ("Telegram token", "123456789" + ":AA" + RANDOM[:33]),
    ("JWT", "eyJ" + RANDOM[:17] + ".eyJ" + RANDOM[:30] + "." + RANDOM[:20] + "-" + RANDOM[:22]),
]


@pytest.mark.parametrize(("kind", "token"), TOKENS, ids=[kind for kind, _ in TOKENS])
@pytest.mark.parametrize("around", ["{}", "Use {}.", "`{}`", '"line\\n{}"', "密钥{}是", "API_KEY={}", "a%3D{}&b"])
def test_tokens_are_removed_whole(kind, token, around):
    assert redact(around.format(token)) == (around.format(REDACTED), [kind])


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("postgres://admin:{}@db.internal:5432/shop", "hunter2"),
        ("redis://:{}@cache", "p@ss:w0rd"),
        ("redis://:{}@cache/0", "p@ss/w0rd"),
        ("https://ci:{}@registry/@acme/ui", "hunter2"),
        ("amqp://me@corp.test:{}@queue/a", "ab/cd+ef"),
        ("curl -s -u admin:{} https://api.test", "hunter2"),
        ("mysqldump -u root -p{} shop", "swordfish"),
        ("sshpass -p '{}' ssh host", "s3cr3t!x"),
        ("docker login --password {} registry.test", "Tr0ub4dor"),
        ("Authorization: Bearer {}", RANDOM[:30]),
        ("curl -H 'Authorization: Basic {}'", "dXNlcjpw" + "YXNzd29yZA=="),
        ("DB_PASSWORD={}\nDEBUG=1", "swordfish"),
        ('password = "{}"', "correct horse battery"),
        ("The password: {}.", "Tr0ub4dor&3"),
        ('{{"client_secret": "{}"}}', RANDOM[:24]),
        ("aws_secret_access_key = {}", RANDOM[:20] + "/" + RANDOM[:19]),
        ("https://api.test/v1?api_key={}&page=2", HEX[:32]),
        ("Server=db;Password={};Pooling=true", "s3cr3t!x"),
        ("before\n{}\nafter", f"{BEGIN}\n{KEY_LINES}\n{END}"),
        ('{{"key": "{}\\n"}}', f"{BEGIN}\n{KEY_LINES}\n{END}".replace("\n", "\\n")),
        ("{}\n\nThe rest was cut off.", f"{BEGIN}\n{KEY_LINES}"),
        ("{}\n\nAnd prose.", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{HEX[:32]}\n\n{KEY_LINES}"),
        ("It ends:\n{}\nafter", f"{KEY_LINES}\n{END}"),
        ("a {} b", "<private>one\ntwo</private>"),
        ("a {} b", "<PRIVATE>one <private>two</private> three</Private>"),
        ("a {} b", "<redacted>one <private>two</private></redacted>"),
        ("a {} b", "<private>one <redacted>two</private> three</redacted>"),
        ("`a`{} b", "<private>`code`</private>"),
        ("`{}` b", "<private>in code</private>"),
        ("Use `<private>` like {} this", "<private>so</private>"),
    ],
)
def test_only_the_secret_is_removed(around, secret):
    assert redact(around.format(secret))[0] == around.format(REDACTED)


@pytest.mark.parametrize(
    "text",
    [
        f"Fixed in commit {HEX[:40]}, request 123e4567-e89b-12d3-a456-426614174000.",
        "The task-queue-worker-configuration-settings and sk-learn-compatible-estimator-interface",
        "Send a Bearer token; bearer authentication-scheme is documented.",
        "Authorization: Bearer $TOKEN, Bearer <token> or Bearer YOUR_ACCESS_TOKEN",
        "password = get_password(user)\ntoken = self.config.oauth2_token\npassword: Optional[str]",
        "password = os.environ['DB_PASSWORD']\npassword=new_password\nsecret: prod-db-credentials-v2",
        "Password: required. Password: argon2id. Token: short-lived. max_token: 4096",
        "API_KEY=your-api-key-here PASSWORD=${DB_PASSWORD} token: ${{ secrets.GITHUB_TOKEN }}",
        "ghp" + "_" + "x" * 36,
        "postgres://user:password@localhost/db postgres://u:${PW}@db https://host:8080/@acme/ui",
        "git@host.test:team/repo.git ssh://git@host.test:22/repo http://[::1]:80/a@b",
        f"A key starts with `{BEGIN}` and ends with `{END}`.",
        "Wrap it in `<private>` and `</private>`, or `<redacted>…</redacted>`. This stays.",
        "fn sign(key: PKey<Private>) and ssh -i <private key> host",
        "curl -u user:$TOKEN host; mysql -u root -p shop --port 3306; the --password flag, or --password <value>",
        "curl https://<redacted>.example.com/x fails\n\n## Fix\n\nRetry.",
        "a <private>never\nclosed, a <redacted>never closed",
        "The log said token=<redacted> and went on.",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert find_secrets(text) == []


def test_positions_are_sorted_and_overlaps_merge():
    text = f"{GITHUB} <private>{GITHUB}</private>"
    assert find_secrets(text) == [Secret("GitHub token", 0, 40), Secret("private text", 41, len(text))]


PIECES = [GITHUB, BEGIN, END, KEY_LINES, "<private>", "</private>", "<redacted>", "`", "\n", " ", "password=", "x1"]
PIECES += ["://a:", "@b", "Bearer ", '"', REDACTED, "AKIA" + "A1" * 8, "ACME-1234"]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_redacted_text_has_no_secrets(text):
    patterns = [r"ACME-\d+", "[A-Z]{8}"]
    assert find_secrets(redact(text, patterns)[0], patterns) == []


@pytest.mark.parametrize(
    "piece", ["eyJ-", "<private>", "://a:", "password=", 'token="', "Bearer ", "curl -u ", "`", BEGIN, END]
)
def test_repetitive_text_of_the_largest_size_is_searched_to_its_end(piece):
    text = piece * (2**20 // len(piece)) + "\n\n. " + GITHUB
    assert find_secrets(text)[-1].end == len(text)


@given(st.lists(st.sampled_from([*PIECES, "\r\n"]), max_size=10).map("".join))
def test_hiding_keeps_each_line_end(text):
    assert re.findall(r"[\r\n]", hide_secrets(text)) == re.findall(r"[\r\n]", text)


def test_each_line_of_a_key_is_hidden_in_its_place():
    code = f'KEY = """{BEGIN}\n    {KEY_LINES}\n{END}"""\nPORT = 80\n'
    assert hide_secrets(code) == f'KEY = """{REDACTED}\n    ' + f"{REDACTED}\n" * 3 + f'{REDACTED}"""\nPORT = 80\n'


def test_configured_patterns():
    assert redact("id ACME-1234.", [r"ACME-\d{4}", "z*"]) == (f"id {REDACTED}.", ["configured pattern"])


@pytest.mark.parametrize(
    "pattern", ["(", "((a{999}){999}){999}", "(?x)a{9 9 9 9 9 9 9 9}", "(" * 40 + "a" + ")+" * 40, "a" * 501]
)
def test_unusable_patterns_are_refused(pattern):
    with pytest.raises(ConfigError, match="secret pattern"):
        find_secrets("text", [pattern])


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr("mdmem.text.secrets.configured.PATTERN_SECONDS", 0.05)
    with pytest.raises(ConfigError, match="too long"):
        find_secrets("a" * 200 + "!", [r"(a|aa)+$"])
