"""Every score that was ever made for a run, and which of them its log shows.

Scores are only added. Each is filed under the weights and the method that made it. The log shows
one set of weights for each step and one method for each set, and the rest are kept aside.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

HYPOTHESIS_ONLY = "hypothesis_only_"


class Slot(NamedTuple):
    """A model's place in the log. A baseline shares a step, and has a prefix to its metrics."""

    step: int
    prefix: str = ""


class Key(NamedTuple):
    slot: Slot
    weights: str
    set: str
    method: str


@dataclass
class Scores:
    values: dict[Key, dict[str, Any]] = field(default_factory=dict)
    shown_weights: dict[Slot, str] = field(default_factory=dict)
    shown_methods: dict[str, str] = field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each method, what it was made of."""
    facts: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each method, its set's size, classes and majority."""
    sets: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What the log declares of each set."""
    digests: dict[str, str] = field(default_factory=dict)
    hparams: dict[str, object] = field(default_factory=dict)
    beginning: str = ""
    """A digest of the first loss that the Trainer logged, which a resumed run keeps."""
    left_over: dict[str, str] = field(default_factory=dict)
    """The weights of an earlier training, each with those of its checkpoint that was replaced."""
    finished: bool = False

    def shown(self) -> list[Key]:
        return [key for key in self.values if self.is_shown(key)]

    def is_shown(self, key: Key) -> bool:
        return (
            self.shown_weights.get(key.slot) == key.weights
            and self.shown_methods.get(key.set) == key.method
        )

    def is_left_over(self, weights: str) -> bool:
        """They count again once the checkpoint that they descend from is back."""
        replaced = self.left_over.get(weights)
        return replaced is not None and replaced not in self.shown_weights.values()

    def stranded(self, name: str, method: str, coming: Collection[Slot] = ()) -> list[Slot]:
        """The set's scores that would leave the log if it showed this method."""
        if self.shown_methods.get(name, method) == method:
            return []
        current = [
            key
            for key in self.values
            if key.set == name and self.shown_weights.get(key.slot) == key.weights
        ]
        covered = {*coming, *(key.slot for key in current if key.method == method)}
        # A baseline is the same at whichever step it is logged.
        baselines = {slot.prefix for slot in covered} - {""}
        shown = {key.slot for key in current if self.is_shown(key)}
        return sorted(slot for slot in shown - covered if slot.prefix not in baselines)

    def show_method(self, name: str, method: str, tags: Mapping[str, str]) -> None:
        kind = {key: value for key, value in self.sets.get(name, {}).items() if key == "kind"}
        self.shown_methods[name] = method
        self.sets[name] = {**kind, **tags, **self.facts[method]}
