import json
import math
import shutil
from functools import partial

import numpy as np
import pytest
import torch
from support import ROOT, blobs, cli, declared, fitted, linear, lines
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard

from ood_lens import EvalSet, Probe

# With the identity as the model, the probabilities are (3/4, 1/4) or (1/4, 3/4).
LOGITS = torch.tensor([[3.0, 1], [3, 1], [1, 3], [1, 3]]).log()
LABELS = torch.tensor([0, 0, 0, 1])
MOMENTUM = partial(torch.optim.SGD, momentum=0.9)


def identity():
    return linear([[1, 0], [0, 1]])


def test_the_log_has_the_documented_lines(tmp_path):
    probe = Probe(tmp_path, identity(), hparams={"seed": 3}, run="a")
    for step in (10, np.int64(20)):
        probe.log_scores(step, {"fog": EvalSet((LOGITS, LABELS), "ood", "corruption")})
    probe.finish()
    fog = {"role": "ood", "kind": "corruption", "size": 4, "classes": 2, "majority": 0.75}
    scores = {"fog/accuracy": 0.75, "fog/loss": pytest.approx(-math.log(0.75**3 * 0.25) / 4)}
    assert lines(tmp_path) == [
        {"ood_lens": 1, "run": "a", "hparams": {"parameters": 4, "seed": 3}, "initial_sum": 2},
        {"ood_lens": 1, "run": "a", "sets": {"fog": fog}},
        {"run": "a", "step": 10, **scores},
        {"run": "a", "step": 20, **scores},
        {"ood_lens": 1, "run": "a", "finished": True},
    ]


def test_predictions_are_written_for_labelled_and_unlabelled_sets(tmp_path):
    sets = {"val": (LOGITS, LABELS), "wild": LOGITS[1:3]}
    assert list(Probe(tmp_path, identity()).log_scores(7, sets, predictions=True)) == [
        "val/accuracy",
        "val/loss",
    ]
    files = {
        path.relative_to(tmp_path).as_posix(): path.read_text() for path in tmp_path.glob("*/*/*")
    }
    header = "id,label,prediction,confidence\n"
    assert files == {
        "predictions/val/step-7.csv": header + "0,0,0,0.75\n1,0,0,0.75\n2,0,1,0.75\n3,1,1,0.75\n",
        "predictions/wild/step-7.csv": header + "0,,0,0.75\n1,,1,0.75\n",
    }


def test_hyperparameters_become_flat_scalars(tmp_path):
    hparams = {"sgd": {"lr": np.float32(0.5)}, "clip": math.inf, "layers": [1, 2], "tag": None}
    Probe(tmp_path, identity(), hparams=hparams)
    expected = {"parameters": 4, "sgd.lr": 0.5, "clip": "Infinity", "layers": "[1, 2]"}
    assert declared(tmp_path, "hparams") == expected


def test_half_a_line_from_a_killed_job_is_kept_apart(tmp_path):
    (tmp_path / "ood-lens-probe.jsonl").write_text('{"step": 5, "val/acc')
    Probe(tmp_path, identity())
    torn, added = (tmp_path / "ood-lens-probe.jsonl").read_text().splitlines()
    assert torn == '{"step": 5, "val/acc'
    assert json.loads(added)["ood_lens"] == 1


@pytest.mark.parametrize("name", ["", "..", "a/b", "a\\b", "c:", "measure"])
def test_a_set_name_must_be_a_folder_name(tmp_path, name):
    with pytest.raises(ValueError, match="can't name a set"):
        Probe(tmp_path, identity(), strict=True).log_scores(0, {name: LOGITS}, predictions=True)


def test_runs_that_share_a_folder_cannot_overwrite_each_others_predictions(tmp_path):
    with pytest.raises(ValueError, match="a folder for each run"):
        Probe(tmp_path, identity(), run="a", strict=True).log_scores(
            0, {"val": LOGITS}, predictions=True
        )


def test_an_unknown_role_is_refused():
    with pytest.raises(ValueError, match="train, in-domain, ood"):
        EvalSet(LOGITS, "test")


