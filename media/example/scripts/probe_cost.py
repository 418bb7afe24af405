"""Print the CPU time of one call for all measures, as a share of one epoch on 60,000 images."""

import argparse
import tempfile
import time
from pathlib import Path

import torch
from fashion import disjoint_splits
from networks import build, train
from torch import Tensor, nn

from ood_lens import Probe


class PatchTransformer(nn.Module):
    """Two layers over the image's 16 patches."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Conv2d(1, 32, 7, stride=7)
        self.positions = nn.Parameter(torch.zeros(16, 32))
        layer = nn.TransformerEncoderLayer(32, 4, 64, dropout=0.0, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2)
        self.head = nn.Linear(32, 10)

    def forward(self, images: Tensor) -> Tensor:
        tokens = self.embed(images).flatten(2).transpose(1, 2) + self.positions
        logits: Tensor = self.head(self.encoder(tokens).mean(1))
        return logits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="Fashion-MNIST's four .gz files")
    [data] = disjoint_splits(parser.parse_args().data, [60_000])
    torch.set_num_threads(1)
    models = {name: build(name, 128, seed=0) for name in ("mlp", "cnn")}
    cheap = ["margin", "output", "calibration"]
    for name, model in {**models, "transformer": PatchTransformer()}.items():
        # The first optimizer of a process spends a second on imports.
        list(train(model, data, 0.02, steps=1))
        with tempfile.TemporaryDirectory() as folder:
            probe = Probe(folder, model)
            start = time.process_time()
            *_, step = train(model, data, 0.02, steps=1200)
            epoch = time.process_time() - start
            print(f"{name}: {sum(p.numel() for p in model.parameters())} parameters, {epoch:.1f} s")
            for samples, measures in [(512, None), (128, None), (512, cheap)]:
                start = time.process_time()
                probe.log_measures(step, data, samples=samples, measures=measures)
                share = (time.process_time() - start) / epoch
                print(f"  samples={samples}, measures={measures}: {share:.3f} epochs")


if __name__ == "__main__":
    main()
