"""An alert ends only when its claim is rewritten, the code fits again, or somebody deals with that very alert."""

import random
import shutil

import pytest

from tests.support import STRESS


def alerts(repo):
    return {(each.rule, each.subject, each.severity) for each in repo.store.check().findings if each.alert}


def of_hit(repo, query):
    return [(each.severity, each.message) for each in repo.store.search(query).hits[0].alerts]


def tied(repo, path, code, title, tie):
    repo.write(path, code)
    repo.commit()
    memory = repo.store.add(title, files=[tie]).memory
    repo.commit()
    return memory


def test_a_new_tag_does_not_end_the_alert_of_a_whole_file(shop):
    shop.note("cart", "It has `MAX_RETRIES` of 3.", id="cart01", files="[shop/cart.py]")
    shop.commit()
    shop.replace("shop/cart.py", "= 3", "= 9")
    shop.commit()
    before = alerts(shop)
    shop.run("edit", "cart01", "--add-tag", "db")
    shop.commit()
    assert alerts(shop) == before and ("changed-value", "3", "high") in before


def test_a_private_memory_keeps_its_alerts_when_a_typo_is_fixed(shop):
    memory = shop.store.add("Cart", "Call `load_cart`, then `Timer.elapsed`. Teh end.", private=True).memory
    shop.write("shop/cart.py", "class Timer: ...\n")
    shop.commit()
    before = of_hit(shop, "cart")
    shop.store.edit(memory.id, body=memory.body.replace("Teh", "The"))
    assert of_hit(shop, "cart") == before and len(before) == 2


def test_a_claim_keeps_its_date_when_its_paragraph_is_wrapped_narrowly(shop):
    wide = "The cart calls\n`load_cart` and retries `MAX_RETRIES`\n(3) times.\nThe shims are elsewhere."
    shop.note("cart", wide)
    shop.commit()
    shop.replace("shop/cart.py", "= 3", "= 9")
    shop.commit()
    shop.note("cart", "The cart calls\n`load_cart` and\nretries\n`MAX_RETRIES`\n(3) times. The shims are elsewhere.")
    assert alerts(shop) == {("changed-value", "3", "high")}
    shop.note("cart", wide.replace(" ", "\n"))
    assert alerts(shop) == {("changed-value", "3", "high")}


def test_following_one_rename_leaves_the_other_alert_on_its_line(shop):
    shop.note("both", "See `shop/cart.py` and `shop/_compat.py`.")
    shop.commit()
    shop.git("mv", "shop/cart.py", "shop/basket.py")
    shop.git("rm", "-q", "shop/_compat.py")
    shop.commit()
    shop.run("check", "--fix")
    shop.commit()
    assert alerts(shop) == {("dead-mention", "shop/_compat.py", "high")}


def test_dismissing_a_low_alert_does_not_hide_a_later_deletion(repo):
    memory = tied(repo, "a.py", "def run():\n    return go()\n", "It runs", "a.py#run")
    repo.write("a.py", "def run():\n    return stop()\n")
    repo.commit()
    repo.run("dismiss", memory.id, "stale-tie", "a.py#run")
    assert alerts(repo) == set()
    repo.write("a.py", "x = 1\n")
    assert alerts(repo) == {("stale-tie", "a.py#run", "high")}


def test_a_value_that_was_recorded_between_two_uncommitted_changes(shop):
    shop.replace("shop/cart.py", "= 3", "= 5")
    shop.store.add("We retry 5 times", files=["shop/cart.py#MAX_RETRIES"])
    shop.replace("shop/cart.py", "= 5", "= 8")
    assert of_hit(shop, "retry") == [("high", "says 5; `MAX_RETRIES` is now 8")]


@pytest.mark.parametrize("rest", ["returns None if the cart does not exist", "skips deprecated coupons"])
def test_a_word_in_the_sentence_does_not_silence_it(shop, rest):
    shop.note("cart", f"`load_cart` {rest}.")
    shop.commit()
    shop.write("shop/cart.py", "")
    assert alerts(shop) == {("dead-mention", "load_cart", "high")}


def test_a_value_is_checked_although_the_memory_is_tied_to_other_lines(shop):
    shop.store.add("`MAX_RETRIES` is 3", files=["shop/cart.py#Timer"])
    shop.commit()
    shop.replace("shop/cart.py", "= 3", "= 9")
    assert alerts(shop) == {("changed-value", "3", "high")}


def test_a_value_is_lost_although_the_same_digit_stays_elsewhere(repo):
    tied(repo, "a.py", "def run(n):\n    sleep(1)\n    return n + 1\n", "Run waits 1 second", "a.py#run")
    repo.replace("a.py", "sleep(1)", "sleep(3)")
    assert alerts(repo) == {("changed-value", "1 second", "high")}


def test_a_test_that_asserts_absence_keeps_nothing_alive_and_a_module_may_become_a_folder(repo):
    repo.write("a.py", "def show():\n    return {'child_ids': []}\n")
    repo.write("src/config.rs", "".join(f"pub fn f{number}() {{}}\n" for number in range(9)))
    repo.note("out", "It gives `child_ids`. See `config.rs`.")
    repo.commit()
    repo.write("a.py", "def show():\n    return {}\n")
    repo.write("tests/test_a.py", 'assert "child_ids" not in out\n')
    (repo.root / "src/config").mkdir()
    repo.git("mv", "src/config.rs", "src/config/mod.rs")
    repo.commit()
    found = {each.subject: each.alert.replacement for each in repo.store.check().findings}
    assert found == {"child_ids": "", "config.rs": "config/mod.rs"}


