"""Errors a user can act on. Each message names the cause and the remedy."""


class MdmemError(Exception):
    """The base of every error that mdmem raises on purpose."""

    @property
    def message(self) -> str:
        """The text. If it names a command or an option, it is a `Message`, which a front end can word anew."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)


class InvalidInputError(MdmemError):
    """An argument, a query or a field has a value that cannot be used."""


class NotFoundError(MdmemError):
    """A reference names no memory, or more than one."""


class ConfigError(MdmemError):
    """A settings file cannot be used."""


class GitError(MdmemError):
    """Git is missing, or could not answer."""


class StorageError(MdmemError):
    """A file could not be read or written."""


class BusyError(MdmemError):
    """Another process holds a lock for too long, or a store opened with `wait=False` would have to wait."""


class OutOfTimeError(MdmemError):
    """Work with a time limit was not done within it. Whoever set the limit catches this."""
