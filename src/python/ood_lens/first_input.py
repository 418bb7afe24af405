"""What a model's first layer is given, to tell whether two callers prepare a batch alike."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn


class FirstInput:
    """Watches the layers that have weights until `close`, and changes nothing."""

    def __init__(self, model: nn.Module) -> None:
        self._seen: Tensor | None = None
        layers = (each for each in model.modules() if list(each.parameters(recurse=False)))
        self._hooks = [layer.register_forward_pre_hook(self._note) for layer in layers]

    def _note(self, _: nn.Module, given: tuple[Any, ...]) -> None:
        if self._seen is None and given and isinstance(given[0], Tensor):
            self._seen = given[0].detach().clone()

    def close(self) -> None:
        for hook in self._hooks:
            hook.remove()

    def differs_from(self, other: FirstInput) -> bool:
        """By more than mixed precision would."""
        ours, theirs = self._seen, other._seen
        if ours is None or theirs is None:
            return False
        return ours.shape != theirs.shape or not torch.allclose(
            ours.float(), theirs.float(), rtol=0.02, atol=0.01, equal_nan=True
        )
