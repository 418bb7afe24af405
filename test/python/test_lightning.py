import csv

import lightning
import pytest
import torch
from lightning.pytorch.loggers import CSVLogger
from support import assert_same_weights, blobs, cli, declared, lines, steps_with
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

    def validation_step(self, batch):
        self.log("val_loss", nn.functional.cross_entropy(self(batch[0]), batch[1]))

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters(), 0.05)


def train(folder, callbacks, network=Network, **options):
    lightning.seed_everything(7, verbose=False)
    model = network(width=6)
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = lightning.Trainer(
        accelerator="cpu",
        default_root_dir=folder,
        max_epochs=2,
        callbacks=callbacks,
        **quiet | options,
    )
    trainer.fit(
        model,
        DataLoader(TensorDataset(*blobs()), 6, shuffle=True),
        DataLoader(TensorDataset(*blobs(12)), 12),
    )
    return model


def own_losses(folder):
    with (folder / "metrics.csv").open() as file:
        return {int(row["step"]): float(row["val_loss"]) for row in csv.DictReader(file)}


def test_training_is_bit_identical_and_each_epoch_is_logged(tmp_path):
    inputs, labels = blobs(12)
    probed = train(tmp_path, [ProbeCallback({"val": (inputs, labels)}, samples=12)])
    assert_same_weights(probed, train(tmp_path / "plain", []))
    assert steps_with(tmp_path, "measure/hessian_trace") == [3, 7]
    assert steps_with(tmp_path, "measure/log_path_norm") == [3, 7]
    *_, scores = (line for line in lines(tmp_path) if "val/loss" in line)
    assert scores["val/loss"] == pytest.approx(
        nn.functional.cross_entropy(probed.eval()(inputs), labels).item()
    )
    assert declared(tmp_path, "hparams") == {"parameters": 63, "seed": 7, "width": 6}
    assert lines(tmp_path)[-1]["finished"]


class Rescaling(Network):
    def validation_step(self, batch):
        self.log("val_loss", nn.functional.cross_entropy(self.layers(batch[0] / 255), batch[1]))


@pytest.mark.parametrize(
    ("network", "forward", "is_warned"),
    [(Network, None, False), (Rescaling, None, True), (Rescaling, lambda m, x: m(x / 255), False)],
)
def test_a_step_that_prepares_its_batch_is_noticed(tmp_path, caplog, network, forward, is_warned):
    callback = ProbeCallback({"val": blobs(12)}, measures=[], forward=forward)
    model = train(tmp_path, [callback], network)
    assert caplog.text.count("validation_step changes the batch") == is_warned
    assert not any(layer._forward_pre_hooks for layer in model.modules())


def test_steps_are_optimizer_steps_under_gradient_accumulation(tmp_path):
    callback = ProbeCallback({"val": blobs()}, every_n_steps=3, measures=[])
    train(tmp_path, [callback], accumulate_grad_batches=2)
    assert steps_with(tmp_path, "val/loss") == [2, 3]
    assert steps_with(tmp_path, "measure/ece") == []


@pytest.mark.parametrize(
    ("every", "options"),
    [(None, {}), (None, {"accumulate_grad_batches": 2}), (2, {"val_check_interval": 2})],
)
def test_steps_pair_with_those_of_lightnings_own_logger(tmp_path, every, options):
    callback = ProbeCallback({"sketch": blobs(12)}, every_n_steps=every, measures=[])
    train(tmp_path, [callback], logger=CSVLogger(tmp_path), **options)
    run = tmp_path / "lightning_logs" / "version_0"
    ours = {line["step"]: line["sketch/loss"] for line in lines(run) if "step" in line}
    assert ours == pytest.approx(own_losses(run), rel=1e-5)
    assert [each["checkpoints"] for each in cli("runs", run)["runs"]] == [len(ours)]


@pytest.mark.parametrize(("precision", "tolerance"), [("bf16-true", 0.01), ("64-true", 1e-9)])
def test_true_precisions_convert_the_inputs(tmp_path, precision, tolerance):
    inputs, labels = blobs(12)
    callback = ProbeCallback({"val": (inputs, labels)}, samples=12, strict=True)
    model = train(tmp_path, [callback], precision=precision).eval()
    logits = model(inputs.to(next(model.parameters()).dtype)).double()
    *_, scores = (line for line in lines(tmp_path) if "val/loss" in line)
    expected = nn.functional.cross_entropy(logits, labels).item()
    assert scores["val/loss"] == pytest.approx(expected, rel=tolerance)
    assert not any("It failed" in reason for reason in declared(tmp_path, "skipped").values())
