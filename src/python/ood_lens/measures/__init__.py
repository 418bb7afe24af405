"""The measures of catalogue.json. Each is the function of its name in its family's module."""

from __future__ import annotations

import difflib
import json
import math
from collections.abc import Collection
from pathlib import Path

from . import calibration, information_criteria, margin, norm, optimization, output, sharpness
from .subject import NotApplicableError, Subject

__all__ = ["Subject", "compute", "select"]

_MODULES = {
    "norm": norm,
    "margin": margin,
    "sharpness": sharpness,
    "optimization": optimization,
    "information-criteria": information_criteria,
    "output": output,
    "calibration": calibration,
}
_CATALOGUE = json.loads((Path(__file__).parent.parent / "catalogue.json").read_bytes())
_FAMILIES: dict[str, str] = {entry["name"]: entry["family"] for entry in _CATALOGUE}


def select(wanted: Collection[str] | None) -> list[str]:
    """The measures that these names of measures and families stand for."""
    if wanted is None:
        return list(_FAMILIES)
    wanted = [wanted] if isinstance(wanted, str) else wanted
    known = [*_MODULES, *_FAMILIES]
    for name in wanted:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"Families: {', '.join(_MODULES)}."
            raise ValueError(f"No measure or family is called {name!r}. {hint}")
    return [name for name, family in _FAMILIES.items() if name in wanted or family in wanted]


def compute(subject: Subject, names: list[str]) -> tuple[dict[str, float], dict[str, str]]:
    """The values, and the reason for each measure that has none."""
    if subject.has_diverged:
        return dict.fromkeys(names, math.nan), {}
    values, skipped = {}, {}
    for name in names:
        try:
            values[name] = float(getattr(_MODULES[_FAMILIES[name]], name)(subject))
        except NotApplicableError as reason:
            skipped[name] = str(reason)
        except Exception as error:
            # The model has run on this sample, so the cause is something like a missing second
            # derivative or a full GPU, which should not end someone's training run.
            first_line = str(error).partition("\n")[0]
            skipped[name] = f"It failed on this model with {type(error).__name__}: {first_line}"
    return values, skipped
