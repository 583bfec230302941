"""The indexes that one query reads: this store's, other repositories', the prompts', and git's past."""

from collections.abc import Iterator

from mdmem.model.errors import InvalidInputError
from mdmem.model.query import Query
from mdmem.model.remedies import Argument, Message
from mdmem.reader.reader import Reader
from mdmem.workspace import open_workspace


def sources_of(reader: Reader, query: Query, *, with_prompts: bool, with_commits: bool) -> Iterator[Reader]:
    """This store's own index comes first."""
    if query.at and (query.history or query.branches):
        others = Message(Argument("history"), " or ", Argument("branches"))
        raise InvalidInputError(Message(Argument("at"), " answers from one commit. Leave it out to use ", others, "."))
    for repository in _repositories(reader, query):
        present = repository.at(query.at) if query.at else repository
        yield present
        if with_commits:
            from mdmem.reader.commits import CommitReader

            yield CommitReader(present)
        if with_prompts:
            yield present.prompts()
        if query.history:
            yield present.history()
        if query.branches:
            yield present.branches()


def _repositories(reader: Reader, query: Query) -> list[Reader]:
    workspace = reader.workspace
    found = {workspace.config_path: reader}
    for path in query.repo:
        other = open_workspace((workspace.cwd / path).expanduser(), workspace.progress, workspace.wait)
        if not (other.config_path.exists() or (other.root / other.store).is_dir()):
            cause = f": {other.root} has no memories. Name a repository that uses mdmem."
            raise InvalidInputError(Message(Argument("repo", path), cause))
        if other.config_path not in found:
            found[other.config_path] = reader.elsewhere(other)
    return list(found.values())