def test_another_rank_writes_nothing_before_its_process_group_exists(tmp_path, monkeypatch):
    monkeypatch.setenv("RANK", "1")
    probe = Probe(tmp_path, nn.Linear(4, 3))
    assert probe.log_scores(0, {"val": blobs()}) == probe.log_measures(0, blobs()) == {}
    probe.finish()
    assert list(tmp_path.iterdir()) == []


def train_one_rank(rank, folder):
    store = (folder / "store").as_uri()
    torch.distributed.init_process_group("gloo", store, rank=rank, world_size=2)
    model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Linear(4, 3), nn.BatchNorm1d(3)))
    probe = Probe(folder, model, hparams={"rank": rank})
    for step in range(2):
        model(blobs()[0]).square().sum().backward()
        probe.log_measures(step, blobs(), measures=["gradient_norm"])
    mesh = init_device_mesh("cpu", (2,))
    with pytest.raises(TypeError, match="sharded"):
        Probe(folder, fully_shard(nn.Linear(4, 4), mesh=mesh))
    torch.distributed.destroy_process_group()


def test_rank_zero_alone_writes_under_ddp_and_sharding_is_refused(tmp_path):
    torch.multiprocessing.spawn(train_one_rank, (tmp_path,), nprocs=2)
    assert [line.get("step") for line in lines(tmp_path)] == [None, 0, 1]
    assert declared(tmp_path, "hparams")["rank"] == 0


@pytest.mark.parametrize("unit", ["step", "epoch"])
@pytest.mark.parametrize("probe_first", [True, False])
def test_the_scripts_own_log_is_left_alone_and_joins_the_probes(tmp_path, unit, probe_first):
    probe = Probe(tmp_path, identity()) if probe_first else None
    with (tmp_path / "metrics.jsonl").open("w") as file:
        probe = probe or Probe(tmp_path, identity())
        for step in range(1, 21):
            print(json.dumps({unit: step, "train_loss": 1 / step}), file=file, flush=True)
            probe.log_scores(step, {"fog": EvalSet((LOGITS * step, LABELS), "ood")})
    assert len((tmp_path / "metrics.jsonl").read_text().splitlines()) == 20
    assert sum("fog/loss" in line for line in lines(tmp_path)) == 20
    [run] = cli("runs", tmp_path)["runs"]
    assert run["checkpoints"] == 20
    assert {"train_loss", "fog/loss"} <= {each["key"] for each in run["series"]}


def test_a_log_that_a_released_probe_began_is_continued(tmp_path):
    run = shutil.copytree(ROOT / "test" / "released" / "probe-output", tmp_path / "run")
    begun, [before] = (run / "metrics.jsonl").read_text(), cli("runs", run)["runs"]
    Probe(run, nn.Linear(4, 3)).log_scores(20, {"val": blobs()})
    assert (run / "metrics.jsonl").read_text().startswith(begun)
    assert [each["checkpoints"] for each in cli("runs", run)["runs"]] == [before["checkpoints"] + 1]


def test_a_resumed_loop_gives_the_true_distance_from_init_or_none(tmp_path):
    def launch(seed, step, saved=None, load_first=False):
        torch.manual_seed(seed)
        model = nn.Linear(4, 3)
        start = nn.utils.parameters_to_vector(model.parameters()).detach()
        if load_first:
            model.load_state_dict(saved)
        probe = Probe(tmp_path, model)
        model.load_state_dict(saved or model.state_dict())
        end = nn.utils.parameters_to_vector(fitted(model, *blobs()).parameters())
        values = probe.log_measures(step, blobs(), measures=["distance_from_init"])
        true = pytest.approx((end - start).norm().item())
        return [value == true for value in values.values()], model.state_dict()

    right, saved = launch(0, step=1)
    assert right == [True]
    # Twice: the second resumption starts from the same weights as the first.
    for _ in range(2):
        assert launch(0, 2, saved, load_first=True)[0] == []
    assert "resumed" in declared(tmp_path, "skipped")["distance_from_init"]
    assert launch(7, 2, saved)[0] == []
    assert launch(0, 2, saved)[0] == [True]
    right, saved = launch(7, step=1)
    assert right == launch(7, 2, saved)[0] == [True]


