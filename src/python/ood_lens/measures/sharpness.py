"""How fast the training loss rises around the trained weights."""

from __future__ import annotations

import torch
from torch import Tensor

from . import hessian
from .example_gradients import example_gradients
from .norm import distance_from_init, parameter_norm
from .perturbation import (
    mean_rise,
    require_full_precision,
    rise_at,
    tolerated_noise,
    tolerated_scale,
)
from .subject import Subject, shared

_ASCENT_STEPS = 5


def sam_sharpness(subject: Subject) -> float:
    return _one_step_rise(subject, 1.0, radius=0.05)


def adaptive_sharpness(subject: Subject) -> float:
    return _one_step_rise(subject, subject.weights.abs(), radius=0.5)


def worst_case_sharpness(subject: Subject) -> float:
    require_full_precision(subject)
    limit = 5e-4 * (subject.weights.abs() + 1)
    move, worst = torch.zeros_like(limit), 0.0
    for _ in range(_ASCENT_STEPS):
        ascent = subject.gradient_at(subject.weights + move).sign()
        move = (move + limit / 2 * ascent).clamp(-limit, limit)
        worst = max(worst, rise_at(subject, move))
    return worst / (1 + subject.loss)


def average_sharpness(subject: Subject) -> float:
    return mean_rise(subject, 0.01)


def pac_bayes_flatness(subject: Subject) -> float:
    return 1 / tolerated_noise(subject) ** 2


def pac_bayes_magnitude_flatness(subject: Subject) -> float:
    return 1 / tolerated_scale(subject, subject.weights.abs()) ** 2


def pac_bayes_init(subject: Subject) -> Tensor:
    return _divergence_per_example(subject, distance_from_init(subject))


def pac_bayes_origin(subject: Subject) -> Tensor:
    return _divergence_per_example(subject, parameter_norm(subject))


def hessian_trace(subject: Subject) -> float:
    return hessian.trace_and_frobenius_norm(subject)[0]


def hessian_frobenius_norm(subject: Subject) -> float:
    return hessian.trace_and_frobenius_norm(subject)[1]


def hessian_top_eigenvalue(subject: Subject) -> float:
    return hessian.top_eigenvalue(subject)


def fisher_trace(subject: Subject) -> Tensor:
    return example_gradients(subject).fisher.sum()


@shared
def loss_gradient(subject: Subject) -> Tensor:
    return subject.gradient_at(subject.weights)


def _one_step_rise(subject: Subject, shape: Tensor | float, radius: float) -> float:
    """The rise at the first-order worst point of the ellipsoid |move / shape| <= radius."""
    require_full_precision(subject)
    ascent = shape * loss_gradient(subject)
    length = float(ascent.norm())
    return rise_at(subject, radius * shape * (ascent / length)) if length else 0.0


def _divergence_per_example(subject: Subject, distance: Tensor) -> Tensor:
    """The KL divergence of two Gaussians with the tolerated noise, this far apart, over n."""
    return distance.square() / (2 * subject.training_size * tolerated_noise(subject) ** 2)
