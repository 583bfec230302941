"""A repository in which every source that mdmem quotes holds something that must not get out."""

import random
import re
import string

from tests.support import Repo

_LETTERS = string.ascii_letters + string.digits
_KEY = "-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n{}\n-----END RSA PRIVATE" + " KEY-----"
# The ways to write a secret on one line. The last is the repository's own pattern.
_FORMS = ("ghp" + "_{}", "sk_" + "live_{}", "password={}", "Bearer {}", "redis://u:{}@cache", "ACME-{}")
_PIECE = 10

OWNERS_OWN = ("a private memory", "a note that git ignores", "a personal memory")
"""These may reach their owner and the owner's agent."""
UNPUBLISHED = ("a note with publish: false", "a comment")
"""These are kept only from a site."""
LINKED = "a linked memory"
"""It is kept from a site and from the files of this repository, which more people may read."""


class Planted:
    def __init__(self, repo, seed):
        self.repo, self._chance, self._sources = repo, random.Random(seed), {}
        self._write_the_base()
        self._write_the_other_stores()
        self._write_the_change()

    def found_in(self, output, *, but=()):
        """The sources of which `output` has even a piece."""
        text = re.sub(r"<[^<>\s]*>|<span [^<>]*>", "", output).lower() + output.lower()
        pieces = (
            (source, word[at : at + _PIECE].lower())
            for word, source in self._sources.items()
            for at in range(0, len(word) - _PIECE + 1, _PIECE)
        )
        return {source for source, piece in pieces if piece in text} - set(but)

    def word(self, source, size=30):
        word = "q7" + "".join(self._chance.choices(_LETTERS, k=size - 2))
        self._sources[word] = source
        return word

    def secret(self, source):
        return self._chance.choice(_FORMS).format(self.word(source))

    def key(self, source):
        return _KEY.format(self.word(source, 64), self.word(source, 64))

    def _code(self, source, password):
        return (
            f'DB_PASSWORD = "{password}"\n\n\n'
            f'def connect():\n    token = "{self.secret(source)}"\n    return token\n\n\n'
            f'def signing_key():\n    return """{self.key(source)}"""\n'
        )

    def _write_the_base(self):
        repo, secret, word = self.repo, self.secret, self.word
        repo.write(".gitignore", ".env\nmemories/local-*\n")
        repo.write(".mdmem.toml", "[store]\ninclude = ['docs']\n[redact]\npatterns = ['ACME-\\w+']\n")
        repo.write(".env", f"HOST={word('an ignored file')}\nPORT={word('an ignored file')}\n")
        repo.write("src/db.py", self._code("old code", "changeme") + "\n\ndef close_pool():\n    pass\n")
        repo.write("src/steady.py", self._code("code", word("code")))
        repo.note("gone", f"The database had {secret('a deleted note')}", id="gone00000001", title="Old database")
        repo.commit(f"Add the database {secret('a subject')}\n\nIt has {secret('a commit body')}")
        (repo.root / "memories/gone.md").unlink()
        body = [
            f"The database takes {secret('a note')} and <private>{word('private text')}</private>.",
            f"%%{word('an aside')}%% See [[Database rules]]. <!-- {word(UNPUBLISHED[1])} --> Call `close_pool`.",
            f"<private>\n# {word('private text')}\n\n[a link]({word('private text')}.md)\n</private>",
            f"## Why\n\n%%\n{word('an aside')}\n\n%%\n\n```\n{self.key('a key in a note')}\n```",
            f"password: {word('a note')}",
        ]
        keys = {"description": secret("a header"), "api_key": word("a header"), "tags": f"['{secret('a header')}']"}
        title, tied = f"Database {secret('a title')}", {"type": "decision", "files": "[src/db.py]", "pinned": "true"}
        repo.note("typed", "\n\n".join(body), id="typed0000001", title=title, **keys, **tied)
        repo.write("docs/a.rst", f"Database\n========\n\n.. {word(UNPUBLISHED[1])}\n\nIt takes {secret('a note')}\n")
        repo.note("open", f"Database.\n\n<private>{word('an unclosed tag')}\n\nMore.", id="open00000001")
        repo.note("vault", f"Database {word(UNPUBLISHED[0])}", id="vault0000001", publish="false")
        repo.note("local-mine", f"{word(OWNERS_OWN[1])} `close_pool`", title=f"Database {word(OWNERS_OWN[1])}", **tied)
        repo.note("value", 'The database\'s `DB_PASSWORD` is "changeme".', id="value0000001")
        repo.write("docs/b.md", "# Connecting\n\n`connect` always returns the token, and `HOST` is set in `.env`.\n")
        store = repo.store
        symbols = [f"src/{name}.py#{symbol}" for name in ("db", "steady") for symbol in ("connect", "signing_key")]
        spans = ["src/steady.py:11-12", "memories/vault.md"]
        store.add("Database rules", "It signs.", id="rules0000001", files=[*symbols, *spans])
        store.add(f"Database {word(OWNERS_OWN[0])}", private=True, files=symbols, supersedes=["rules0000001"])
        repo.commit(f"Record the database {secret('a subject')}")

    def _write_the_other_stores(self):
        repo, word, personal = self.repo, self.word, OWNERS_OWN[2]
        org = Repo.create(repo.root.with_name("org"))
        body = (
            f"Database {word(LINKED)} takes {self.secret('a linked secret')} <private>{word('private text')}</private>"
        )
        org.note("db", body, id="linked000001", title=f"Database {word(LINKED)}", type="decision", pinned="true")
        org.commit()
        repo.store.link("../org")
        repo.commit("Link the organisation's store")
        repo.store.add(
            f"Database {word(personal)}",
            f"Call `close_pool`, {word(personal)}. See [[Database rules]] and mdmem://typed0000001.",
            id="personal0001",
            personal=True,
            pinned=True,
            type="decision",
            tags=[word(personal)],
            files=["src/db.py#connect", "**/*.py"],
            supersedes=["typed0000001"],
            forbid=["token = $VALUE", "DB_PASSWORD = $VALUE"],
        )

    def _write_the_change(self):
        self.repo.git("switch", "-qc", "work")
        self.repo.write("src/db.py", self._code("new code", self.word("a changed value")))
        self.repo.note("new", f"Database {self.secret('a new note')}", title=f"New {self.secret('a new note')}")
        self.repo.commit(f"Rotate the database's keys {self.secret('a subject')}")
