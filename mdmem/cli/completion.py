"""Shell completion: the script for each shell, and the ids, tags and types that it offers."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import click

from mdmem.cli.output import emit
from mdmem.model.errors import MdmemError
from mdmem.model.memory import TYPES
from mdmem.model.query import COMMIT_TYPE
from mdmem.render.terminal import one_line
from mdmem.store import Store

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Completer = Callable[[click.Context, click.Parameter, str], "list[CompletionItem]"]
_MOST_IDS = 2000


def _completer(choices: Callable[[Store], Mapping[str, str]]) -> Completer:
    def complete(context: click.Context, _: click.Parameter, typed: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        try:
            found = choices(Store.open(context.find_root().params.get("directory") or ".", wait=False))
        except (MdmemError, OSError):
            return []
        # Some shells expand what they are offered, and tags come from whoever wrote the clone.
        safe = (value for value in found if all(each.isalnum() or each in "-_./+:" for each in value))
        return [CompletionItem(value, help=one_line(found[value]) or None) for value in safe if value.startswith(typed)]

    return complete


complete_id = _completer(
    lambda store: {hit.memory.id: hit.memory.title for hit in store.list(all=True, limit=_MOST_IDS)}
)
complete_tag = _completer(lambda store: dict.fromkeys(store.status(alerts=False).tags, ""))
complete_type = _completer(lambda store: dict.fromkeys((*TYPES, COMMIT_TYPE, *store.status(alerts=False).types), ""))
complete_domain = _completer(lambda store: dict.fromkeys(store.status(alerts=False).domains, ""))


@click.command(
    "completion",
    epilog="""\b
Examples:
  eval "$(mdmem completion bash)"     # in ~/.bashrc; zsh likewise
  mdmem completion fish | source""",
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print a shell's script for completing commands, ids and tags."""
    from click.shell_completion import get_completion_class

    completion = get_completion_class(shell)
    assert completion
    emit(completion(context.find_root().command, {}, "mdmem", "_MDMEM_COMPLETE").source())
