from mdmem.sessions.changes import EXPLANATION_BYTES, FileChanges, shorten


def explain(before, after, prompt_between=False):
    changes = FileChanges()
    changes.replied(before)
    changes.edited("src/pool.py", "", explained=True)
    if prompt_between:
        changes.prompted()
    changes.replied(after)
    return changes.take()["src/pool.py"]


def test_the_passage_that_names_the_file_explains_it():
    assert explain("Plan:\n- bound pool.py\n- tidy spool.py", "Done with pool.py") == "bound pool.py"


def test_a_later_reply_adds_what_it_says_about_the_file():
    assert explain("Let me fix it:", "Done.\n\n- pool.py is bounded") == "Let me fix it. pool.py is bounded"
    assert explain("Let me fix it:\n```\ncode\n```", "Done.") == "Let me fix it."


def test_the_answer_to_another_prompt_explains_nothing():
    assert explain("", "It is sunny.", prompt_between=True) == ""


def test_explanations_stay_short_however_many_the_edits():
    changes = FileChanges()
    for number in range(1500):
        changes.replied(f"Step {number}.")
        changes.edited("a.py", str(number), explained=True)
    explanation = changes.take()["a.py"]
    assert explanation.startswith("Step 0. Step 1.")
    assert len(explanation) <= EXPLANATION_BYTES + 1


def test_shortening_keeps_words_and_characters_whole():
    assert shorten("one two\nthree", 10) == "one two…"
    assert shorten("订单服务", 10) == "订单服…"
