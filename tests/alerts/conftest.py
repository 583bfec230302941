import pytest

CART = """MAX_RETRIES = 3


def load_cart(user, proxies=None):
    return fetch_rows(user, MAX_RETRIES)


class Timer:
    def elapsed(self):
        return 0
"""


@pytest.fixture
def shop(repo):
    repo.write("shop/cart.py", CART)
    repo.write("shop/_compat.py", "".join(f"SHIM_{number} = {number}\n" for number in range(9)))
    repo.commit("Start")
    return repo


@pytest.fixture
def dead():
    def subjects(repo, *paths):
        findings = repo.store.check(paths).findings
        return [finding.subject for finding in findings if finding.rule == "dead-mention"]

    return subjects
