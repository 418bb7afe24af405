"""The size and the noise of the gradients that training would follow next."""

from __future__ import annotations

from torch import Tensor
from torch.nn import functional

from .continuous_input import input_gradient_lengths
from .example_gradients import example_gradients
from .sharpness import loss_gradient
from .subject import NotApplicableError, Subject


def gradient_norm(subject: Subject) -> Tensor:
    return loss_gradient(subject).square().sum().sqrt()


def example_gradient_norm(subject: Subject) -> float:
    return example_gradients(subject).length


def gradient_variance(subject: Subject) -> Tensor:
    return example_gradients(subject).variance.sum()


def gradient_noise_scale(subject: Subject) -> Tensor:
    signal = example_gradients(subject).mean.square().sum()
    if signal == 0:
        raise NotApplicableError("The mean gradient is zero.")
    return gradient_variance(subject) / signal


def gradient_snr(subject: Subject) -> Tensor:
    gradients = example_gradients(subject)
    varying = gradients.variance > 0
    if not varying.any():
        raise NotApplicableError("Every example has the same gradient.")
    return (gradients.mean.square() / gradients.variance)[varying].mean()


def gradient_alignment(subject: Subject) -> Tensor:
    gradients = example_gradients(subject)
    count = gradients.nonzero
    if count < 2:
        raise NotApplicableError("Fewer than two examples have a gradient.")
    # The squared sum of unit vectors holds every pair's cosine, and a 1 for each vector itself.
    total = (gradients.direction * len(subject.labels)).square().sum()
    return (total - count) / (count * (count - 1))


def input_gradient_norm(subject: Subject) -> Tensor:
    def losses(logits: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(logits, labels, reduction="none")

    return input_gradient_lengths(subject, losses).mean()
