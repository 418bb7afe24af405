"""The models that a run has to score."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from torch import nn

from .checkpoints import Checkpoint, weight_files
from .digests import stamp
from .messages import NotNowError
from .scores import Slot
from .tasks import Task


@dataclass(frozen=True)
class Target:
    """A checkpoint or a baseline."""

    title: str
    slot: Slot
    weights: Callable[[], str]
    load: Callable[[], nn.Module]
    checkpoint: Checkpoint | None = None
    task: Task | None = None

    def loaded(self) -> tuple[str, nn.Module]:
        """The digest of the weights, and the model that has those very weights."""
        if self.checkpoint is None:
            return self.weights(), self.load()
        path = self.checkpoint.path
        try:
            before = stamp(weight_files(path))
            loaded = self.weights(), self.load()
            unchanged = stamp(weight_files(path)) == before
        except Exception as error:
            if not path.exists():
                raise NotNowError("It was deleted before its turn.") from error
            raise
        if not unchanged:
            raise NotNowError("It is still being saved.")
        return loaded
