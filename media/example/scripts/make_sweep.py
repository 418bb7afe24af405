"""Train a grid of 32 configurations with 5 seeds each, and log every measure of the final model."""

from itertools import product
from pathlib import Path
from typing import Any

from command_line import run_script
from fashion import shift_benchmark
from networks import build, train

from ood_lens import EvalSet, Probe

GRID: dict[str, list[Any]] = {
    "architecture": ["mlp", "cnn"],
    "width": [32, 64],
    "learning_rate": [0.01, 0.04],
    "dropout": [0.0, 0.3],
    "train_size": [1000, 4000],
    "seed": list(range(5)),
}
STEPS = 1200


def make_logs(data: Path, out: Path) -> None:
    # Sign error ignores differences that a test set is too small to resolve: here, under 2 points.
    (images, labels), sets = shift_benchmark(data, train_size=4000, test_size=9400)
    for values in product(*GRID.values()):
        hparams = dict(zip(GRID, values, strict=True))
        architecture, width, learning_rate, dropout, size, seed = values
        name = f"{architecture}-{width}-lr{learning_rate}-drop{dropout}-n{size}-seed{seed}"
        model = build(architecture, width, seed, dropout)
        probe = Probe(out, model, hparams=hparams, run=name, batch_size=256)
        training = (images[:size], labels[:size])
        *_, step = train(model, training, learning_rate, STEPS)
        probe.log_scores(step, {"train": EvalSet(training, "train"), **sets})
        probe.log_measures(step, training)
        probe.finish()


if __name__ == "__main__":
    run_script(make_logs, __doc__)
