"""What the Hugging Face and Lightning callbacks share: their options, and when they log."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping

from torch import Tensor, nn

from .batches import Data
from .classifier import Forward
from .measures import select
from .probe import DEFAULT_SAMPLES, EvalSet, Probe, check_set_names


class ScheduledProbe:
    """Logs after each epoch, or each `every_n_steps` optimizer steps, and when training ends.

    `sets` are scored as by `Probe.log_scores`. `folder` defaults to the trainer's output folder.
    `measures=[]` logs scores alone. The other arguments are those of `Probe` and its methods.
    """

    def __init__(
        self,
        sets: Mapping[str, Data | EvalSet] | None = None,
        *,
        folder: str | os.PathLike[str] | None = None,
        every_n_steps: int | None = None,
        hparams: Mapping[str, object] | None = None,
        measures: Collection[str] | None = None,
        samples: int = DEFAULT_SAMPLES,
        predictions: bool = False,
        forward: Forward | None = None,
        initial_weights: Mapping[str, Tensor] | None = None,
    ) -> None:
        # A mistake should surface now, not after the first epoch.
        check_set_names(sets or {})
        if every_n_steps is not None and every_n_steps < 1:
            raise ValueError(f"every_n_steps must be at least 1, not {every_n_steps}.")
        self._measures = select(measures)
        self._sets = sets or {}
        self._folder = folder
        self._every_n_steps = every_n_steps
        self._hparams = hparams or {}
        self._samples = samples
        self._predictions = predictions
        self._forward = forward
        self._initial_weights = initial_weights

    def _begin(
        self,
        model: nn.Module,
        step: int,
        *,
        folder: str,
        hparams: Mapping[str, object],
        batch_size: int,
        forward: Forward | None = None,
    ) -> None:
        """The keywords are the trainer's own settings, which the user's options override."""
        resumed = step > 0 and self._initial_weights is None
        self._logged_step = step
        self._probe = Probe(
            self._folder or folder,
            model,
            hparams={**hparams, **self._hparams},
            forward=self._forward or forward,
            batch_size=batch_size,
            initial_weights={} if resumed else self._initial_weights,
        )

    def _is_due(self, step: int, *, epoch_ended: bool) -> bool:
        if self._every_n_steps is None:
            return epoch_ended
        return step % self._every_n_steps == 0

    def _log(self, step: int, train: Data, sets: Mapping[str, Data | EvalSet]) -> None:
        if step == self._logged_step:
            return
        self._logged_step = step
        if sets:
            self._probe.log_scores(step, sets, predictions=self._predictions)
        if self._measures:
            self._probe.log_measures(step, train, samples=self._samples, measures=self._measures)
