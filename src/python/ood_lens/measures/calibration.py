"""Whether the model's confidence matches its accuracy on its training data."""

from __future__ import annotations

import math

import torch
from torch import Tensor
from torch.nn import functional

from .subject import Subject

_BINS = 15


def ece(subject: Subject) -> Tensor:
    return _expected_error(*_top_class(subject))


def mce(subject: Subject) -> Tensor:
    confidences, correct = _top_class(subject)
    bins = _equal_width_bins(confidences)
    counts = bins.bincount(minlength=_BINS)
    return (_bin_gaps(bins, confidences, correct) / counts)[counts > 0].max()


def adaptive_ece(subject: Subject) -> Tensor:
    confidences, correct = _top_class(subject)
    # Equal confidences share a rank, so the order of the examples does not matter.
    ranks = torch.searchsorted(confidences.sort().values, confidences)
    return _bin_gaps(ranks * _BINS // len(ranks), confidences, correct).sum() / len(ranks)


def classwise_ece(subject: Subject) -> Tensor:
    errors = [
        _expected_error(probabilities, (subject.labels == index).double())
        for index, probabilities in enumerate(subject.probabilities.T)
    ]
    return torch.stack(errors).mean()


def brier_score(subject: Subject) -> Tensor:
    return (subject.probabilities - _one_hot(subject)).square().sum(1).mean()


def temperature(subject: Subject) -> float:
    size, classes = subject.logits.shape
    # Without smoothing, the best temperature for a sample with no errors is zero.
    targets = (size * _one_hot(subject) + 1 / classes) / (size + 1)
    low, high = 1e-3, 1e3
    for _ in range(40):
        middle = math.sqrt(low * high)
        # The loss is convex in 1 / T, and this is its slope.
        slope = (((subject.logits / middle).softmax(1) - targets) * subject.logits).sum()
        low, high = (middle, high) if slope > 0 else (low, middle)
    return math.sqrt(low * high)


def _one_hot(subject: Subject) -> Tensor:
    return functional.one_hot(subject.labels, subject.logits.shape[1]).double()


def _top_class(subject: Subject) -> tuple[Tensor, Tensor]:
    confidences, classes = subject.probabilities.max(1)
    return confidences, (classes == subject.labels).double()


def _equal_width_bins(probabilities: Tensor) -> Tensor:
    return ((probabilities * _BINS).ceil().long() - 1).clamp(0, _BINS - 1)


def _bin_gaps(bins: Tensor, probabilities: Tensor, outcomes: Tensor) -> Tensor:
    """In each bin, how far the expected number of events is from the observed number."""
    return bins.bincount(probabilities - outcomes, minlength=_BINS).abs()


def _expected_error(probabilities: Tensor, outcomes: Tensor) -> Tensor:
    return _bin_gaps(_equal_width_bins(probabilities), probabilities, outcomes).sum() / len(
        outcomes
    )
