"""Training loss plus a penalty for complexity, divided by the size of the training set."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from .example_gradients import example_gradients
from .perturbation import noisy_losses, tolerated_noise
from .subject import NotApplicableError, Subject


def aic(subject: Subject) -> float:
    return 2 * subject.loss + 2 * len(subject.weights) / subject.training_size


def aicc(subject: Subject) -> float:
    count, size = len(subject.weights), subject.training_size
    if size <= count + 1:
        raise NotApplicableError("AICc needs more training examples than parameters.")
    return 2 * subject.loss + 2 * count / (size - count - 1)


def bic(subject: Subject) -> float:
    size = subject.training_size
    return 2 * subject.loss + len(subject.weights) * math.log(size) / size


def tic(subject: Subject) -> Tensor:
    size, gradients = subject.training_size, example_gradients(subject)
    effective_count = (gradients.second_moment / (gradients.fisher + 1 / size)).sum()
    return 2 * subject.loss + 2 * effective_count / size


def tic_trace_ratio(subject: Subject) -> Tensor:
    gradients = example_gradients(subject)
    if not gradients.fisher.any():
        raise NotApplicableError("The Fisher information is zero.")
    return gradients.second_moment.sum() / gradients.fisher.sum()


def waic(subject: Subject) -> Tensor:
    losses = torch.stack(list(noisy_losses(subject, tolerated_noise(subject))))
    log_predictive = (-losses).logsumexp(0) - math.log(len(losses))
    return 2 * (losses.var(0, correction=0) - log_predictive).mean()