def test_one_changed_string_is_one_alert(repo):
    tied(repo, "a.py", 'def header():\n    return "x-shop-token"\n', "The header is `x-shop-token`", "a.py#header")
    repo.replace("a.py", "x-shop-token", "x-store-token")
    assert [rule for rule, _, _ in alerts(repo)] == ["changed-value"]


def test_a_rust_function_returns_its_last_expression_and_is_found_inside_a_macro(repo):
    code = "impl A {\n    fn size(&self) -> u32 { 16 }\n}\nfn open() {\n    go();\n}\n"
    tied(repo, "a.rs", code, "The size is 16", "a.rs#A.size")
    repo.store.add("Opening is slow", files=["a.rs#open"])
    repo.commit()
    wrapped = "cfg_if! {\n    if #[cfg(unix)] {\nfn open() {\n    go();\n}\n    }\n}\n"
    repo.write("a.rs", code.replace("16", "32").partition("fn open")[0] + wrapped)
    assert of_hit(repo, "size") == [("high", "says 16; `A.size` now returns 32")]
    assert of_hit(repo, "opening") == []


def test_code_that_does_not_parse_is_not_checked(repo):
    tied(repo, "a.py", "def first(): ...\n\n\ndef second():\n    return 1\n", "Second is slow", "a.py#second")
    repo.write("a.py", 'first = ("""\n\n\ndef second():\n    return 1\n')
    assert [each.state for each in repo.store.search("second").hits[0].ties] == ["not checked"]


def test_a_rule_whose_folder_moved(repo):
    repo.write("src/api/a.py", "x = 1\n")
    repo.note("rule", "Validate input.", paths='["src/api/**"]')
    repo.commit()
    repo.git("mv", "src/api", "src/http")
    repo.commit()
    assert of_hit(repo, "validate") == [("low", "src/api/** has moved to src/http/**")]


@pytest.mark.parametrize("other", ["sixty", "forty-five"])
def test_any_two_numbers_in_words_conflict(repo, other):
    repo.note("a", title="Keep logs for thirty days", type="decision")
    repo.note("b", title=f"Keep logs for {other} days", type="decision")
    assert {rule for rule, _, _ in alerts(repo)} == {"possible-conflict"}


def test_minified_code_is_searched_and_not_parsed(shop, monkeypatch):
    shop.write("app.js", "function pad(){return 1};" * 40_000 + "function drawChart(){}")
    shop.note("chart", "Call `drawChart`.")
    shop.commit()
    monkeypatch.setattr("mdmem.code.syntax.parse", pytest.fail)
    assert alerts(shop) == set()


NOTE = "Teh cart calls `load_cart` and retries `MAX_RETRIES` (3) times. The shims are in `shop/_compat.py` for now."
RAISED = {("dead-mention", "load_cart", "high"), ("changed-value", "3", "high")}


def path_of(repo):
    return repo.store.get("cart01").memory.path


def tag(repo, chance):
    repo.run("edit", "cart01", "--add-tag", f"t{chance.randrange(999)}")


def fix_a_typo(repo, chance):
    text = repo.read(path_of(repo))
    repo.write(path_of(repo), text.replace("Teh", "The") if "Teh" in text else text.replace("The cart", "Teh cart"))


def reflow(repo, chance):
    header, _, body = repo.read(path_of(repo)).rpartition("---\n")
    repo.write(path_of(repo), f"{header}---\n" + "".join(word + chance.choice("   \n") for word in body.split()))


def move(repo, chance):
    (repo.root / path_of(repo)).rename(repo.root / f"memories/moved{chance.randrange(999)}.md")


def dismiss_another(repo, chance):
    repo.run("dismiss", "cart01", "dead-mention", "shop/_compat.py")


def commit(repo, chance):
    repo.write("other.txt", str(chance.random()))
    repo.commit()


def squash(repo, chance):
    repo.git("reset", "-q", "--soft", "base")
    commit(repo, chance)


def rebase(repo, chance):
    commit(repo, chance)
    repo.git("switch", "-q", "base")
    repo.write("upstream.txt", str(chance.random()))
    repo.commit()
    repo.git("rebase", "-q", "base", "work")


@pytest.mark.parametrize("seed", range(100 if STRESS else 8))
def test_edits_that_leave_the_claim_alone_leave_its_alert_with_a_warm_cache_or_none(shop, seed):
    chance = random.Random(seed)
    shop.note("cart", NOTE, id="cart01", title="How the cart loads")
    shop.commit()
    shop.git("branch", "base")
    shop.git("switch", "-qc", "work")
    shop.write("shop/cart.py", "MAX_RETRIES = 9\n")
    shop.git("rm", "-q", "shop/_compat.py")
    for step in chance.choices([tag, fix_a_typo, reflow, move, dismiss_another, commit, squash, rebase], k=7):
        step(shop, chance)
        assert alerts(shop) >= RAISED, step.__name__
    warm = shop.store.check().findings
    shutil.rmtree(shop.root / ".git/mdmem-index")
    assert shop.store.check().findings == warm
