"""The sum over a ReLU network's paths of the product of their squared weights."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..batches import Batch
from .continuous_input import continuous_input, with_continuous_input
from .subject import NotApplicableError, Subject, shared

_WEIGHTED = {"linear", "conv1d", "conv2d", "conv3d"}
_SUMS = {"add", "add_", "__add__", "__iadd__"}
_POOLS = {
    f"{adaptive}{kind}_pool{rank}d"
    for adaptive in ("", "adaptive_")
    for kind in ("avg", "max")
    for rank in (1, 2, 3)
}
_UNCHANGED = _POOLS | {
    *("relu", "relu_", "leaky_relu", "dropout", "dropout1d", "dropout2d", "dropout3d", "mean"),
    *("view", "reshape", "flatten", "squeeze", "unsqueeze", "permute", "transpose", "contiguous"),
    *(
        "cat",
        "zeros_like",
        "clone",
        "to",
        "float",
        "size",
        "dim",
        "__len__",
        "__get__",
        "__getitem__",
    ),
}


@shared
def squared_path_sum(subject: Subject) -> float:
    inputs, _ = next(subject.batches())
    example = Batch(inputs, None).rows(slice(1)).inputs
    ones = torch.ones_like(continuous_input(example), device="cpu").as_subclass(_Signal)
    with torch.no_grad():
        outputs = subject.classifier.logits(with_continuous_input(example, ones))
    return float(outputs.as_subclass(Tensor).sum())


class _Signal(Tensor):
    """Squares the weights that it meets, and stops at an operation that paths don't describe.

    Following the tensor finds what a look at the modules would miss, such as a functional GELU.
    """

    @classmethod
    def __torch_function__(
        cls,
        func: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        name, kwargs = func.__name__, kwargs or {}
        if name == "log_softmax":
            return args[0]
        if name == "batch_norm" and func is functional.batch_norm:
            return _squared_batch_norm(inspect.signature(func).bind(*args, **kwargs).arguments)
        if name in _WEIGHTED:
            args = tuple(_squared(value) for value in args)
            kwargs = {key: _squared(value) for key, value in kwargs.items()}
        elif name not in _UNCHANGED and not (
            name in _SUMS and all(isinstance(part, cls) for part in args)
        ):
            raise NotApplicableError(
                f"Path norms are defined for ReLU networks, and this model uses {name.strip('_')}."
            )
        return super().__torch_function__(func, types, args, kwargs)  # type: ignore[no-untyped-call]


def _squared(value: Any) -> Any:
    """In double precision, since the sum grows exponentially with depth."""
    if isinstance(value, _Signal):
        return value.to(torch.float64)
    return value.cpu().double().square() if isinstance(value, Tensor) else value


def _squared_batch_norm(call: Mapping[str, Any]) -> Tensor:
    """At evaluation, batch normalisation is one weight and one bias for each channel."""
    if call["running_var"] is None:
        raise NotApplicableError("Path norms need batch normalisation to keep running statistics.")
    signal = call["input"].as_subclass(Tensor)

    def channels(name: str, default: float = 0.0) -> Tensor:
        value: Tensor = torch.tensor([default]) if call.get(name) is None else call[name]
        return value.cpu().double().reshape(-1, *[1] * (signal.ndim - 2))

    weight = channels("weight", 1.0) / (channels("running_var") + call.get("eps", 1e-5)).sqrt()
    bias = channels("bias") - weight * channels("running_mean")
    result: Tensor = (weight.square() * signal + bias.square()).as_subclass(_Signal)
    return result
