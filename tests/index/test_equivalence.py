"""Whatever happens to a checkout, the updated index answers exactly as one built from nothing."""

import random
import shutil

import pytest

from mdmem import Store
from tests.support import STRESS

WORDS = "cache caching token queue retry retries deploy schema index lock session load_user_cart 消息 running".split()
QUERIES = ["cache token retry", "queue AND NOT lock", '"schema index" deploy', "runni* 消息", "user cart", "cachng", ""]


class Walk:
    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)
        self.made = 0

    def files(self):
        return sorted((self.repo.root / "memories").rglob("*.md"))

    def words(self, count):
        return " ".join(self.random.choices(WORDS, k=count))

    def name(self):
        self.made += 1
        return f"{self.random.choice(['', 'sub/'])}{self.random.choice(WORDS)}-{self.made}"

    def branch(self):
        return self.random.choice(["main", "one", "two"])

    def add(self):
        name, body = self.name(), "\n".join(self.words(6) for _ in range(self.random.randint(1, 6)))
        keys = {"id": f"a{self.made:011}", "title": self.words(2), "created": f"2020-01-{self.random.randint(10, 28)}"}
        if self.random.random() < 0.3:
            keys["supersedes"] = f"a{self.random.randint(1, self.made):011}"
        self.repo.note(name, body, **(keys if self.random.random() < 0.7 else {}))

    def edit(self):
        for file in self.pick():
            file.write_text(file.read_text() + self.words(3) + "\n")

    def delete(self):
        for file in self.pick():
            file.unlink()

    def rename(self):
        for file in self.pick():
            file.rename(self.repo.note(self.name()))

    def pick(self):
        return self.random.sample(self.files(), min(1, len(self.files())))

    def commit(self):
        self.repo.commit(date=f"2021-02-{self.random.randint(10, 28)}T10:00:00Z")

    def switch(self):
        self.commit()
        self.repo.git("switch", "-q", self.branch(), check=False)

    def merge(self):
        self.commit()
        self.repo.git("merge", "-q", "--no-edit", self.branch(), check=False)

    def rebase(self):
        self.commit()
        self.repo.git("rebase", "-q", self.branch(), check=False)
        self.repo.git("rebase", "--abort", check=False)

    def stash(self):
        self.repo.git("stash", *self.random.choice([["-u"], ["pop"]]), check=False)

    def reset(self):
        self.repo.git("reset", "-q", self.random.choice(["--hard", "--soft", "--mixed"]), "HEAD~", check=False)

    def step(self):
        moves = [self.add] * 4 + [self.edit] * 2 + [self.delete, self.rename, self.commit, self.switch]
        move = self.random.choice([*moves, self.switch, self.merge, self.rebase, self.stash, self.reset])
        move()
        return move.__name__


def answers(store):
    found = [store.search(query, limit=100, explain=True).to_dict() for query in QUERIES]
    return [*found, store.deep("cache schema", limit=100).to_dict()]


@pytest.mark.parametrize("seed", range(30 if STRESS else 3))
def test_an_updated_index_answers_as_a_fresh_one(repo, seed):
    walk = Walk(repo, seed)
    repo.write(".mdmem.toml", "[deep]\nrecency = 0\n")
    for _ in range(6):
        walk.add()
    walk.commit()
    repo.git("branch", "one")
    repo.git("branch", "two")
    store, index, aside = Store.open(repo.root), repo.root / ".git/mdmem-index", repo.root / ".git/aside"
    moves, hits = [], 0
    for _ in range(150 if STRESS else 45):
        moves.append(walk.step())
        updated = answers(store)
        index.rename(aside)
        assert updated == answers(store), moves
        shutil.rmtree(index)
        aside.rename(index)
        hits += updated[0]["total"]
    assert hits > len(moves)
