import math

import pytest
import torch
from support import NAMES, blobs, declared, fitted, linear, lines, measure
from torch import nn

from ood_lens import Probe

PATH_MEASURES = {"log_path_norm", "log_path_margin"}
INPUT_MEASURES = {"input_margin", "input_gradient_norm"}


class Composed(nn.Module):
    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, inputs):
        return self.function(inputs, *self.layers)


def residual():
    return Composed(lambda x, a, b: b(x + a(x).relu()).squeeze(), nn.Linear(4, 4), nn.Linear(4, 3))


def functional_gelu():
    return Composed(lambda x, a, b: b(nn.functional.gelu(a(x))), nn.Linear(4, 4), nn.Linear(4, 3))


def recurrent():
    return Composed(
        lambda x, a, b: b(a(x[..., None])[0][:, -1]),
        nn.LSTM(1, 6, batch_first=True),
        nn.Linear(6, 3),
    )


def attention():
    encoder = nn.TransformerEncoderLayer(4, 2, 8, batch_first=True)
    return Composed(lambda x, a, b: b(a(torch.stack([x, -x], 1))[:, 0]), encoder, nn.Linear(4, 3))


def tied():
    layer = nn.Linear(4, 4)
    return nn.Sequential(layer, nn.ReLU(), layer, nn.Linear(4, 3), nn.LogSoftmax(1))


def weight_normalised():
    return nn.utils.parametrizations.weight_norm(nn.Linear(4, 3))


@pytest.mark.parametrize(
    ("build", "skipped"),
    [
        (residual, set()),
        (tied, set()),
        (weight_normalised, set()),
        (functional_gelu, PATH_MEASURES),
        (recurrent, PATH_MEASURES),
        (attention, PATH_MEASURES),
    ],
)
def test_each_measure_is_finite_or_skipped_with_a_reason(tmp_path, build, skipped):
    values = measure(tmp_path, fitted(build(), *blobs()), blobs())
    assert set(declared(tmp_path, "skipped")) == skipped | ({"aicc"} - set(values))
    assert set(values) | set(declared(tmp_path, "skipped")) == set(NAMES)
    assert all(map(math.isfinite, values.values()))


def test_the_reason_names_the_operation_that_rules_out_paths(tmp_path):
    measure(tmp_path, functional_gelu(), blobs(), ["log_path_norm"])
    assert declared(tmp_path, "skipped")["log_path_norm"].endswith("this model uses gelu.")


def test_a_missing_second_derivative_skips_the_hessian_alone(tmp_path):
    model = nn.Sequential(nn.EmbeddingBag(5, 4), nn.Linear(4, 3))
    values = measure(tmp_path, model, (torch.randint(5, (9, 2)), torch.arange(9) % 3))
    reasons = declared(tmp_path, "skipped")
    assert "It failed on this model" in reasons["hessian_trace"]
    assert all("token ids" in reasons[name] for name in INPUT_MEASURES)
    assert "sam_sharpness" in values


def test_half_precision_weights_skip_the_perturbations(tmp_path):
    inputs, labels = blobs()
    values = measure(tmp_path, nn.Linear(4, 3).bfloat16(), (inputs.bfloat16(), labels))
    assert "Half-precision" in declared(tmp_path, "skipped")["sam_sharpness"]
    assert values["gradient_norm"] > 0


def test_only_trainable_parameters_count_unless_all_are_frozen(tmp_path):
    model = nn.Sequential(linear([[3, 0], [0, 4]]).requires_grad_(False), linear([[12, 0], [0, 0]]))
    data = blobs(8, 2, 2)
    assert measure(tmp_path, model, data, ["parameter_norm"]) == {"parameter_norm": 12}
    assert measure(tmp_path, model.requires_grad_(False), data, ["parameter_norm"]) == {
        "parameter_norm": 13
    }


def test_a_probe_created_after_training_reports_no_distance_of_zero(tmp_path):
    assert (
        Probe(tmp_path, nn.Linear(4, 3)).log_measures(9, blobs(), measures=["distance_from_init"])
        == {}
    )
    assert "initial_weights" in declared(tmp_path, "skipped")["distance_from_init"]


def test_a_diverged_model_logs_nan_and_no_accuracy_at_chance(tmp_path):
    model = nn.Linear(4, 3)
    model.weight.data.fill_(math.nan)
    probe = Probe(tmp_path, model)
    probe.log_scores(1, {"val": blobs()})
    probe.log_measures(1, blobs())
    *_, scores, measures = lines(tmp_path)
    assert scores == {"step": 1, "val/accuracy": "NaN", "val/loss": "NaN"}
    assert measures == {"step": 1} | {f"measure/{name}": "NaN" for name in NAMES}


def test_wrappers_are_looked_through(tmp_path):
    model = nn.Linear(4, 3)
    expected = measure(tmp_path, model, blobs(), ["norm"])
    assert (
        measure(tmp_path, torch.compile(nn.DataParallel(model), backend="eager"), blobs(), ["norm"])
        == expected
    )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_data_on_the_cpu_follows_a_model_to_the_gpu(tmp_path):
    model, chosen = fitted(residual(), *blobs()), ["norm", "margin", "optimization"]
    expected = measure(tmp_path, model, blobs(), chosen)
    assert measure(tmp_path, model.cuda(), blobs(), chosen) == pytest.approx(expected, rel=1e-3)


def test_batches_are_moved_to_the_models_device(tmp_path):
    seen = []

    def forward(model, inputs):
        seen.append(inputs.device.type)
        return torch.zeros(len(inputs), 3)

    model = nn.Linear(4, 3, device="meta")
    Probe(tmp_path, model, forward=forward, initial_weights={}).log_scores(0, {"val": blobs()})
    assert seen == ["meta"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_torchscript_is_refused_with_a_message(tmp_path):
    with pytest.raises(TypeError, match="TorchScript"):
        Probe(tmp_path, torch.jit.script(nn.Linear(4, 3)))
