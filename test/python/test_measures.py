import copy
import math

import pytest
import torch
from softmax_regression import SoftmaxRegression
from support import NAMES, blobs, fitted, linear, measure
from torch import nn

from ood_lens.measures import hessian, perturbation

# These are Monte Carlo estimates. The test raises their draws until the error is about 2%.
ESTIMATED = {
    *("average_sharpness", "pac_bayes_flatness", "pac_bayes_magnitude_flatness"),
    *("pac_bayes_init", "pac_bayes_origin", "hessian_trace", "hessian_frobenius_norm"),
    *("fisher_trace", "tic", "tic_trace_ratio", "waic"),
}


@pytest.fixture(scope="module")
def regression(tmp_path_factory):
    torch.manual_seed(0)
    inputs, labels = blobs(size=600, features=2)
    inputs, model = inputs.double(), nn.Linear(2, 3).double()
    initial = copy.deepcopy(model.state_dict())
    fitted(model, inputs, labels, steps=60)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(perturbation, "NOISE_PAIRS", 600)
        patch.setattr(hessian, "HUTCHINSON_DRAWS", 600)
        folder = tmp_path_factory.mktemp("regression")
        options = {"samples": 600, "batch_size": 400, "initial_weights": initial}
        values = measure(folder, model, (inputs, labels), **options)
    now, before = (
        torch.column_stack([state["weight"], state["bias"]]).numpy()
        for state in (model.state_dict(), initial)
    )
    return values, SoftmaxRegression(now, before, inputs.numpy(), labels.numpy()).expected()


@pytest.mark.parametrize("name", NAMES)
def test_measure_equals_its_closed_form_for_softmax_regression(regression, name):
    values, expected = regression
    tolerance = 0.06 if name in ESTIMATED else 1e-3 if name == "hessian_top_eigenvalue" else 1e-6
    assert values[name] == pytest.approx(expected[name], rel=tolerance)


def test_two_layer_norms_equal_the_values_worked_by_hand(tmp_path):
    model = nn.Sequential(linear([[3, 0], [0, -4]], [1, 2]), nn.ReLU(), linear([[0, 2], [1, 0]]))
    zeros = {name: torch.zeros_like(value) for name, value in model.state_dict().items()}
    values = measure(tmp_path, model, blobs(10, 2, 2), ["norm"], initial_weights=zeros)
    stable_ranks = 25 / 16 + 5 / 4
    expected = {
        "parameter_norm": math.sqrt(35),
        "parameter_l1_norm": 13,
        "spectral_distance_from_init": math.sqrt(16 + 4),
        "log_spectral_product": math.log(4 * 2),
        "log_frobenius_product": math.log(5 * math.sqrt(5)),
        "stable_rank_sum": stable_ranks,
        "log_spectral_complexity": math.log(8 * math.sqrt(stable_ranks / 10)),
        "log_path_norm": math.log((9 + 1) * 1 + (16 + 4) * 4) / 2,
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected)


def test_path_norm_is_the_same_with_batch_normalisation_folded_into_the_convolution(tmp_path):
    data = torch.randn(8, 2, 4, 4), torch.arange(8) % 2
    first, normalisation = nn.Conv2d(2, 3, 2, bias=False), nn.BatchNorm2d(3)
    rest = [nn.ReLU(inplace=True), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(3, 2)]
    model = fitted(nn.Sequential(first, normalisation, *rest), *data).eval()
    folded = nn.Sequential(nn.utils.fuse_conv_bn_eval(first, normalisation), *rest)
    expected = measure(tmp_path, folded, data, ["log_path_norm"])["log_path_norm"]
    assert measure(tmp_path, model, data, ["log_path_norm"]) == pytest.approx(
        {"log_path_norm": expected}
    )


def test_top_eigenvalue_is_the_largest_where_a_negative_one_is_greater_in_size(tmp_path):
    class Bent(nn.Module):
        def __init__(self):
            super().__init__()
            self.w = nn.Parameter(torch.zeros(2))

        def forward(self, inputs):
            return (self.w.square() @ torch.tensor([1.0, -9.0])).expand(len(inputs))

    # The loss is softplus(w0² - 9 w1²), whose Hessian at 0 is diag(1, -9).
    values = measure(tmp_path, Bent(), (torch.zeros(4, 1), torch.zeros(4)), ["sharpness"])
    assert values["hessian_top_eigenvalue"] == pytest.approx(1, rel=1e-4)
    assert values["hessian_trace"] == pytest.approx(-8)
    assert values["hessian_frobenius_norm"] == pytest.approx(math.sqrt(82))


def test_top_eigenvalue_of_a_network_equals_that_of_autograds_full_hessian(tmp_path):
    inputs, labels = blobs()
    model = nn.Sequential(nn.Linear(4, 8, bias=False), nn.Tanh(), nn.Linear(8, 3, bias=False))
    fitted(model, inputs, labels)

    def loss(w):
        return nn.functional.cross_entropy(
            (inputs @ w[:32].view(8, 4).T).tanh() @ w[32:].view(3, 8).T, labels
        )

    full = torch.autograd.functional.hessian(
        loss, nn.utils.parameters_to_vector(model.parameters())
    )
    value = measure(tmp_path, model, (inputs, labels), ["hessian_top_eigenvalue"])
    assert value["hessian_top_eigenvalue"] == pytest.approx(
        float(torch.linalg.eigvalsh(full)[-1]), rel=1e-3
    )


def test_a_perfectly_fitted_sample_keeps_its_gradient_directions_and_a_temperature(tmp_path):
    data = torch.tensor([[1.0], [-1.0]]), torch.tensor([0, 1])
    values = measure(tmp_path, linear([[60], [-60]]), data, ["gradient_alignment", "temperature"])
    # Both gradients point along (-1, 1), and the smoothed target 5/6 is met at 120 / T = ln 5.
    assert values == pytest.approx({"gradient_alignment": 1, "temperature": 120 / math.log(5)})
