"""`triage`: one alert at a time, with a question."""

from functools import partial

import click

from mdmem.cli.batches import print_batch
from mdmem.cli.fields import report, save_from_editor
from mdmem.cli.output import emit, emit_json, json_option, note, open_store, paint, severity_option, warn
from mdmem.model.errors import InvalidInputError
from mdmem.render.terminal import counted
from mdmem.render.triage import item_text, queue_text
from mdmem.render.upkeep import written_text
from mdmem.review.triage import SETTLING_ACTIONS, QueueItem
from mdmem.store import Store

_LETTERS = {"c": "confirm", "f": "follow", "e": "edit", "s": "supersede", "a": "archive", "d": "dismiss"}
_LETTERS |= {"k": "skip", "q": "quit"}
_PROMPTS = {"follow": "[f]ollow the rename", "skip": "s[k]ip"}
_VERBS = {"confirm": "Confirmed", "follow": "Followed the rename in", "archive": "Archived", "dismiss": "Dismissed in"}


@click.command(
    "triage",
    epilog="""\b
Examples:
  mdmem triage
  mdmem triage --severity high --json""",
)
@severity_option
@click.option("--list", "only_list", is_flag=True, help="Print the queue, and ask nothing.")
@json_option
def command(severity: str, only_list: bool, as_json: bool) -> None:
    """Go through the alerts, worst first.

    Each is shown with its claim and its evidence. Answer with a letter or a word: confirm, follow (the rename), edit,
    supersede, archive, dismiss, skip or quit. A capital letter, or "all" after the word, takes every alert with the
    same cause. Nothing is committed.
    """
    store = open_store()
    if as_json or only_list:
        queue = store.triage(severity=severity)
        warn(queue.warnings)
        if as_json:
            emit_json(queue.to_dict())
        else:
            emit(queue_text(queue, paint()))
        return
    skipped: set[str] = set()
    warn((queue := store.triage(severity=severity, limit=1)).warnings)
    while queue.items:
        (item,) = queue.items
        emit(f"{item_text(item, paint(), left=queue.total)}\n")
        action, keys = _ask(item)
        if action == "quit":
            break
        try:
            _act(store, action, item, keys, skipped)
        except InvalidInputError as error:
            note("error", str(error))
        emit("")
        queue = store.triage(severity=severity, skip=skipped, limit=1)
    left = store.triage(severity=severity, limit=0).total
    emit(f"{counted(left, 'alert')} left. `mdmem triage --list` shows all." if left else "No alerts.")


def _ask(item: QueueItem) -> tuple[str, tuple[str, ...]]:
    """The action, and the alerts that it is for. The end of input quits."""
    offered = [action for action in _LETTERS.values() if action in (*item.actions, "skip", "quit")]
    question = ", ".join(_PROMPTS.get(action, f"[{action[0]}]{action[1:]}") for action in offered)
    if len(item.same_cause) > 1:
        question += f"\n(a capital letter takes all {len(item.same_cause)} alerts with this cause)"
    while True:
        try:
            word, _, rest = click.prompt(question, default="k", show_default=False).strip().partition(" ")
        except click.Abort:
            emit("")
            return "quit", ()
        action, for_all = _LETTERS.get(word.lower(), word.lower()), word.isupper() or rest.strip() == "all"
        if action in offered:
            return action, item.same_cause if for_all else (item.key,)
        note("note", f"answer with one of: {', '.join(offered)}.")


def _act(store: Store, action: str, item: QueueItem, keys: tuple[str, ...], skipped: set[str]) -> None:
    path = item.explained.memory.path
    if action in SETTLING_ACTIONS:
        seen = item.seen if keys == (item.key,) else item.all_seen
        print_batch(partial(store.settle, action, keys, seen=seen), partial(written_text, _VERBS[action]))
    elif action == "edit":
        was = store.read_source(path)
        report("Edited", save_from_editor(was, lambda text: store.rewrite(path, text, was=was)), as_json=False)
    elif action == "supersede":
        title = click.prompt("What holds now, in one line")
        why = click.prompt("Why", default="", show_default=False)
        report("Added", store.add(title, why=why, supersedes=[path]), as_json=False)
    else:
        skipped.update(keys)
