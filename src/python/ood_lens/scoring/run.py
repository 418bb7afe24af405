"""Brings one run's score file up to date with its checkpoints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic

from ..log import flat_scalars
from ..predictions import Predictions
from . import baselines, migration, models
from .changes import Changes
from .checkpoints import Checkpoint, beginning_of, newest_whole, weight_files
from .digests import content_digest, digest
from .messages import say, some
from .options import Options
from .score_file import ScoreFile
from .scorer import FLAGS_THAT_CHANGE_SCORES, Scorer
from .scores import HYPOTHESIS_ONLY, Key, Scores, Slot
from .sets import Source, open_set
from .targets import Target

# Each save writes the whole file, which takes longer than scoring a small set.
_SECONDS_BETWEEN_SAVES = 2.0

Job = tuple[str, Callable[[], None]]
"""What is scored, in words, and the work."""


class Run:
    """`fail` is told of each set that can't be scored. The other sets go on."""

    def __init__(
        self,
        checkpoints: Sequence[Checkpoint],
        sources: dict[str, Source],
        options: Options,
        fail: Callable[[str, Exception], None],
    ) -> None:
        sample = newest_whole(checkpoints)
        self._options = options
        self._fail = fail
        self._unit = sample.unit
        self._file = ScoreFile(sample.run, sample.unit)
        self._digests = self._file.read().digests
        self._hparams = models.saved_hparams(sample.path) | options.hparams
        self.beginning = beginning_of(sample)
        self._changes: Changes | None = None
        self._ended = False
        self._has_checked_code = False
        self._refused = False
        self._methods: dict[str, str] = {}
        self._scorer = Scorer(sample.path, sources, options, self._refuse)
        base = self._base(sample) if models.is_adapter(sample.path) else None
        self._settings = {
            name: settings | ({"base": base} if base else {})
            for name, settings in self._scorer.settings.items()
        }
        self._methods = {name: digest(each) for name, each in self._settings.items()}

    def jobs(self, checkpoints: Sequence[Checkpoint]) -> list[Job]:
        """What is still to do for these checkpoints, which are in step order."""
        scores = self._file.read()
        # People delete a checkpoint's weights to make room, and keep its folder.
        targets = [
            each
            for each in self._targets(checkpoints)
            if not each.checkpoint
            or weight_files(each.checkpoint.path)
            or each.slot not in scores.shown_weights
        ]
        # Weights are hashed now only where they have scores, so that a first run starts at once.
        weights = {}
        for target in targets:
            if target.slot in scores.shown_weights:
                # Its job will tell what is wrong with it.
                with suppress(OSError, ValueError):
                    weights[target.slot] = target.weights()
        changes = self._changes = Changes(self._file.path, targets, weights)
        if scores.values:
            with self._file.editing() as scores:
                scores.digests |= self._digests
                changes.recognise(scores, self._hparams, self.beginning, self._methods)
        coming = [target.slot for target in targets]
        for name, method in list(self._methods.items()):
            stranded = scores.stranded(name, method, coming)
            if stranded and not self._options.replace and not self._may_adopt(scores, name):
                self._refuse(name, self._conflict(scores, name, stranded))
        due = [
            each for each in targets if self._lacking(scores, each.slot, weights.get(each.slot, ""))
        ]
        if due and self._options.model and not self._has_checked_code:
            self._has_checked_code = True
            if edit := changes.edit_of_code(scores, self._scorer, self._methods):
                for name in list(self._methods):
                    self._refuse(name, edit)
        return [(target.title, partial(self._score, target, changes)) for target in due]

    @property
    def has_sets(self) -> bool:
        return bool(self._methods)

    def close(self, complete: bool) -> None:
        """Show the scores that these flags ask for, and save whether the run has ended."""
        if not self._file.path.exists():
            return
        known = self._file.read()
        adopted = [name for name in self._methods if self._may_adopt(known, name)]
        with self._file.editing() as scores:
            scores.hparams |= self._hparams
            for name, method in list(self._methods.items()):
                if name in adopted and method in scores.facts:
                    migration.adopt_method(scores, name, method)
                self._show(scores, name)
                # Where no checkpoint would load, that has been said, and is the cause.
                if method in scores.facts and (stranded := scores.stranded(name, method)):
                    self._refuse(name, self._conflict(scores, name, stranded))
            scores.finished = complete and self._ended and not self._refused
        self._compare_flags(scores)
        if self._changes and (doubt := self._changes.doubt(scores)):
            say(doubt)

    def _compare_flags(self, scores: Scores) -> None:
        """A set that is added later is easily given without the flags that the others had."""
        now = next((self._settings[name] for name in self._methods if name in scores.sets), None)
        others = defaultdict(list)
        for name, method in scores.shown_methods.items():
            before = scores.settings.get(method)
            for flag in FLAGS_THAT_CHANGE_SCORES:
                if now and before and before.get(flag) != now.get(flag):
                    others[_as_typed(flag, before.get(flag))].append(name)
        for flag, names in others.items():
            say(
                f"In {self._file.path.parent}, the scores of {some(names)} were made {flag}, "
                "unlike these. To compare sets, give them the same flags."
            )

    def _targets(self, checkpoints: Sequence[Checkpoint]) -> list[Target]:
        scorer, options, last = self._scorer, self._options, newest_whole(checkpoints)
        targets = [
            Target(
                str(each.path),
                Slot(each.step),
                partial(self._weights_in, each.path),
                partial(scorer.load, each.path),
                each,
            )
            for each in checkpoints
        ]
        if options.zero_shot and checkpoints[0].step > 0:
            load = partial(baselines.zero_shot_model, last, scorer, options)
            title = f"the zero-shot baseline of {last.run}"
            targets.append(Target(title, Slot(0), partial(self._base, last), load))
        state = last.trainer_state()
        self._ended = 0 < state.get("max_steps", 0) <= state.get("global_step", 0)
        if options.hypothesis_only and (options.follow is None or self._ended):
            source = open_set("for --hypothesis-only", options.hypothesis_only, options, None)
            task = baselines.last_input_alone(scorer.task)
            targets.append(
                Target(
                    f"the hypothesis-only baseline of {last.run}",
                    Slot(last.step, HYPOTHESIS_ONLY),
                    lambda: digest((self._weights_in(last.path), self._base(last), source.digest)),
                    partial(baselines.hypothesis_only_model, last, scorer, task, source, options),
                    task=task,
                )
            )
        return targets

    def _weights_in(self, path: Path) -> str:
        return content_digest(weight_files(path), self._digests)

    def _base(self, checkpoint: Checkpoint) -> str:
        base = models.base_of(checkpoint.path, self._options.base)
        if base is None:
            return ""
        return self._weights_in(Path(base.name)) if Path(base.name).is_dir() else str(base)

    def _may_adopt(self, scores: Scores, name: str) -> bool:
        return migration.may_be_same_method(scores, name, self._scorer.sets[name], self._options)

    def _lacking(self, scores: Scores, slot: Slot, weights: str) -> list[Key]:
        if scores.is_left_over(weights):
            return []
        keys = (Key(slot, weights, name, method) for name, method in self._methods.items())
        predicts = self._options.predictions and not slot.prefix
        return [
            key
            for key in keys
            if key not in scores.values
            or (predicts and not self._file.has_predictions(scores, key))
        ]

    def _score(self, target: Target, changes: Changes) -> None:
        weights, model = target.loaded()
        if not target.slot.prefix:
            self._hparams.setdefault("parameters", sum(p.numel() for p in model.parameters()))
        unsaved: dict[Key, Predictions] = {}
        saved_at = monotonic()
        try:
            for key in self._lacking(self._file.read(), target.slot, weights):
                try:
                    unsaved[key] = self._scorer.predict(model, key.set, target.task)
                except ValueError as error:
                    self._refuse(key.set, error)
                if monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    due, unsaved = unsaved, {}
                    self._save(due, changes)
                    saved_at = monotonic()
        finally:
            self._save(unsaved, changes)

    def _save(self, results: dict[Key, Predictions], changes: Changes) -> None:
        if not results:
            return
        for key, outputs in results.items():
            if self._options.predictions and not key.slot.prefix:
                self._file.add_predictions(key, outputs.csv(self._scorer.class_names))
        with self._file.editing() as scores:
            made = {key: outputs.scores(macro_recall=True) for key, outputs in results.items()}
            for key, values in made.items():
                changes.set_aside_if_retrained(scores, key, values["loss"])
            for key, outputs in results.items():
                scores.values.setdefault(key, flat_scalars(made[key]))
                scores.shown_weights[key.slot] = key.weights
                scores.settings[key.method] = self._settings[key.set]
                scores.facts[key.method] = outputs.description()
                self._show(scores, key.set)
            scores.digests |= self._digests
            scores.hparams |= self._hparams
            scores.beginning = self.beginning
            scores.finished = False

    def _show(self, scores: Scores, name: str) -> None:
        """A set's scores give way to those of a new method only once none would go missing."""
        method = self._methods[name]
        if method in scores.facts and (self._options.replace or not scores.stranded(name, method)):
            scores.show_method(name, method, self._scorer.sets[name].entry.tags())

    def _conflict(self, scores: Scores, name: str, stranded: list[Slot]) -> ValueError:
        now = self._settings[name]
        before = scores.settings.get(scores.shown_methods[name], now)
        differing = some(key for key in before | now if before.get(key) != now.get(key))
        how = f"with other settings ({differing})" if differing else "another way"
        places = (
            "the hypothesis-only baseline" if slot.prefix else f"{self._unit} {slot.step}"
            for slot in stranded
        )
        baselines = [
            "--hypothesis-only" if slot.prefix else "--zero-shot"
            for slot in stranded
            if slot.prefix or (slot.step == 0 and not self._options.model)
        ]
        advice = "Give the set a new name to have both, or add --replace to set them aside."
        if len(baselines) == len(stranded):
            advice = f"Add {' and '.join(baselines)}, or add --replace to set them aside."
        if before.get("base") != now.get("base"):
            advice = f"If the base model has moved, give its place with --base. {advice}"
        return ValueError(
            f"Its scores were made {how}, and this command can't make them again for "
            f"{some(places)}. They are unchanged. {advice}"
        )

    def _refuse(self, name: str, error: Exception) -> None:
        self._methods.pop(name, None)
        self._refused = True
        self._fail(f"the set {name} in {self._file.path.parent}", error)


def _as_typed(flag: str, value: object) -> str:
    name = "--" + flag.replace("_", "-")
    if value is None:
        return f"without {name}"
    return f"with {name} {','.join(value) if isinstance(value, list) else value!r}"
