import copy
import random

import numpy as np
import pytest
import torch
from support import assert_same_weights, blobs, lines, measure, steps_with
from torch import nn
from torch.nn.utils import prune
from torch.utils.data import DataLoader, Dataset, SubsetRandomSampler

from ood_lens import Probe


class Augmented(Dataset):
    """Draws on all three global generators."""

    inputs, labels = blobs()

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, index):
        jitter = random.random() + np.random.rand() + torch.rand(4)
        return self.inputs[index] + 0.1 * jitter, self.labels[index]


class Stateful(nn.Module):
    """Changes a buffer, a weight and its input in every forward pass, whatever the mode."""

    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(4, 6), nn.BatchNorm1d(6), nn.Dropout(), nn.Linear(6, 3)
        )
        self.table = nn.Embedding(1, 3, max_norm=0.1).requires_grad_(False)
        self.register_buffer("calls", torch.zeros(()))

    def forward(self, inputs):
        self.calls += 1
        self.layers[0].weight.data.clamp_(-0.4, 0.4)
        return self.layers(inputs.mul_(0.5)) + self.table(torch.zeros(1, dtype=torch.long))


def random_states():
    return torch.get_rng_state().tolist(), random.getstate(), str(np.random.get_state())


def own_generator():
    return torch.Generator().manual_seed(5)


LOADERS = {
    "global generator": lambda: DataLoader(Augmented(), 8, shuffle=True),
    "own generator": lambda: DataLoader(Augmented(), 8, shuffle=True, generator=own_generator()),
    "own sampler": lambda: DataLoader(
        Augmented(), 8, sampler=SubsetRandomSampler(range(16), own_generator())
    ),
    "persistent worker": lambda: DataLoader(
        Augmented(), 8, shuffle=True, num_workers=1, persistent_workers=True
    ),
}


def train(make_loader, folder=None):
    torch.manual_seed(1)
    random.seed(1)
    np.random.seed(1)
    model, loader = Stateful(), make_loader()
    optimizer = torch.optim.Adam(model.parameters(), 0.05)
    probe = folder and Probe(folder, model)
    for epoch in range(2):
        for index, (inputs, labels) in enumerate(loader):
            loss = nn.functional.cross_entropy(model(inputs), labels)
            if probe and (epoch, index) == (0, 1):
                # The worst moment: mid-epoch, with a graph waiting for its backward pass.
                probe.log_scores(1, {"train": loader}, predictions=True)
                probe.log_measures(1, loader)
            loss.backward()
            if index % 2:
                optimizer.step()
                optimizer.zero_grad()
    return model, random_states()


@pytest.mark.parametrize("loader", LOADERS)
def test_training_is_bit_identical_with_and_without_the_probe(tmp_path, loader):
    plain, plain_states = train(LOADERS[loader])
    probed, probed_states = train(LOADERS[loader], tmp_path)
    assert steps_with(tmp_path, "measure/hessian_trace") == [1]
    assert_same_weights(probed, plain)
    assert probed_states == plain_states


@pytest.mark.parametrize("calls_before_failure", [0, 3, 40, 120])
def test_an_exception_leaves_everything_as_it_was(tmp_path, calls_before_failure):
    model, data = Stateful(), blobs()
    model(data[0].clone()).sum().backward()
    model.layers[1].eval()
    model.table.weight.data.fill_(1)
    before, states = copy.deepcopy(model), random_states()
    parameters = list(model.parameters())
    gradients = [None if weight.grad is None else weight.grad.clone() for weight in parameters]
    countdown = iter(range(calls_before_failure))

    def forward(model, inputs):
        logits = model(inputs) + 0 * torch.rand(1)
        if next(countdown, None) is None:
            raise KeyboardInterrupt
        return logits

    with pytest.raises(KeyboardInterrupt):
        measure(tmp_path, model, data, forward=forward)
    assert_same_weights(model, before)
    assert list(map(id, model.parameters())) == list(map(id, parameters))
    torch.testing.assert_close([weight.grad for weight in parameters], gradients, rtol=0, atol=0)
    assert [m.training for m in model.modules()] == [m.training for m in before.modules()]
    assert random_states() == states
    assert torch.equal(data[0], blobs()[0])
    assert len(lines(tmp_path)) == 1


@pytest.mark.parametrize(
    "context", [torch.no_grad, torch.inference_mode, lambda: torch.autocast("cpu")]
)
def test_the_callers_context_and_random_state_do_not_change_the_values(tmp_path, context):
    model, chosen = nn.Linear(4, 3), ["optimization", "hessian_trace", "ece"]
    for data in (Augmented, blobs):
        expected = measure(tmp_path, model, data(), chosen)
        torch.manual_seed(99)
        with context():
            assert measure(tmp_path, model, data(), chosen) == expected


def test_a_weight_that_a_hook_caches_is_not_left_perturbed(tmp_path):
    model = prune.l1_unstructured(nn.Linear(4, 3), "weight", amount=0.5)
    cached = model.weight
    assert measure(tmp_path, model, blobs(), ["sam_sharpness"])["sam_sharpness"] > 0
    assert model.weight is cached
