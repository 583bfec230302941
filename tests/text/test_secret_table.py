"""Lines labelled as secret or harmless. The values are made at run time, so the repository holds none."""

import random
import string

import pytest

from mdmem.text.secrets import REDACTED, find_secrets, redact

ALPHABETS = (
    (string.ascii_letters + string.digits, 32),
    (string.ascii_letters + string.digits, 20),
    ("0123456789abcdef", 32),
    (string.ascii_uppercase + string.digits, 24),
    (string.ascii_letters, 32),
    (string.ascii_letters + string.digits + "-_", 43),
)

SECRET = """\
api_key: str = "@@"
password: Optional[str] = '@@'
token: str | None = "@@"
const apiKey: string = "@@";
const API_KEY: &'static str = "@@";
var authToken string = "@@"
char api_key[] = "@@";
#define API_KEY "@@"
SECRET_KEY = b"@@"
os.environ["API_KEY"] = "@@"
ENV['STRIPE_SECRET'] ||= '@@'
config[:api_key] = "@@"
headers["X-Api-Key"] = "@@"
os.environ.setdefault("DB_PASSWORD", "@@")
DB_PASSWORD_PROD=@@
API_TOKEN_2=@@
dbPasswordStaging: @@
SECRET_KEY_BASE=@@
RAILS_MASTER_KEY=@@
export MAILGUN_KEY="@@"
license-key: @@
SMTP_PASS=@@
ENV NPM_TOKEN @@
deploy --token @@ --verbose
tool --api-key '@@'
tool --client-secret=@@
tool --password @@
redis-cli -h cache -a @@ ping
CREATE ROLE app WITH LOGIN PASSWORD '@@';
alter user app with password '@@';
CREATE USER 'app'@'%' IDENTIFIED BY '@@';
git clone https://@@@git.example.com/team/shop.git
https://@@:x-oauth-basic@git.example.com/shop
<password>@@</password>
- name: DB_PASSWORD\\n  value: "@@"
<add key="ApiKey" value="@@" />
Set the key: token=@@
""".splitlines()

HARMLESS = """\
{"password": "string"}
{"password": "required", "token": "optional"}
client.login(username="tom", password="secret")
password = "my-secret-password"
PASSWORD=example
curl localhost/auth?username=admin&password=Password123!
postgres://user:secret@localhost/shop
CREATE USER app WITH PASSWORD 'password';
render_pass = "shadow"
RENDER_PASS=lighting
first_pass: 2026-03-01
tests_pass: 120/120
Reset password: PROJ-1234
Changed the password: 2026-03-01
Password: v2.10.3
token: --color-gray-100
token: $spacing-2xl-inset
design_token = "color.brand.primary500"
uses: docker://alpine:3.18@sha256:@@
oci://registry.example.com:5000/app:1.2@sha256:@@
ssh://git@git.example.com/shop and https://deploy-bot-production@git.example.com/shop
password: str = Field(min_length=8)
api_key: str = os.environ["API_KEY"]
os.environ["API_KEY"] = settings.api_key
PASSWORD_MIN_LENGTH=12
PASSWORD_FILE=/run/secrets/db
PASSWORD_RESET_TIMEOUT=259200
password_field = "user_login"
password_hash: @@
api_key_id: @@
token_address = "0x@@"
CACHE_KEY=@@
STRIPE_PUBLIC_KEY=@@
Idempotency-Key: @@
key: @@
tokenizer: xlm-roberta-base-v2x4
pass --token to the command, or --token $GITHUB_TOKEN, or --token-file ci/token.txt
The secret 3f9a1c07be52 was rotated in that commit.
fields = ["password", "email_address2"]
secretName: shop-tls-2026
token = refreshAccessTokenForCurrentUser
""".splitlines()


def values(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices(letters, k=size)) for letters, size in ALPHABETS for _ in range(count)]


@pytest.mark.parametrize("line", SECRET)
def test_a_secret_line_loses_its_value_and_nothing_else(line):
    line = line.replace("\\n", "\n")
    for value in values(line, 3):
        assert redact(line.replace("@@", value, 1))[0] == line.replace("@@", REDACTED, 1)


@pytest.mark.parametrize("line", HARMLESS)
def test_a_harmless_line_is_left_alone(line):
    for value in values(line, 1):
        assert find_secrets(line.replace("@@", value)) == []
