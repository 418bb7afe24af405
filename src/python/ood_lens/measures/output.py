"""What the model's outputs on its training data look like."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from .subject import Subject


def cross_entropy(subject: Subject) -> float:
    return subject.loss


def entropy(subject: Subject) -> Tensor:
    entropies: Tensor = torch.special.entr(subject.probabilities).sum(1)
    return entropies.mean()


def confidence(subject: Subject) -> Tensor:
    return subject.probabilities.amax(1).mean()


def probability_gap(subject: Subject) -> Tensor:
    best = subject.probabilities.topk(2).values
    return (best[:, 0] - best[:, 1]).mean()


def logit_norm(subject: Subject) -> Tensor:
    centred = subject.logits - subject.logits.mean(1, keepdim=True)
    return centred.square().sum(1).sqrt().mean()


def energy(subject: Subject) -> Tensor:
    return -subject.logits.logsumexp(1).mean()


def prediction_nuclear_norm(subject: Subject) -> float:
    size, classes = subject.probabilities.shape
    nuclear = float(torch.linalg.svdvals(subject.probabilities).sum())
    return nuclear / math.sqrt(size * min(size, classes))
