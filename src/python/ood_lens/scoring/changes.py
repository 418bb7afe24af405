"""Notices that the weights, the training or the code behind a run's scores have changed."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from ..log import flat_scalars
from . import migration
from .checkpoints import beginning_of
from .messages import say, some
from .scorer import Scorer
from .scores import Key, Scores, Slot
from .targets import Target

# People raise these to train a run for longer.
_LENGTH_OF_TRAINING = ("max_steps", "num_train_epochs")
# Another machine's arithmetic moves a loss by less.
_LOSS_TOLERANCE = 0.01
# A copy of a folder writes its files in any order, usually within this many seconds.
_COPYING_SECONDS = 60


class Changes:
    """Holds what is in a run's folder now against what was scored there.

    `weights` has the hash of each target that has scores, and `file` holds those scores.
    """

    def __init__(self, file: Path, targets: Sequence[Target], weights: dict[Slot, str]) -> None:
        self._folder = file.parent
        self._scored_at = file.stat().st_mtime if file.exists() else math.inf
        self._on_disk = {each.slot: each.checkpoint for each in targets if each.checkpoint}
        # The steps whose weights were scored before, or are the same model saved again.
        self._known: set[Slot] = set()
        self._doubt: str | None = None
        self._weights = weights
        self._targets = [each for each in targets if each.slot in weights]
        self._saved = {each.slot: each.checkpoint for each in self._targets if each.checkpoint}

    def recognise(
        self, scores: Scores, hparams: dict[str, object], beginning: str, sets: Collection[str]
    ) -> None:
        """Show the scores of the weights that are there now, where they have any."""
        scored = {(key.slot, key.weights) for key in scores.values}
        if changed := self._retrained_with(scores, hparams, beginning):
            say(
                f"{self._folder} holds a new training, with another {some(changed)}. "
                "The scores of the earlier one don't join it."
            )
            scores.shown_weights = dict.fromkeys(scores.shown_weights, "")
            scores.hparams |= hparams
            scores.beginning = beginning
        in_doubt = False
        for slot, weights in self._weights.items():
            saved_at = self._saved[slot].saved_at if slot in self._saved else None
            in_doubt |= migration.adopt_weights(scores, slot, weights, saved_at)
            if (slot, weights) in scored and not scores.is_left_over(weights):
                scores.shown_weights[slot] = weights
                self._known.add(slot)
        if in_doubt and (others := set(scores.sets) - set(sets)):
            say(
                f"The checkpoints in {self._folder} were copied or saved again since "
                f"{some(sorted(others))} were scored. Those scores are kept; to check them, "
                "give those sets again."
            )

    def _retrained_with(
        self, scores: Scores, hparams: dict[str, object], beginning: str
    ) -> list[str]:
        """The settings that differ, if the folder's checkpoints are of another training.

        A resumed run may change a setting too. But it keeps its seed and the start of its log, and
        either goes on past the steps that were scored or still has one of their checkpoints.
        """
        if self._unchanged(scores) or any(
            each.startswith(migration.UNHASHED) for each in scores.shown_weights.values()
        ):
            return []
        changed = [
            name
            for name, value in flat_scalars(hparams).items()
            if scores.hparams.get(name, value) != value and name not in _LENGTH_OF_TRAINING
        ]
        if scores.beginning and beginning not in ("", scores.beginning):
            return changed or ["first loss"]
        return changed if self._saved or "seed" in changed else []

    def _unchanged(self, scores: Scores) -> list[Slot]:
        return [slot for slot in self._saved if self._weights[slot] == scores.shown_weights[slot]]

    def set_aside_if_retrained(self, scores: Scores, key: Key, loss: float) -> None:
        """Call before `key` is shown. A loss tells of a new training where no setting does.

        If a checkpoint is now another model, the later ones that were there before can't descend
        from it. A hash alone would not do: people save a checkpoint again without its optimizer.
        Deleted earlier steps may be those that the run resumed from, unless it has replaced
        several checkpoints and left none.
        """
        earlier = key._replace(weights=scores.shown_weights.get(key.slot, ""))
        if key.slot not in self._saved or earlier == key or earlier not in scores.values:
            return
        if _is_same_loss(scores.values[earlier]["loss"], loss):
            self._known.add(key.slot)
            return
        replaced = self._saved[key.slot]
        is_resumed = bool(scores.beginning) and beginning_of(replaced) == scores.beginning
        is_first = key.slot == min(self._saved) and not is_resumed
        is_whole = is_first and len(self._saved) > 1 and not self._unchanged(scores)

        def is_stale(slot: Slot) -> bool:
            if slot in self._saved:
                return slot > key.slot and self._saved[slot].saved_at <= replaced.saved_at
            return slot not in self._weights and (is_whole or slot.step > replaced.step)

        shown = [slot for slot, weights in scores.shown_weights.items() if weights]
        stale = [slot for slot in shown if is_stale(slot)]
        for slot in stale:
            scores.left_over[scores.shown_weights[slot]] = earlier.weights
            scores.shown_weights[slot] = ""
        if stale:
            say(
                f"{self._folder} holds a new training, as {replaced.path.name} is now another "
                "model. The earlier one's later scores, and any checkpoints that it left there, "
                "don't join it."
            )
        gone = [slot.step for slot in shown if slot not in (*self._weights, *stale, Slot(0))]
        if is_first and gone:
            self._doubt = (
                f"{replaced.path} is now another model. The scores of the deleted {replaced.unit} "
                f"{some(sorted(gone))} stay, since the run may have resumed from there. If it did "
                "not, move ood-lens.jsonl away and score again."
            )

    def doubt(self, scores: Scores) -> str | None:
        """What may be of another training. One saves its steps in order, but a copy need not."""
        shown = sorted(
            slot for slot, weights in scores.shown_weights.items() if weights and not slot.prefix
        )
        for early, late in combinations(shown, 2):
            first, second = self._on_disk.get(early), self._on_disk.get(late)
            # A step that has scores and no file was saved before those scores were.
            saved_at = second.saved_at if second else self._scored_at
            is_new = early not in self._known or (second and late not in self._known)
            if first and is_new and first.saved_at > saved_at + _COPYING_SECONDS:
                return (
                    f"{first.path} was saved after {first.unit} {late.step}, so the scores in "
                    f"{self._folder} may be of two trainings. Unless its checkpoints were only "
                    "copied, move ood-lens.jsonl and the older ones away, and score again."
                )
        return self._doubt

    def edit_of_code(
        self, scores: Scores, scorer: Scorer, methods: Mapping[str, str]
    ) -> ValueError | None:
        """No hash shows an edit to the code behind --model, so one score is made again."""
        pairs = (
            (target, Key(target.slot, self._weights[target.slot], name, method))
            for target in reversed(self._targets)
            for name, method in methods.items()
        )
        target, key = next(
            ((each, key) for each, key in pairs if key in scores.values), (None, None)
        )
        if target is None or key is None:
            return None
        before = float(scores.values[key]["loss"])
        try:
            now = scorer.predict(target.loaded()[1], key.set).scores()["loss"]
        except Exception:
            # The jobs will tell what is wrong, if it is wrong for them too.
            return None
        if _is_same_loss(before, now):
            return None
        return ValueError(
            f"The code behind --model has changed: {target.title} had a loss of {before:.4g} "
            f"on {key.set}, and now has {now:.4g}. Its scores are unchanged. Undo the edit, or "
            "give the edited model a new name and pass that to --model."
        )


def _is_same_loss(before: float | str, now: float) -> bool:
    """A loss that was not finite shows nothing."""
    return not math.isfinite(float(before)) or math.isclose(
        now, float(before), rel_tol=_LOSS_TOLERANCE, abs_tol=1e-3
    )
