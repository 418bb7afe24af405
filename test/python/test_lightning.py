import lightning
import pytest
import torch
from support import assert_same_weights, blobs, declared, lines, steps_with
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from ood_lens.lightning import ProbeCallback


class Network(lightning.LightningModule):
    def __init__(self, width):
        super().__init__()
        self.save_hyperparameters()
        self.layers = nn.Sequential(
            nn.Linear(4, width), nn.BatchNorm1d(width), nn.ReLU(), nn.Dropout(), nn.Linear(width, 3)
        )

    def forward(self, inputs):
        return self.layers(inputs)

    def training_step(self, batch):
        return nn.functional.cross_entropy(self(batch[0]), batch[1])

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters(), 0.05)


def train(folder, callbacks, **options):
    lightning.seed_everything(7, verbose=False)
    model = Network(width=6)
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = lightning.Trainer(
        accelerator="cpu",
        default_root_dir=folder,
        max_epochs=2,
        callbacks=callbacks,
        **quiet,
        **options,
    )
    trainer.fit(model, DataLoader(TensorDataset(*blobs()), 6, shuffle=True))
    return model


def test_training_is_bit_identical_and_each_epoch_is_logged(tmp_path):
    inputs, labels = blobs(12)
    probed = train(tmp_path, [ProbeCallback({"val": (inputs, labels)}, samples=12)])
    assert_same_weights(probed, train(tmp_path / "plain", []))
    assert steps_with(tmp_path, "measure/hessian_trace") == [4, 8]
    assert steps_with(tmp_path, "measure/log_path_norm") == [4, 8]
    *_, scores = (line for line in lines(tmp_path) if "val/loss" in line)
    assert scores["val/loss"] == pytest.approx(
        nn.functional.cross_entropy(probed.eval()(inputs), labels).item()
    )
    assert declared(tmp_path, "hparams") == {"parameters": 63, "seed": 7, "width": 6}
    assert lines(tmp_path)[-1]["finished"]


def test_steps_are_optimizer_steps_under_gradient_accumulation(tmp_path):
    callback = ProbeCallback({"val": blobs()}, every_n_steps=3, measures=[])
    train(tmp_path, [callback], accumulate_grad_batches=2)
    assert steps_with(tmp_path, "val/loss") == [3, 4]
    assert steps_with(tmp_path, "measure/ece") == []
