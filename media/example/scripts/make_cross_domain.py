"""Pre-train CNNs on silhouettes, fine-tune them on photos or on outlines, and test them on both."""

import copy
from itertools import product
from pathlib import Path

from command_line import run_script
from fashion import Split, disjoint_splits
from networks import build, train
from torch import Tensor, nn
from torch.nn import functional

from ood_lens import EvalSet, Probe

WIDTHS = [32, 64, 128]
STEPS = 800


def silhouette(images: Tensor) -> Tensor:
    return (images > 0.1).float()


def photo(images: Tensor) -> Tensor:
    return images


def outline(images: Tensor) -> Tensor:
    """How much brighter than each pixel its brightest neighbour is."""
    return functional.max_pool2d(images, 3, stride=1, padding=1) - images


class TopRows(nn.Module):
    """Blacks out all but the top 7 of the 28 rows."""

    def forward(self, images: Tensor) -> Tensor:
        return functional.pad(images[:, :, :7], (0, 0, 0, 21))


def make_logs(data: Path, out: Path) -> None:
    (images, labels), *splits = disjoint_splits(data, [10_000, 10_000, 10_000, 1000, 1000])
    training: dict[str, Split] = {}
    tests: dict[str, Split] = {}
    for style, (x, y), (test_x, test_y) in zip(
        [photo, outline], splits[:2], splits[2:], strict=True
    ):
        training[style.__name__] = (style(x), y)
        tests[style.__name__] = (style(test_x), test_y)
    sets = {name: EvalSet(split) for name, split in tests.items()}

    def log(
        name: str, model: nn.Module, step: int, predictions: bool = False, **hparams: object
    ) -> None:
        probe = Probe(out / name, model, hparams=hparams)
        probe.log_scores(step, sets, predictions=predictions)
        probe.finish()

    for width, seed in product(WIDTHS, range(3)):
        suffix = f"{width}-seed{seed}"
        pretrained = build("cnn", width, seed)
        list(train(pretrained, (silhouette(images), labels), 0.02, STEPS))
        log(f"zero-shot-{suffix}", pretrained, 0, baseline="zero-shot", seed=seed)
        for domain, split in training.items():
            whole = copy.deepcopy(pretrained)
            partial = nn.Sequential(TopRows(), copy.deepcopy(pretrained))
            for model in (whole, partial):
                list(train(model, split, 0.02, STEPS))
            log(
                f"{domain}-{suffix}",
                whole,
                STEPS,
                width == WIDTHS[-1],
                trained_on=domain,
                seed=seed,
            )
            log(
                f"{domain}-top-rows-{suffix}",
                partial,
                STEPS,
                trained_on=domain,
                baseline="partial-input",
                seed=seed,
            )


if __name__ == "__main__":
    run_script(make_logs, __doc__)
