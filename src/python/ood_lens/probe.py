"""The probe's public face."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from torch import Tensor, nn

from .batches import Data, Examples
from .classifier import Classifier, Forward, unwrap
from .failures import Failures
from .initial_weights import InitialWeights
from .isolation import isolated
from .log import Log, is_main_process, log_path, write_whole
from .measures import Subject, compute, select
from .predictions import LabelMap, Predictions, may_number_own_classes, named_classes, predict
from .text import LabelWords

Role = Literal["train", "in-domain", "ood"]
DEFAULT_SAMPLES = 512
# With this many examples for each of the model's classes, few classes are missing by chance.
_EXAMPLES_A_CLASS = 5
# A smaller set is doubted only if a random sample would this seldom miss all the later classes.
_BEYOND_CHANCE = 1e-6

# A set's name is part of a key and the name of a folder, on any system.
_SET_NAME = re.compile(r'(?!measure$)[^/\\:*?"<>|\x00-\x1f]*[^/\\:*?"<>|\x00-\x1f. ]')


@dataclass(frozen=True)
class EvalSet:
    """Data to score, with what OOD Lens would otherwise have to guess from its name."""

    data: Data
    role: Role | None = None
    kind: str | None = None
    """The kind of shift, such as "corruption" or "natural"."""
    label_map: LabelMap | None = None
    """For each of the set's labels, the model's classes that count as it: `[0, [1, 2]]`."""
    made_from: str | None = None
    """The set whose examples were changed to make this one."""

    def tags(self) -> dict[str, str]:
        tags = {"role": self.role, "kind": self.kind, "made_from": self.made_from}
        return {name: value for name, value in tags.items() if value}

    def __post_init__(self) -> None:
        if self.role is not None and self.role not in get_args(Role):
            raise ValueError(f"The role {self.role!r} is not one of {', '.join(get_args(Role))}.")


class Probe:
    """Appends one model's scores and measures to `folder/ood-lens-probe.jsonl`, from rank 0.

    Create it before the first training step: it keeps a copy of the weights to measure from.
    Its methods never end a training run: each failure is logged once, and its values left out.

    Args:
        folder: The run's folder.
        model: A classifier that gives one row of logits for each example.
        hparams: What tells this run from others. `parameters`, the count, is added.
        run: The run's name, for a folder that several runs share.
        forward: Takes the model and a batch's inputs and returns logits, where calling the
            model on the inputs does not.
        batch_size: How many examples the probe passes to the model at once.
        initial_weights: The state dict from before training, for a model that is already
            trained. `{}` says that it is lost, and the measures that need it are skipped.
        strict: Raise a failure instead, with its traceback.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        model: nn.Module,
        *,
        hparams: Mapping[str, object] | None = None,
        run: str | None = None,
        forward: Forward | None = None,
        batch_size: int = 64,
        initial_weights: Mapping[str, Tensor] | None = None,
        strict: bool = False,
    ) -> None:
        if batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}.")
        self._model = unwrap(model)
        self._folder = Path(folder)
        self._run = run
        self._forward = forward
        self._batch_size = batch_size
        self._log = Log(log_path(self._folder), run)
        self._failures = Failures(strict, self._log)
        self._writes = is_main_process()
        if not self._writes:
            return
        self._initial = InitialWeights(self._model, initial_weights, self._log)
        parameters = sum(value.numel() for value in self._model.parameters())
        with self._failures.caught("write its log"):
            self._log.start({"parameters": parameters, **(hparams or {})}, **self._initial.facts())

    def log_scores(
        self,
        step: int,
        sets: Mapping[str, Data | EvalSet],
        *,
        predictions: bool = False,
        macro_recall: bool = False,
    ) -> dict[str, float]:
        """Log and return `<set>/accuracy` and `<set>/loss` for each labelled set.

        With `predictions`, also write each example's prediction, for unlabelled sets too.
        With `macro_recall`, also log the mean recall of the classes that have examples.
        """
        values: dict[str, float] = {}
        if not self._writes:
            return values
        with self._failures.caught("log the scores"):
            step = operator.index(step)
            self._initial.settle(step)
            descriptions = {}
            with isolated(self._model):
                classifier = Classifier(self._model, self._forward)
                for name, entry in sets.items():
                    with self._failures.caught(f"score the set {name!r}"):
                        scored = entry if isinstance(entry, EvalSet) else EvalSet(entry)
                        outputs = self._predict(classifier, name, scored)
                        # The first set is usually the one that the model is validated on.
                        if scored.role == "ood" or (not scored.role and name != next(iter(sets))):
                            _check_numbering(scored, outputs)
                        scores = outputs.scores(macro_recall=macro_recall)
                        values |= {f"{name}/{metric}": score for metric, score in scores.items()}
                        descriptions[name] = scored.tags() | outputs.description()
                        if predictions:
                            self._write_predictions(outputs, name, step)
            self._log.declare("sets", descriptions)
            self._log.record(step, values)
        return values

    def log_measures(
        self,
        step: int,
        data: Data,
        *,
        samples: int = DEFAULT_SAMPLES,
        measures: Collection[str] | None = None,
    ) -> dict[str, float]:
        """Log and return `measure/<name>` for each measure that applies to the model.

        Args:
            step: The number of training steps taken.
            data: The training data.
            samples: How many examples to use. Every call picks the same ones.
            measures: Names of measures or families. By default, all.
        """
        values: dict[str, float] = {}
        if not self._writes:
            return values
        with self._failures.caught("log the measures"):
            step = operator.index(step)
            self._initial.settle(step)
            names = select(measures)
            if samples < 2:
                raise ValueError(f"samples must be at least 2, not {samples}.")
            with isolated(self._model):
                classifier = Classifier(self._model, self._forward)
                examples = Examples(data, self._batch_size)
                subject = Subject(classifier, examples, samples, self._initial.weights, step)
                found, skipped = compute(subject, names)
            values = {f"measure/{name}": value for name, value in found.items()}
            self._log.declare("skipped", skipped)
            self._log.record(step, values)
        return values

    def finish(self) -> None:
        """Say that the run is complete."""
        if self._writes:
            with self._failures.caught("write its log"):
                self._log.finish()

    def _write_predictions(self, outputs: Predictions, name: str, step: int) -> None:
        with self._failures.caught("write predictions"):
            if self._run is not None:
                raise ValueError("Predictions need a folder for each run, so leave out run=.")
            classes = named_classes(getattr(getattr(self._model, "config", None), "id2label", None))
            if isinstance(self._forward, LabelWords):
                classes = self._forward.words
            path = self._folder / "predictions" / name / f"step-{step}.csv"
            write_whole(path, outputs.csv(classes))

    def _predict(self, classifier: Classifier, name: str, scored: EvalSet) -> Predictions:
        check_set_names([name])
        try:
            batches = Examples(scored.data, self._batch_size).batches()
            return predict(classifier.batch_logits, batches, scored.label_map)
        except ValueError as error:
            raise ValueError(f"Can't score the set {name!r}. {error}") from error


def _check_numbering(scored: EvalSet, outputs: Predictions) -> None:
    labels = outputs.labels[outputs.labels >= 0].tolist()
    classes = outputs.outputs
    if scored.label_map or scored.made_from or not labels:
        return
    is_small = len(labels) < _EXAMPLES_A_CLASS * classes
    if is_small and ((max(labels) + 1) / classes) ** len(labels) > _BEYOND_CHANCE:
        return
    if may_number_own_classes(set(labels), classes):
        raise ValueError(
            f"Its labels stop at {max(labels)} and the model has {classes} classes, so it may have "
            "classes of its own. Give its EvalSet a label_map: the model's classes for each "
            f"label, or range({classes}) if the numbers are the model's."
        )


def check_set_names(names: Iterable[str]) -> None:
    for name in names:
        if not _SET_NAME.fullmatch(name):
            raise ValueError(
                f"{name!r} can't name a set. Use a valid folder name other than 'measure'."
            )
