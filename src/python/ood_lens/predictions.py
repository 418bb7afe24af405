"""A model's outputs on a set: its scores, its description and its per-example file."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from .batches import Batch
from .classifier import Classifier

_UNLABELLED = -1


@dataclass(frozen=True)
class Predictions:
    logits: Tensor
    """On the CPU, in double precision."""
    labels: Tensor
    """Negative for an example with no label."""

    def scores(self) -> dict[str, float]:
        known = self.labels >= 0
        if not known.any():
            return {}
        logits, labels = self.logits[known], self.labels[known]
        # argmax picks a class even from NaN, which would make a diverged model look like chance.
        accuracy = (logits.argmax(1) == labels).double().mean()
        return {
            "accuracy": torch.nan if logits.isnan().any() else float(accuracy),
            "loss": float(torch.nn.functional.cross_entropy(logits, labels)),
        }

    def description(self) -> dict[str, float]:
        labels = self.labels[self.labels >= 0]
        facts = {"size": len(labels) or len(self.labels), "classes": self.logits.shape[1]}
        if len(labels) == 0:
            return {**facts}
        return {**facts, "majority": int(labels.bincount().max()) / len(labels)}

    def write_csv(self, path: Path) -> None:
        confidences, classes = self.logits.softmax(1).max(1)
        rows = zip(self.labels.tolist(), classes.tolist(), confidences.tolist(), strict=True)
        lines = ["id,label,prediction,confidence\n"] + [
            f"{index},{label if label >= 0 else ''},{prediction},{confidence:.6g}\n"
            for index, (label, prediction, confidence) in enumerate(rows)
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        # OOD Lens follows the folder, and half a file would read as a smaller set.
        partial = path.with_suffix(".partial")
        partial.write_bytes("".join(lines).encode())
        partial.replace(path)


def predict(classifier: Classifier, batches: Iterable[Batch]) -> Predictions:
    all_logits, all_labels = [], []
    for batch in batches:
        with torch.no_grad():
            logits = classifier.logits(classifier.place(batch).inputs).cpu().double()
        labels = torch.full((len(logits),), _UNLABELLED) if batch.labels is None else batch.labels
        _check_labels(logits, labels)
        all_logits.append(logits)
        all_labels.append(labels.cpu())
    if not all_logits:
        raise ValueError("The data has no examples.")
    predictions = Predictions(torch.cat(all_logits), torch.cat(all_labels))
    _warn_of_probabilities(predictions.logits)
    return predictions


def _check_labels(logits: Tensor, labels: Tensor) -> None:
    if len(labels) != len(logits):
        raise ValueError(f"The model gave {len(logits)} rows of logits for {len(labels)} labels.")
    if int(labels.max()) >= logits.shape[1]:
        raise ValueError(
            f"The data has the label {int(labels.max())}, "
            f"but the model's classes are 0 to {logits.shape[1] - 1}."
        )


def _warn_of_probabilities(logits: Tensor) -> None:
    in_unit_range = bool(((logits >= 0) & (logits <= 1)).all())
    sum_to_one = bool(((logits.sum(1) - 1).abs() < 1e-4).all())
    if in_unit_range and sum_to_one:
        warnings.warn(
            "The model's outputs look like probabilities, but the probe reads them as logits. "
            "Pass forward=lambda model, inputs: model(inputs).log().",
            stacklevel=2,
        )
