"""The loss's Hessian, through its products with vectors."""

from __future__ import annotations

import math

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from .subject import Subject, shared

HUTCHINSON_DRAWS = 16
_LANCZOS_STEPS = 30
_LANCZOS_TOLERANCE = 1e-2


@shared
def trace_and_frobenius_norm(subject: Subject) -> tuple[float, float]:
    """For random signs v, E[v'Hv] is the trace and E[|Hv|^2] the squared Frobenius norm."""
    trace = squared_norm = 0.0
    for draw in subject.normal_draws(HUTCHINSON_DRAWS):
        signs = draw.sign()
        product = _times(subject, signs)
        trace += float(signs @ product) / HUTCHINSON_DRAWS
        squared_norm += float(product @ product) / HUTCHINSON_DRAWS
    return trace, math.sqrt(squared_norm)


def top_eigenvalue(subject: Subject) -> float:
    """By Lanczos. Power iteration would find a negative eigenvalue of greater size instead."""
    vector = next(subject.normal_draws(1))
    vector /= vector.norm()
    previous, coupling = torch.zeros_like(vector), 0.0
    tridiagonal = torch.zeros(_LANCZOS_STEPS + 1, _LANCZOS_STEPS + 1, dtype=torch.float64)
    for step in range(_LANCZOS_STEPS):
        product = _times(subject, vector) - coupling * previous
        tridiagonal[step, step] = diagonal = float(product @ vector)
        product -= diagonal * vector
        tridiagonal[step + 1, step] = coupling = float(product.norm())
        values, vectors = torch.linalg.eigh(tridiagonal[: step + 1, : step + 1])
        residual = coupling * abs(float(vectors[-1, -1]))
        if residual <= _LANCZOS_TOLERANCE * abs(float(values[-1])):
            break
        previous, vector = vector, product / coupling
    return float(values[-1])


def _times(subject: Subject, vector: Tensor) -> Tensor:
    point = subject.weights.detach().requires_grad_()
    product = torch.zeros_like(vector)
    # Fused attention kernels have no second derivative.
    with sdpa_kernel(SDPBackend.MATH):
        for term in subject.loss_terms(point):
            gradient = torch.autograd.grad(term, point, create_graph=True)[0]
            product += torch.autograd.grad(gradient, point, vector)[0]
    return product
