"""The model's continuous input, for the measures that vary or replace it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import torch
from torch import Tensor

from ..batches import Batch, tensors_in
from .subject import NotApplicableError, Subject


def continuous_input(inputs: Any) -> Tensor:
    if isinstance(inputs, Mapping):
        inputs = [value for key, value in inputs.items() if "mask" not in key]
    found = [tensor for tensor in tensors_in(inputs) if tensor.is_floating_point()]
    if len(found) != 1:
        count = "several" if found else "none (token ids are not continuous)"
        raise NotApplicableError(f"It needs one continuous input, and the model has {count}.")
    return found[0]


def with_continuous_input(inputs: Any, replacement: Tensor) -> Any:
    original = continuous_input(inputs)
    return Batch(inputs, None).map(lambda part: replacement if part is original else part).inputs


def input_gradient_lengths(subject: Subject, score: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """For each example, the length of the gradient of score(logits, labels) in the input."""

    def lengths() -> Iterator[Tensor]:
        for inputs, labels in subject.batches():
            point = continuous_input(inputs).detach().requires_grad_()
            logits = subject.classifier.logits(with_continuous_input(inputs, point.clone()))
            gradient = torch.autograd.grad(score(logits, labels).sum(), point)[0]
            yield gradient.cpu().double().reshape(len(labels), -1).norm(dim=1)

    return torch.cat(list(lengths()))
