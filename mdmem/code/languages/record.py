"""`Language`: all that mdmem knows about one language. The sets of node types are those of its tree-sitter grammar."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

    NameReader = Callable[[Node], list[str]]


class Symbols(NamedTuple):
    """Which nodes define a symbol that a memory can be tied to."""

    names: Mapping[str, NameReader]
    """For each type of node that defines something, the function that reads the names."""
    functions: Collection[str] = ()
    classes: Collection[str] = ()
    variables: Collection[str] = ()
    """These are symbols except inside a function. In a class within a function they count again."""
    weak: Collection[str] = ()
    """These are symbols only if nothing else has their name, as a C prototype is."""
    no_scope: Collection[str] = ()
    """What is defined inside these does not take their name."""
    wrappers: Collection[str] = ()
    """Parents that belong to the definition, such as `export` and `template`."""
    decorators: Collection[str] = ()
    """Earlier siblings that belong to the definition."""


class Dialect(NamedTuple):
    """Which differences in spelling cannot change what the code does."""

    functions: Collection[str] = ()
    """The nodes that have local variables."""
    binders: str = ""
    """The nodes that bind locals, each as `node.field`, or as `node` where any child may be bound.

    Parameters are among them only if a caller cannot pass them by name.
    """
    erased: Collection[str] = ()
    """Nodes that have no effect at run time, such as TypeScript's annotations."""
    type_suffixes: Mapping[str, str] = {}
    """Nodes with an erased ending: the mark, as the `?` of `a?`, or "" for all but the first child, as in `a as B`."""
    idle: Callable[[Node, Node], Literal["comment", "annotation"] | None] | None = None
    """Given a node and its parent, tells whether the node does not run. It replaces `erased`."""
    inert: str = ""
    """A pattern for the attributes that only speak to a compiler or a linter."""
    bare: Collection[str] = ()
    """Nodes whose parentheses may be left out."""
    raw_quotes: str = ""
    """The quotes within which a backslash is a plain character."""
    placeholder: str = ""
    """A pattern for a variable in a string, where the grammar gives it no node."""
    octal: bool = False
    """Whether a leading zero makes a number octal."""
    returns_last_value: bool = False
    """Whether a function returns its last expression, as in `fn size() -> u32 { 16 }`."""


class Language(NamedTuple):
    name: str
    suffixes: str
    """Separated by spaces, as are `file_names` and `interpreters`."""
    grammar: str = ""
    """The module of its grammar, with `:function` if that is not called `language`."""
    symbols: Symbols | None = None
    """None for markdown and for data, whose symbols are headings and keys."""
    dialect: Dialect = Dialect()
    file_names: str = ""
    interpreters: str = ""
    """The programs that a `#!` line may name."""
    family: str = ""
    """Code can move unchanged between the languages of one family."""
    parse: Callable[[Callable[..., Node], bytes], Node] | None = None
    """Given the parser and the content, returns the tree. It may blank parts of the content, but keeps its offsets."""
    unwrap: Callable[[Node], Iterable[Node]] | None = None
    """Given the tree, returns the nodes that hide definitions from the grammar, as the braces of a Rust macro do."""
