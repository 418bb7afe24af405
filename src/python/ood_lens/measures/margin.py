"""How far the training examples lie on the right side of the decision boundary."""

from __future__ import annotations

import math

from torch import Tensor

from .continuous_input import input_gradient_lengths
from .norm import log_frobenius_product, log_path_norm, log_spectral_product
from .subject import NotApplicableError, Subject


def margin_mean(subject: Subject) -> Tensor:
    return _margins(subject.logits, subject.labels).mean()


def margin_p10(subject: Subject) -> Tensor:
    return _margins(subject.logits, subject.labels).quantile(0.1)


def log_spectral_margin(subject: Subject) -> Tensor:
    return _log_median_margin(subject) - log_spectral_product(subject)


def log_frobenius_margin(subject: Subject) -> Tensor:
    return _log_median_margin(subject) - log_frobenius_product(subject)


def log_path_margin(subject: Subject) -> float:
    return -log_path_norm(subject) + _log_median_margin(subject)


def input_margin(subject: Subject) -> Tensor:
    slopes = input_gradient_lengths(subject, _margins)
    if not (slopes > 0).any():
        raise NotApplicableError("The margins do not depend on the input.")
    return (_margins(subject.logits, subject.labels) / slopes)[slopes > 0].quantile(0.5)


def _margins(logits: Tensor, labels: Tensor) -> Tensor:
    true_class = labels[:, None]
    return logits.gather(1, true_class)[:, 0] - logits.scatter(1, true_class, -math.inf).amax(1)


def _log_median_margin(subject: Subject) -> float:
    # Dividing a negative margin by a norm would rank the larger norm as the better one.
    median = float(_margins(subject.logits, subject.labels).quantile(0.5))
    if median <= 0:
        raise NotApplicableError(
            "The median margin is not positive: half the sample is misclassified."
        )
    return math.log(median)
