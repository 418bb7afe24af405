"""The examples' two architectures and their training loop."""

from collections.abc import Iterator

import torch
from fashion import Split
from torch import nn


def build(architecture: str, width: int, seed: int, dropout: float = 0.0) -> nn.Module:
    """An MLP with two hidden layers of `width` units, or a CNN of width/8 and width/4 channels."""
    torch.manual_seed(seed)
    if architecture == "mlp":
        features = width
        body = [nn.Flatten(), nn.Linear(784, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()]
    else:
        features = width // 4 * 7 * 7
        body = [
            nn.Conv2d(1, width // 8, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(width // 8, width // 4, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
        ]
    return nn.Sequential(*body, nn.Dropout(dropout), nn.Linear(features, 10))


def train(model: nn.Module, data: Split, learning_rate: float, steps: int) -> Iterator[int]:
    """SGD with momentum 0.9 on batches of 50. Yields the number of steps taken, after each."""
    images, labels = data
    optimizer = torch.optim.SGD(model.parameters(), learning_rate, momentum=0.9)
    step = 0
    while True:
        for rows in torch.randperm(len(labels)).split(50):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(images[rows]), labels[rows]).backward()
            optimizer.step()
            step += 1
            yield step
            if step == steps:
                return
