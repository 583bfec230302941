"""`link`: adding, listing, updating and removing linked stores. Only adding and updating call a host."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from mdmem.config import CONFIG_NAME
from mdmem.files.atomic import remove_folder
from mdmem.files.copies import copies_dir, link_copy
from mdmem.git.addresses import check_address, is_local_path, shown_address
from mdmem.index.outside import open_copy
from mdmem.linking.fetching import fetch, inner_folder
from mdmem.model.errors import InvalidInputError, MdmemError, NotFoundError
from mdmem.model.remedies import Argument, Command, Message
from mdmem.model.stores import RESERVED_NAMES, StoreLink, is_link_name, not_fetched
from mdmem.workspace import Workspace
from mdmem.writing.settings import remove_table, set_table

Announce = Callable[[str, str], None]
"""Told a link's name and its address, before git is given that address."""

_MOST_SKIPPED = 5


class LinkState(NamedTuple):
    """`fetched` is None if this clone has no copy. `error` says why an update failed."""

    name: str
    url: str
    path: str
    memories: int = 0
    commit: str | None = None
    fetched: datetime | None = None
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"fetched": self.fetched and self.fetched.isoformat()}


@dataclass(frozen=True)
class LinkReport:
    links: tuple[LinkState, ...]
    warnings: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not any(link.error for link in self.links)

    def to_dict(self) -> dict[str, Any]:
        return {"links": [link.to_dict() for link in self.links], "warnings": list(self.warnings)}


def list_links(workspace: Workspace) -> LinkReport:
    report = _report(workspace, workspace.config.links)
    missing = [each.name for each in report.links if each.fetched is None]
    return replace(report, warnings=(*report.warnings, *([not_fetched(missing)] if missing else [])))


def add_link(workspace: Workspace, url: str, name: str, path: str) -> LinkReport:
    """The link is recorded only once it has been fetched."""
    check_address(url)
    if is_local_path(url) and not os.path.isabs(url) and not url.startswith("~"):
        url = os.path.relpath(workspace.cwd / url, workspace.config_path.parent).replace(os.sep, "/")
        url = url if url.startswith("../") else f"./{url}"
    name = name or re.sub(r"[^a-z0-9_]+", "-", re.split(r"[/:]", url.rstrip("/").removesuffix(".git"))[-1].lower())
    if not is_link_name(name):
        rule = f"lower-case letters, digits, `-` and `_`, and none of: {', '.join(RESERVED_NAMES)}."
        raise InvalidInputError(Message(f"{name!r} cannot name a link. Give ", Argument("name"), f" with {rule}"))
    if path and not inner_folder(path):
        raise InvalidInputError(f"the path {path!r} leads outside that repository. Name one of its folders.")
    link = StoreLink(name, url, path)
    for other in (each for each in workspace.config.links if each != link):
        if other.name == name or other[1:] == link[1:]:
            removing = Command("link", arguments=(Argument("remove", other.name),))
            cause = f"{other.name} is already linked to {shown_address(other.url)}. To change it, first run "
            raise InvalidInputError(Message(cause, removing, "."))
    try:
        fetch(workspace, link)
    except MdmemError as error:
        if link not in workspace.config.links:
            remove_folder(copies_dir(workspace, link))
        raise type(error)(Message(f"{url} was not linked: ", error.message)) from error
    set_table(workspace, "links", name, {"url": url, **({"path": path} if path else {})})
    return _report(workspace, [link])


def update_links(workspace: Workspace, names: Sequence[str], announce: Announce | None) -> LinkReport:
    """One that fails does not stop the others."""
    links, errors = [_named(workspace, name) for name in names] or workspace.config.links, {}
    for link in links:
        try:
            check_address(link.url)
            if announce:
                announce(link.name, link.url)
            fetch(workspace, link)
        except MdmemError as error:
            errors[link.name] = str(error)
    report = _report(workspace, links)
    return replace(report, links=tuple(each._replace(error=errors.get(each.name)) for each in report.links))


def remove_link(workspace: Workspace, name: str) -> LinkReport:
    link = _named(workspace, name)
    remove_table(workspace, "links", name)
    for folder in (copies_dir(workspace, link), workspace.index_dir / f"copy-{name}"):
        remove_folder(folder)
    return LinkReport((LinkState(name, shown_address(link.url), link.path),), workspace.warnings)


def _named(workspace: Workspace, name: str) -> StoreLink:
    links = {link.name: link for link in workspace.config.links}
    if name not in links:
        known = f"Use one of: {', '.join(links)}." if links else "It has no links."
        raise NotFoundError(f"{CONFIG_NAME} has no link named {name!r}. {known}")
    return links[name]


def _report(workspace: Workspace, links: Sequence[StoreLink]) -> LinkReport:
    """This also brings each copy's index up to date, so that no hook has to wait for it."""
    states, warnings = [], list(workspace.warnings)
    for link in links:
        state = LinkState(link.name, shown_address(link.url), link.path)
        if copy := link_copy(workspace, link):
            with open_copy(workspace, copy).snapshot as snapshot:
                count = len(snapshot.rows) - len(snapshot.rows.table.sessions)
                faults = [*(f"skipped {each}." for each in copy.skipped), *map(str, snapshot.problems)]
            if len(faults) > _MOST_SKIPPED:
                faults[_MOST_SKIPPED:] = [f"{len(faults) - _MOST_SKIPPED:,} more files were skipped or have problems."]
            warnings += [f"{link.name}: {fault}" for fault in faults]
            if not count:
                cause = f"{link.name} has no memories. If they are in another folder, link it with "
                warnings.append(Message(cause, Argument("path", "FOLDER"), "."))
            fetched = datetime.fromtimestamp(int(copy.fetched)).astimezone()
            state = state._replace(memories=count, commit=copy.commit, fetched=fetched)
        states.append(state)
    return LinkReport(tuple(states), tuple(warnings))
