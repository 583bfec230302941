"""The folder that a site is written to. A list of the files that mdmem made tells them from everybody else's."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from mdmem.model.errors import InvalidInputError
from mdmem.workspace import real_path_inside

_LIST = ".mdmem-site"
_HEADING = "# The files that `mdmem export` wrote, and may replace."


class SiteFolder:
    """Refuses a folder that has anything in it, unless it is a site."""

    def __init__(self, folder: Path) -> None:
        self._given, self._folder = folder, Path(os.path.realpath(folder))
        listing = self._folder / _LIST
        is_listed = listing.is_file() and not listing.is_symlink()
        lines = listing.read_text("utf-8", "replace").splitlines() if is_listed else []
        is_free = not self._folder.exists() or (self._folder.is_dir() and not any(self._folder.iterdir()))
        if lines[:1] != [_HEADING] and not is_free:
            raise InvalidInputError(f"{folder} exists, and mdmem did not make it. Name a new or an empty folder.")
        # The list may have come with a clone.
        self._own = {name for name in lines[1:] if self._is_inside(name)}

    def replace_with(self, site: Path) -> None:
        """Files that others added, such as a `CNAME`, stay."""
        new = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
        for name in sorted(new - self._own):
            if os.path.lexists(self._folder / name) or not self._is_inside(name):
                raise InvalidInputError(f"{self._given / name} is in the way, and mdmem did not make it. Move it.")
        self._folder.mkdir(parents=True, exist_ok=True)
        # Listed first, so that an export that is cut short can be run again.
        self._list(new | self._own)
        for name in new:
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(site / name, self._folder / name)
        for name in self._own - new:
            with suppress(FileNotFoundError, IsADirectoryError):
                (self._folder / name).unlink()
        self._list(new)

    def _is_inside(self, name: str) -> bool:
        """Tell whether the path lies in the site's folder, with no symbolic link on the way."""
        return real_path_inside(self._folder, self._folder / name) == self._folder / name

    def _list(self, names: set[str]) -> None:
        (self._folder / _LIST).write_text("\n".join([_HEADING, *sorted(names), ""]), "utf-8")
