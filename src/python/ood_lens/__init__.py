"""Log a PyTorch classifier's scores and generalization measures for OOD Lens."""

from .probe import EvalSet, Probe

__all__ = ["EvalSet", "Probe"]
