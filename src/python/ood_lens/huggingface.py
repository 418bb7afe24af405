"""The probe as a callback for the Hugging Face Trainer."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from torch import nn
from torch.utils.data import DataLoader
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from .batches import Data
from .probe import EvalSet
from .schedule import ScheduledProbe


class ProbeCallback(ScheduledProbe, TrainerCallback):
    """`Trainer(..., callbacks=[ProbeCallback({"val": val, "hans": hans})])`"""

    def on_train_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        hparams = {
            "seed": args.seed,
            "learning_rate": args.learning_rate,
            "weight_decay": args.weight_decay,
            "batch_size": args.train_batch_size
            * args.gradient_accumulation_steps
            * args.world_size,
        }
        self._begin(
            kwargs["model"],
            state.global_step,
            folder=str(args.output_dir),
            hparams=hparams,
            batch_size=args.per_device_train_batch_size,
            forward=_full_precision_forward,
        )

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        # Not on_train_end: by then load_best_model_at_end has put an earlier step's weights back.
        if control.should_training_stop or self._is_due(state.global_step, epoch_ended=False):
            self._log_with(state.global_step, kwargs["train_dataloader"])

    def on_epoch_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        if control.should_training_stop or self._is_due(state.global_step, epoch_ended=True):
            self._log_with(state.global_step, kwargs["train_dataloader"])

    def on_train_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        self._probe.finish()

    def _log_with(self, step: int, train: DataLoader[Any]) -> None:
        sets = {}
        for name, entry in self._sets.items():
            scored = entry if isinstance(entry, EvalSet) else EvalSet(entry)
            sets[name] = replace(scored, data=_collated_like(train, scored.data))
        self._log(step, _collated_like(train, train.dataset), sets)


def _collated_like(train: DataLoader[Any], data: Data) -> DataLoader[Any]:
    """Batch a dataset as the Trainer batches its own: same columns, same collator."""
    if isinstance(data, DataLoader):
        return data
    columns = getattr(train.dataset, "column_names", None)

    def collate(examples: list[Mapping[str, Any]]) -> Any:
        if columns:
            kept = {*columns, "label", "labels"}
            examples = [{k: v for k, v in example.items() if k in kept} for example in examples]
        return train.collate_fn(examples)

    return DataLoader(data, collate_fn=collate)


def _full_precision_forward(model: nn.Module, inputs: Mapping[str, Any]) -> Any:
    # For mixed precision, Accelerate wraps forward in an autocast that would round perturbations.
    return getattr(model, "_original_forward", model)(**inputs)