@pytest.mark.parametrize("kind", [torch.optim.Adam, torch.optim.Adagrad, MOMENTUM])
@pytest.mark.parametrize("load_first", [True, False])
def test_a_loop_that_resumes_into_a_new_folder_is_told_by_its_optimizer(tmp_path, kind, load_first):
    def launch(folder, saved=None):
        torch.manual_seed(0)
        model = nn.Linear(4, 3)
        start = nn.utils.parameters_to_vector(model.parameters()).detach()
        optimizer = kind(model.parameters(), 0.1)
        if saved and load_first:
            model.load_state_dict(saved[0])
        probe = Probe(tmp_path / folder, model, strict=True)
        if saved:
            model.load_state_dict(saved[0])
            optimizer.load_state_dict(saved[1])
        inputs, labels = blobs()
        for _ in range(3):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(inputs), labels).backward()
            optimizer.step()
        values = probe.log_measures(6 if saved else 3, blobs(), measures=["distance_from_init"])
        true = (nn.utils.parameters_to_vector(model.parameters()) - start).norm().item()
        right = [value == pytest.approx(true) for value in values.values()]
        return right, (model.state_dict(), optimizer.state_dict())

    right, saved = launch("first")
    assert right == [True]
    assert launch("second", saved)[0] == ([] if load_first else [True])


def test_a_set_that_may_number_its_own_classes_needs_a_map(tmp_path):
    model, labels = linear(torch.eye(4).tolist()), torch.arange(40) % 2
    # The set's 0 and 1 are the model's 3 and 1.
    own = (torch.eye(4)[3 - 2 * labels], labels)
    sets = {"own": EvalSet(own, "ood"), "mapped": EvalSet(own, "ood", label_map=[3, 1])}
    scores = Probe(tmp_path, model).log_scores(1, sets)
    assert (scores["mapped/accuracy"], "own/accuracy" in scores) == (1, False)
    assert "label_map" in declared(tmp_path, "failed")["score the set 'own'"]


def test_so_does_a_sample_of_it_unless_chance_explains_its_labels(tmp_path):
    model, labels = linear(torch.eye(20).tolist()), torch.arange(30) % 4
    # Thirty labels among the first fifth of the classes have a chance of 1e-21, and three of 0.003.
    sets = {
        name: EvalSet((torch.eye(20)[labels[:size]], labels[:size]), "ood")
        for name, size in [("sample", 30), ("few", 3)]
    }
    scores = Probe(tmp_path, model).log_scores(1, sets)
    assert (scores["few/accuracy"], "sample/accuracy" in scores) == (1, False)


def test_a_label_map_can_leave_a_label_out(tmp_path):
    data = (torch.eye(2)[[1, 0, 0]], torch.arange(3))
    scores = Probe(tmp_path, identity()).log_scores(1, {"a": EvalSet(data, label_map=[1, None, 0])})
    assert (scores["a/accuracy"], declared(tmp_path, "sets")["a"]["size"]) == (1, 2)


def test_the_probe_leaves_its_earlier_log_once_the_script_opens_that_anew(tmp_path):
    (tmp_path / "metrics.jsonl").write_text('{"ood_lens":1,"hparams":{"parameters":15}}\n')
    probe = Probe(tmp_path, nn.Linear(4, 3), hparams={"seed": 7})
    with (tmp_path / "metrics.jsonl").open("w") as own:
        for step in (1, 2):
            probe.log_scores(step, {"val": blobs()})
            print(f'{{"step": {step}}}', file=own, flush=True)
    assert lines(tmp_path, "metrics.jsonl") == [{"step": 1}, {"step": 2}]
    assert lines(tmp_path)[0]["hparams"]["seed"] == 7
    assert [line["step"] for line in lines(tmp_path) if "val/loss" in line] == [1, 2]
