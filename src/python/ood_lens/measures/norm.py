"""Norms of the weights, and their distance from initialisation."""

from __future__ import annotations

import math
from collections.abc import Mapping

import torch
from torch import Tensor

from .example_gradients import example_gradients
from .paths import squared_path_sum
from .subject import NotApplicableError, Subject, shared


def parameter_norm(subject: Subject) -> Tensor:
    return subject.weights.square().sum().sqrt()


def parameter_l1_norm(subject: Subject) -> Tensor:
    return subject.weights.abs().sum()


def distance_from_init(subject: Subject) -> Tensor:
    initial = subject.classifier.flatten(subject.initial_weights())
    return (subject.weights - initial).square().sum().sqrt()


def spectral_distance_from_init(subject: Subject) -> Tensor:
    initial = subject.initial_weights()
    moves = {
        name: value.detach().cpu().double() - initial[name]
        for name, value in subject.classifier.parameters.items()
    }
    return _matrix_norms(moves)[0].square().sum().sqrt()


def log_spectral_product(subject: Subject) -> Tensor:
    return _layer_norms(subject)[0].log().sum()


def log_frobenius_product(subject: Subject) -> Tensor:
    return _layer_norms(subject)[1].log().sum()


def stable_rank_sum(subject: Subject) -> Tensor:
    spectral, frobenius = _layer_norms(subject)
    return (frobenius / spectral)[spectral > 0].square().sum()


def log_spectral_complexity(subject: Subject) -> Tensor:
    return (
        log_spectral_product(subject) + (stable_rank_sum(subject) / subject.training_size).log() / 2
    )


def log_path_norm(subject: Subject) -> float:
    total = squared_path_sum(subject)
    return math.log(total) / 2 if total > 0 else -math.inf


def fisher_rao_norm(subject: Subject) -> float:
    return math.sqrt(example_gradients(subject).squared_weight_product)


@shared
def _layer_norms(subject: Subject) -> tuple[Tensor, Tensor]:
    return _matrix_norms(subject.classifier.parameters)


def _matrix_norms(parameters: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The spectral and Frobenius norms of each weight matrix or flattened kernel."""
    singular_values = [
        torch.linalg.svdvals(value.detach().cpu().double().flatten(1))
        for value in parameters.values()
        if value.ndim >= 2 and value.numel() > 0
    ]
    if not singular_values:
        raise NotApplicableError("The model has no trainable weight matrix.")
    return (
        torch.stack([values[0] for values in singular_values]),
        torch.stack([values.norm() for values in singular_values]),
    )
