"""Train 12 models, and score each on an in-domain set and six shifts at 80 checkpoints."""

from itertools import product
from pathlib import Path

from command_line import run_script
from fashion import shift_benchmark
from networks import build, train

from ood_lens import EvalSet, Probe


def make_logs(data: Path, out: Path) -> None:
    (images, labels), sets = shift_benchmark(data, train_size=20_000, test_size=2000)
    sets = {"train": EvalSet((images[:2000], labels[:2000]), "train"), **sets}
    for architecture, width, seed in product(["mlp", "cnn"], [32, 128], range(3)):
        model = build(architecture, width, seed)
        hparams = {"architecture": architecture, "width": width, "seed": seed}
        probe = Probe(
            out / f"{architecture}-{width}-seed{seed}", model, hparams=hparams, batch_size=250
        )
        for step in train(model, (images, labels), learning_rate=0.02, steps=4000):
            if step % 50 == 0:
                probe.log_scores(step, sets)
        probe.finish()


if __name__ == "__main__":
    run_script(make_logs, __doc__)
