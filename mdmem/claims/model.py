"""A claim, and the question that it puts to the code."""

from typing import NamedTuple

ABSENT, USED, DEFINED = 0, 1, 2
"""How a file has a thing. Any use keeps it alive, but only a definition shows that it is the repository's own.

Code also calls other projects' functions and passes their flags. A note about those stays true when the last call goes.
"""


class Probe(NamedTuple):
    """One thing to look for in the code. `owner` is what qualifies it: a class, a script's runner, or a folder."""

    kind: str
    name: str
    owner: str = ""


class Claim(NamedTuple):
    """A piece of a note, and what it says the repository has. `line` and `column` count from 1."""

    kind: str
    name: str
    owner: str
    text: str
    """As the note spells it."""
    line: int
    column: int
    sentence: str = ""
    """What a rule needs of the words around the claim, such as the sentence that holds a value. Its kind says what."""
    group: int = 0
    """The items of one list, or the entries of one tree, share this number."""
    is_example: bool = False
    """Whether it follows words such as "for example", and so may be made up."""

    @property
    def probe(self) -> Probe:
        return Probe(self.kind, self.name, self.owner)
