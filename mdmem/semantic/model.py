"""What the rest of mdmem needs from an embedding model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from mdmem.model.errors import MdmemError
from mdmem.model.remedies import Argument, Command

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
EMBED_COMMAND = Command("index", arguments=(Argument("embed"),))
INSTALL_HINT = "Install mdmem with its [semantic] extra"


class ModelError(MdmemError):
    """The embedding model is missing, or could not answer."""


class Model(Protocol):
    identity: str
    """Differs between any two models whose vectors do."""
    batch_size: int

    def embed(self, texts: Sequence[str], timeout: float) -> "Vectors":
        """One row for each text, the same whichever texts accompany it. Raises TimeoutError or ModelError."""
