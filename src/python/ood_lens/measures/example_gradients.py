"""Sums over the gradients of single examples, taken in one pass."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from ..batches import Batch
from .subject import NotApplicableError, Subject, shared


@dataclass
class ExampleGradients:
    """Means over the sample. The vectors have one entry for each weight."""

    mean: Tensor
    variance: Tensor
    fisher: Tensor
    """The diagonal of the Fisher information under the model's own predictions."""
    direction: Tensor
    """The mean of the gradients scaled to length 1."""
    nonzero: int = 0
    length: float = 0.0
    squared_weight_product: float = 0.0

    @property
    def second_moment(self) -> Tensor:
        return self.variance + self.mean.square()


@shared
def example_gradients(subject: Subject) -> ExampleGradients:
    size = len(subject.labels)
    mean, variance, fisher, direction = subject.weights.new_zeros(4, len(subject.weights))
    sums = ExampleGradients(mean, variance, fisher, direction)
    point = subject.weights.detach().requires_grad_()
    rows = zip(
        _single_logits(subject, point), _residuals(subject), _fisher_roots(subject), strict=True
    )
    for seen, (logits, residual, root) in enumerate(rows, start=1):
        # A well-fitted example's gradient underflows single precision, so scale it afterwards.
        scale = float(residual.abs().max()) or 1.0
        scaled = torch.autograd.grad(
            logits, point, (residual / scale).to(logits), retain_graph=True
        )[0]
        if length := float(scaled.norm()):
            sums.direction.add_(scaled, alpha=1 / length / size)
            sums.nonzero += 1
        sums.length += scale * length / size
        sums.squared_weight_product += (scale * float(scaled @ subject.weights)) ** 2 / size
        # Welford's update, which does not cancel when the gradients are alike.
        deviation = scaled.mul(scale).sub_(sums.mean)
        sums.mean.add_(deviation, alpha=1 / seen)
        sums.variance.addcmul_(deviation, deviation, value=(seen - 1) / seen / size)
        score = torch.autograd.grad(logits, point, root.to(logits))[0]
        sums.fisher.addcmul_(score, score, value=1 / size)
    return sums


def _single_logits(subject: Subject, weights: Tensor) -> Iterator[Tensor]:
    for inputs, labels in subject.batches():
        for row in range(len(labels)):
            example = subject.classifier.place(Batch(inputs, None).rows(slice(row, row + 1)))
            logits = subject.classifier.logits(example.inputs, weights)
            if len(logits) != 1:
                raise NotApplicableError("The inputs can't be split into single examples.")
            yield logits[0]


def _residuals(subject: Subject) -> Tensor:
    """The loss's gradient in the logits. Summing the other classes keeps 1 - p exact near p = 1."""
    true_class = subject.labels[:, None]
    others = subject.probabilities.scatter(1, true_class, 0.0)
    return others.scatter(1, true_class, -others.sum(1, keepdim=True))


def _fisher_roots(subject: Subject) -> Tensor:
    """A random v for each example with E[vv'] = diag(p) - pp', to cover all classes at once."""
    probabilities = subject.probabilities
    signs = (
        torch.randint(2, probabilities.shape, generator=torch.Generator().manual_seed(0)) * 2 - 1
    )
    roots = probabilities.sqrt() * signs
    return roots - probabilities * roots.sum(1, keepdim=True)
