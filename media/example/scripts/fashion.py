"""Fashion-MNIST, and the shifts that the examples apply to it."""

import gzip
import math
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from ood_lens import EvalSet

Split = tuple[Tensor, Tensor]
Shift = Callable[[Tensor, torch.Generator], Tensor]


def disjoint_splits(folder: Path, sizes: list[int]) -> list[Split]:
    """Random splits of all 70,000 images. Sets that shared images would share sampling noise."""

    def read(name: str, header: int) -> Tensor:
        files = [folder / f"{part}-{name}-ubyte.gz" for part in ("train", "t10k")]
        content = b"".join(gzip.decompress(file.read_bytes())[header:] for file in files)
        return torch.frombuffer(bytearray(content), dtype=torch.uint8)

    images = read("images-idx3", 16).view(-1, 1, 28, 28)
    labels = read("labels-idx1", 8).long()
    order = torch.randperm(len(labels), generator=torch.Generator().manual_seed(0))
    return [(images[rows] / 255, labels[rows]) for rows in order[: sum(sizes)].split(sizes)]


def noise(images: Tensor, generator: torch.Generator) -> Tensor:
    """Gaussian noise with a standard deviation of 0.3."""
    return (images + 0.3 * torch.randn(images.shape, generator=generator)).clamp(0, 1)


def blur(images: Tensor, _: torch.Generator) -> Tensor:
    """A 5 by 5 box filter."""
    return functional.avg_pool2d(images, 5, stride=1, padding=2)


def contrast(images: Tensor, _: torch.Generator) -> Tensor:
    """Each image drawn towards its mean, to 40% of its contrast."""
    mean = images.mean((2, 3), keepdim=True)
    return mean + 0.4 * (images - mean)


def occlusion(images: Tensor, generator: torch.Generator) -> Tensor:
    """A black 12 by 12 square in a random place."""
    top, left = torch.randint(0, 17, (2, len(images), 1, 1, 1), generator=generator)
    row, column = torch.arange(28).view(-1, 1), torch.arange(28)
    inside = (row >= top) & (row < top + 12) & (column >= left) & (column < left + 12)
    return images.masked_fill(inside, 0)


def rotation(images: Tensor, generator: torch.Generator) -> Tensor:
    """15 degrees, either way."""
    angle = math.radians(15) * _signs(len(images), generator)
    return _move(images, angle, torch.zeros(2, len(images)))


def translation(images: Tensor, generator: torch.Generator) -> Tensor:
    """Two pixels along each axis, either way."""
    signs = _signs(2 * len(images), generator).view(2, -1)
    return _move(images, torch.zeros(len(images)), signs * 2 / 14)


def _signs(count: int, generator: torch.Generator) -> Tensor:
    return torch.randint(0, 2, (count,), generator=generator) * 2.0 - 1


def _move(images: Tensor, angle: Tensor, offset: Tensor) -> Tensor:
    cos, sin = angle.cos(), angle.sin()
    matrix = torch.stack([cos, -sin, offset[0], sin, cos, offset[1]], dim=1).view(-1, 2, 3)
    grid = functional.affine_grid(matrix, list(images.shape), align_corners=False)
    return functional.grid_sample(images, grid, align_corners=False)


SHIFTS: dict[Shift, str] = {
    noise: "corruption",
    blur: "corruption",
    contrast: "corruption",
    occlusion: "corruption",
    rotation: "geometric",
    translation: "geometric",
}


def shift_benchmark(
    folder: Path, train_size: int, test_size: int
) -> tuple[Split, dict[str, EvalSet]]:
    """Training data, and the sets to score: `val` and one for each shift."""
    train, val, *others = disjoint_splits(folder, [train_size] + [test_size] * (1 + len(SHIFTS)))
    generator = torch.Generator().manual_seed(0)
    sets = {"val": EvalSet(val, "in-domain")}
    for (shift, kind), (images, labels) in zip(SHIFTS.items(), others, strict=True):
        sets[shift.__name__] = EvalSet((shift(images, generator), labels), "ood", kind)
    return train, sets
