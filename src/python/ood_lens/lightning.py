"""The probe as a callback for Lightning (the `lightning` package)."""

from __future__ import annotations

import os
from typing import Any

from lightning.pytorch import Callback, LightningModule, Trainer
from torch.utils.data import DataLoader

from .schedule import ScheduledProbe


class ProbeCallback(ScheduledProbe, Callback):
    """`Trainer(callbacks=[ProbeCallback({"val": val, "sketch": sketch})])`"""

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        loader = trainer.train_dataloader
        if self._measures and not isinstance(loader, DataLoader):
            raise TypeError("Measures need one training DataLoader. Use Probe, or measures=[].")
        # seed_everything leaves its seed here.
        seed = os.environ.get("PL_GLOBAL_SEED")
        self._begin(
            pl_module,
            trainer.global_step,
            folder=trainer.log_dir or trainer.default_root_dir,
            hparams={"seed": None if seed is None else int(seed), **pl_module.hparams},
            batch_size=getattr(loader, "batch_size", None) or 64,
        )

    def on_train_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        if self._is_due(trainer.global_step, epoch_ended=False):
            self._log(trainer.global_step, trainer.train_dataloader, self._sets)

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if self._is_due(trainer.global_step, epoch_ended=True):
            self._log(trainer.global_step, trainer.train_dataloader, self._sets)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._log(trainer.global_step, trainer.train_dataloader, self._sets)
        self._probe.finish()
