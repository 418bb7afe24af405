"""The probe as a callback for Lightning (the `lightning` package)."""

from __future__ import annotations

import os
from contextlib import closing, suppress
from typing import Any

import torch
from lightning.pytorch import Callback, LightningModule, Trainer
from torch import nn
from torch.utils.data import DataLoader

from .batches import Data, split_batch
from .classifier import Classifier, Forward, default_forward, unwrap
from .failures import logger
from .first_input import FirstInput
from .isolation import isolated
from .schedule import ScheduledProbe


class ProbeCallback(ScheduledProbe, Callback):
    """`Trainer(callbacks=[ProbeCallback({"val": val, "sketch": sketch})])`"""

    _has_checked_inputs = False
    _watch: tuple[FirstInput, FirstInput] | None = None

    def on_validation_batch_start(
        self, trainer: Trainer, pl_module: LightningModule, batch: Any, *_: Any, **__: Any
    ) -> None:
        """Once, sees whether the module's own step changes a batch before the model gets it."""
        if self._has_checked_inputs:
            return
        self._has_checked_inputs = True
        if self._forward or not trainer.is_global_zero or _is_compiled(pl_module):
            return
        # If the probe can't call this model, it says so when it has to.
        with suppress(Exception), isolated(pl_module), torch.no_grad():
            with closing(FirstInput(pl_module)) as ours:
                Classifier(unwrap(pl_module), None).batch_logits(split_batch(batch))
            self._watch = ours, FirstInput(pl_module)

    def on_validation_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        if self._watch is None:
            return
        (ours, theirs), self._watch = self._watch, None
        theirs.close()
        if ours.differs_from(theirs):
            logger.warning(
                "OOD Lens calls the module's forward on each batch, but validation_step changes "
                "the batch first. Unless the probe's data are changed likewise, its scores are "
                "wrong. Pass ProbeCallback a forward= that does the same."
            )

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        loader = trainer.train_dataloader
        self._loader = loader
        # seed_everything leaves its seed here.
        seed = os.environ.get("PL_GLOBAL_SEED")
        self._begin(
            pl_module,
            trainer.global_step,
            folder=trainer.log_dir or trainer.default_root_dir,
            hparams={"seed": None if seed is None else int(seed), **pl_module.hparams},
            batch_size=getattr(loader, "batch_size", None) or 64,
            forward=_in_precision_of(trainer, self._forward or default_forward),
        )

    def on_train_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        if self._is_due(trainer.global_step, epoch_ended=False):
            self._log(trainer.global_step, trainer.train_dataloader, _batches_stepped(trainer))

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if self._is_due(trainer.global_step, epoch_ended=True):
            self._log(trainer.global_step, trainer.train_dataloader, _batches_stepped(trainer) - 1)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._log(trainer.global_step, trainer.train_dataloader, _batches_stepped(trainer) - 1)
        self._finish()

    def _as_trained(self, data: Data) -> Data:
        if data is self._loader and not isinstance(data, DataLoader):
            raise TypeError("Measures need one DataLoader. Pass train_data=, or measures=[].")
        return data


def _is_compiled(module: LightningModule) -> bool:
    """A hook would have it compiled again."""
    marks = ("_compiler_ctx", "_orig_mod", "_compiled_call_impl")
    return any(getattr(each, mark, None) is not None for each in module.modules() for mark in marks)


def _batches_stepped(trainer: Trainer) -> int:
    """Lightning's loggers use this count, which rises only after a batch has been logged."""
    return trainer.fit_loop.epoch_loop._batches_that_stepped


def _in_precision_of(trainer: Trainer, forward: Forward) -> Forward:
    """With bf16-true or 64-true, Lightning converts each batch to the type of the weights."""
    if not str(trainer.precision).endswith("-true"):
        return forward
    precision = trainer.precision_plugin

    def converted(model: nn.Module, inputs: Any) -> Any:
        with precision.forward_context():
            return forward(model, precision.convert_input(inputs))

    return converted
