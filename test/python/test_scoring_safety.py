"""No score is lost or mixed with others, whatever is done to a run."""

import csv
import itertools
import json
import multiprocessing
import os
import random
import shutil
import signal
import time

import pytest
import torch
from linear_run import examples, flags, save, true_loss, weights
from support import ROOT, cli, score, score_lines, scored

from ood_lens.scoring.score_file import ScoreFile
from ood_lens.scoring.scorer import Scorer

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")

SETS = ["a", "b", "c"]
SCALES = {1: [], 2: ["--transform=linear_run:doubled"]}
RELEASED = ROOT / "test" / "released" / "scorer-output"


@pytest.fixture(scope="module", autouse=True)
def warm(tmp_path_factory):
    """Each scorer is forked from this process, and so need not import the libraries again."""
    save(folder := tmp_path_factory.mktemp("warm"), 1)
    assert score(folder, *flags(folder, "a")) == 0


def start(run, arguments, dies_at=None):
    """A scorer in a process of its own, killed just before its nth sync or renaming of a file."""

    def main():
        calls = itertools.count()

        def mortal(call):
            def called(*given):
                if next(calls) == dies_at:
                    os.kill(os.getpid(), signal.SIGKILL)
                return call(*given)

            return called

        os.fsync, os.replace = mortal(os.fsync), mortal(os.replace)
        os._exit(score(run, *arguments))

    process = multiprocessing.get_context("fork").Process(target=main)
    process.start()
    return process


def exit_code(process):
    process.join(60)
    return process.exitcode


def losses_in(run):
    """Those that the log shows, by step and set, and all that the file holds."""
    lines = score_lines(run) if (run / "ood-lens.jsonl").exists() else []
    shown = {
        (line["step"], name): line[f"{name}/loss"]
        for line in lines
        for name in SETS
        if f"{name}/loss" in line
    }
    aside = [line["aside"] for line in lines if "aside" in line]
    held = {(each["step"], each["set"], each["scores"]["loss"]) for each in aside}
    return shown, held | {(*place, loss) for place, loss in shown.items()}


def assert_unmixed(run, shown, versions):
    """Each set was scored one way, each step on one model, and predictions go with their scores."""
    scales, models = {}, {}
    for (step, name), loss in shown.items():
        [(version, scale)] = [
            made
            for made in itertools.product(versions[step], SCALES)
            if loss == pytest.approx(true_loss(made[0], name, made[1]), rel=1e-5)
        ]
        assert scales.setdefault(name, scale) == scale
        assert models.setdefault(step, version) == version
    for file in run.glob("predictions/*/*.csv"):
        name, step = file.parent.name, int(file.stem.removeprefix("step-"))
        assert (step, name) in shown
        inputs = scales[name] * torch.tensor(examples(name)[0]).float()
        expected = torch.nn.functional.linear(inputs, **weights(models[step])).softmax(1).amax(1)
        found = [float(row["confidence"]) for row in csv.DictReader(file.read_text().splitlines())]
        assert found == pytest.approx(expected.tolist(), rel=1e-4)


@pytest.mark.parametrize("seed", range(int(os.environ.get("OOD_LENS_SEQUENCES", "6"))))
def test_no_sequence_of_events_loses_a_score(tmp_path, seed):
    draws, run, fresh = random.Random(seed), tmp_path / "run", itertools.count(1)
    versions, present, resaved = {}, set(), set()

    def train(step):
        versions.setdefault(step, []).append(next(fresh))
        save(run, step, versions[step][-1])
        present.add(step)

    def command():
        names, scale = draws.sample(SETS, draws.randint(1, 2)), draws.choice([1, 1, 2])
        more = ["--predictions"] * (draws.random() < 0.5) + ["--replace"] * (draws.random() < 0.1)
        return names, scale, [*flags(tmp_path, *names), *SCALES[scale], *more]

    train(1)
    train(2)
    events = ["score", "score", "kill", "kill", "two", "two", "train", "again", "delete", "copy"]
    for turn in range(20):
        event, commands, codes = draws.choice(events), [], []
        shown_before, held_before = losses_in(run)
        if event == "train":
            train(max(versions) + 1)
        elif event == "again":
            train(step := draws.choice(sorted(present)))
            resaved.add(step)
        elif event == "delete" and len(present) > 1:
            present.remove(step := draws.choice(sorted(present)))
            (run / f"step{step}.pt").unlink()
        elif event == "copy":
            run = shutil.copytree(run, tmp_path / f"copy{turn}", copy_function=shutil.copy)
        elif event != "delete":
            commands = [command() for _ in range(1 + (event == "two"))]
            dies_at = draws.randrange(10) if event == "kill" else None
            codes = [*map(exit_code, [start(run, each[2], dies_at) for each in commands])]
            assert set(codes) <= {0, 1, -signal.SIGKILL}

        # Other weights in a checkpoint mean a new training, which goes on to the rest.
        if event in ("again", "delete") and (again := resaved & present):
            for step in sorted(present):
                if step > min(again):
                    train(step)
            start_at = 0 if min(again) == min(present) else min(again)
            resaved |= {step for step in versions if step >= start_at}

        shown, held = losses_in(run)
        assert held >= held_before
        assert_unmixed(run, shown, versions)
        if not any("--replace" in arguments for *_, arguments in commands):
            assert {step for step, _ in shown_before.keys() - shown.keys()} <= resaved
        for (names, scale, _), code in zip(commands, codes, strict=True):
            # One that fails had to keep the scores of a checkpoint that is gone, or met another.
            assert code != 1 or present != set(versions) or len(commands) == 2
            for step, name in itertools.product(present, names) if code == 0 else ():
                expected = pytest.approx(true_loss(versions[step][-1], name, scale), rel=1e-5)
                assert (step, name, expected) in list(held)
                assert shown[step, name] == expected or len(commands) == 2
        if codes == [0]:
            resaved -= present


def shown_after_scoring(run):
    assert score(run, *flags(run, "a")) == 0
    return scored(run, "a/loss")


def true_losses(versions):
    return pytest.approx({step: true_loss(each, "a") for step, each in versions.items()}, rel=1e-5)


def test_a_shorter_training_in_one_folder_leaves_out_what_the_earlier_left(tmp_path, capsys):
    for step in (1, 2, 3, 4):
        save(tmp_path, step)
    shown_after_scoring(tmp_path)
    (tmp_path / "step4.pt").unlink()
    save(tmp_path, 1, version=11)
    for _ in range(2):
        assert shown_after_scoring(tmp_path) == true_losses({1: 11})
    assert capsys.readouterr().err.count("holds a new training, as step1.pt is now") == 1
    save(tmp_path, 2, version=12)
    assert shown_after_scoring(tmp_path) == true_losses({1: 11, 2: 12})
    for step in (1, 2):
        save(tmp_path, step)
    assert shown_after_scoring(tmp_path) == true_losses({1: 1, 2: 2, 3: 3})


@pytest.mark.parametrize(
    ("again", "expected"),
    [({3: 13, 4: 14}, {3: 13, 4: 14}), ({4: 14}, {1: 1, 2: 2, 3: 3, 4: 14})],
)
def test_deleted_steps_stay_only_if_the_run_may_have_resumed_from_them(
    tmp_path, capsys, again, expected
):
    for step in (1, 2, 3, 4):
        save(tmp_path, step)
    shown_after_scoring(tmp_path)
    for file in tmp_path.glob("*.pt"):
        file.unlink()
    for step, version in again.items():
        save(tmp_path, step, version)
    assert shown_after_scoring(tmp_path) == true_losses(expected)
    assert ("the run may have resumed" in capsys.readouterr().err) == (1 in expected)


def test_a_run_that_resumes_from_an_earlier_step_leaves_out_the_old_later_ones(tmp_path):
    for step in (1, 2, 3, 4):
        save(tmp_path, step)
    shown_after_scoring(tmp_path)
    save(tmp_path, 2, version=12)
    assert shown_after_scoring(tmp_path) == true_losses({1: 1, 2: 12})
    save(tmp_path, 3, version=13)
    assert shown_after_scoring(tmp_path) == true_losses({1: 1, 2: 12, 3: 13})


@pytest.mark.parametrize("earlier", ["unscored", "scored", "scored and deleted"])
def test_a_step_that_was_saved_after_a_later_one_is_pointed_out(tmp_path, capsys, earlier):
    for step in (2, 4):
        save(tmp_path, step)
    if earlier != "unscored":
        shown_after_scoring(tmp_path)
    assert "two trainings" not in capsys.readouterr().err
    for file in tmp_path.iterdir():
        os.utime(file, (0, time.time() - 3600))
        if "deleted" in earlier and file.suffix == ".pt":
            file.unlink()
    save(tmp_path, 3, version=13)
    assert shown_after_scoring(tmp_path) == true_losses({2: 2, 3: 13, 4: 4})
    assert "step3.pt was saved after step 4" in capsys.readouterr().err


def test_the_same_model_saved_again_is_no_new_training(tmp_path, capsys):
    for step in (1, 2, 3):
        save(tmp_path, step)
    shown_after_scoring(tmp_path)
    (tmp_path / "step3.pt").unlink()
    os.utime(tmp_path / "step2.pt", (0, time.time() - 3600))
    torch.save({name: value.double() for name, value in weights(1).items()}, tmp_path / "step1.pt")
    assert shown_after_scoring(tmp_path) == true_losses({1: 1, 2: 2, 3: 3})
    assert "training" not in capsys.readouterr().err


def test_scorers_at_work_on_one_run_keep_each_others_sets(tmp_path):
    for step in range(1, 9):
        save(tmp_path, step)
    scorers = [start(tmp_path, flags(tmp_path, name)) for name in SETS]
    assert [*map(exit_code, scorers)] == [0, 0, 0]
    expected = {(step, name): true_loss(step, name) for step in range(1, 9) for name in SETS}
    assert losses_in(tmp_path)[0] == pytest.approx(expected, rel=1e-5)


def test_predictions_leave_with_their_weights_even_if_the_score_hardly_changes(tmp_path):
    save(tmp_path, 1)
    assert score(tmp_path, *flags(tmp_path, "a"), "--predictions") == 0
    torch.save({name: 1.0001 * value for name, value in weights(1).items()}, tmp_path / "step1.pt")
    assert score(tmp_path, *flags(tmp_path, "a")) == 0
    assert [file.suffix for file in tmp_path.glob("predictions/a/*")] == [".aside"]


def test_quick_sets_share_a_save_and_an_interrupt_keeps_them(tmp_path, monkeypatch):
    for step in (1, 2):
        save(tmp_path, step)
    calls, predict, saves, sync = itertools.count(), Scorer.predict, [], os.fsync

    def interrupted(*given):
        if next(calls) == 5:
            raise KeyboardInterrupt
        return predict(*given)

    monkeypatch.setattr(Scorer, "predict", interrupted)
    monkeypatch.setattr("ood_lens.scoring.run.monotonic", lambda: 0)
    monkeypatch.setattr(os, "fsync", lambda file: saves.append(sync(file)))
    assert score(tmp_path, *flags(tmp_path, *SETS)) == 130
    assert [*losses_in(tmp_path)[0]] == [*itertools.product((1, 2), SETS)][:5]
    assert len(saves) == 2


def test_a_slow_set_is_saved_before_the_next_begins(tmp_path, monkeypatch):
    save(tmp_path, 1)
    monkeypatch.setattr("ood_lens.scoring.run.monotonic", itertools.count(0, 60).__next__)
    # A save is one sync and one renaming.
    assert exit_code(start(tmp_path, flags(tmp_path, "a", "b"), dies_at=2)) == -signal.SIGKILL
    assert [*losses_in(tmp_path)[0]] == [(1, "a")]


@pytest.mark.parametrize("edit", [torch.neg, lambda row: row.flip(0)])
def test_an_edit_to_the_transform_is_noticed_though_it_keeps_the_mean(tmp_path, monkeypatch, edit):
    save(tmp_path, 1)
    assert score(tmp_path, *flags(tmp_path, "a"), *SCALES[2]) == 0
    (tmp_path / "step1.pt").unlink()
    save(tmp_path, 2)
    monkeypatch.setattr("linear_run.doubled", lambda row: edit(2 * torch.tensor(row)))
    assert score(tmp_path, *flags(tmp_path, "a"), *SCALES[2]) == 1
    assert losses_in(tmp_path)[0] == pytest.approx({(1, "a"): true_loss(1, "a", 2)}, rel=1e-5)


def test_a_set_that_is_added_with_other_flags_is_pointed_out(tmp_path, capsys):
    save(tmp_path, 1)
    assert score(tmp_path, *flags(tmp_path, "a"), *SCALES[2]) == 0
    assert score(tmp_path, *flags(tmp_path, "b"), *SCALES[2]) == 0
    assert "unlike" not in capsys.readouterr().err
    assert score(tmp_path, *flags(tmp_path, "c")) == 0
    assert "a, b were made with --transform 'linear_run:doubled'" in capsys.readouterr().err


def test_an_unreadable_set_or_a_blank_line_stops_no_other_set(tmp_path, capsys):
    save(tmp_path, 1)
    assert score(tmp_path, *flags(tmp_path, "a")) == 0
    with (tmp_path / "ood-lens.jsonl").open("a") as file:
        file.write("\n")
    assert score(tmp_path, *flags(tmp_path, "b"), "--set=x=no.npz", *flags(tmp_path, "c")) == 1
    assert "Can't read the set x (no.npz)" in capsys.readouterr().err
    assert [*losses_in(tmp_path)[0]] == [(1, name) for name in SETS]


@pytest.fixture
def released(tmp_path):
    """385320b scored steps 1 to 3 of linear_run on the sets a and b, with --predictions."""
    return shutil.copytree(RELEASED, tmp_path / "run")


@pytest.mark.parametrize("left", [[1, 2, 3], [3], []])
def test_a_released_file_is_added_to(released, tmp_path, left):
    for step in [*left, 4]:
        save(released, step)
    assert score(released, *flags(tmp_path, "a", "c")) == 0
    steps = {"a": [1, 2, 3, 4], "b": [1, 2, 3], "c": [*left, 4]}
    expected = {(step, name): true_loss(step, name) for name in steps for step in steps[name]}
    assert losses_in(released)[0] == pytest.approx(expected, rel=1e-5)
    assert losses_in(released)[1] >= losses_in(RELEASED)[1]
    for file in RELEASED.glob("predictions/*/*"):
        assert (released / file.relative_to(RELEASED)).read_bytes() == file.read_bytes()
    assert [each["checkpoints"] for each in cli("runs", released)["runs"]] == [4]


def test_a_file_of_41841bd_is_added_to(tmp_path):
    run = shutil.copytree(RELEASED.with_name("41841bd-scorer"), tmp_path / "run")
    save(run, 3)
    assert shown_after_scoring(run) == true_losses({1: 1, 2: 2, 3: 3})
    assert losses_in(run)[1] >= losses_in(RELEASED.with_name("41841bd-scorer"))[1]


def test_released_scores_that_were_made_another_way_are_not_mixed_in(released, tmp_path, capsys):
    save(released, 3)
    assert score(released, *flags(tmp_path, "a"), *SCALES[2]) == 1
    assert losses_in(released)[0] == losses_in(RELEASED)[0]
    # The same flags, but another result: as for a score that the release got wrong.
    save(released, 3, version=9)
    shutil.copy(RELEASED / "ood-lens.jsonl", released)
    assert score(released, *flags(tmp_path, "a")) == 1
    assert losses_in(released)[0] == losses_in(RELEASED)[0]
    assert capsys.readouterr().err.count("can't make them again for step 1, step 2") == 2
    for step in (1, 2):
        save(released, step)
    assert score(released, *flags(tmp_path, "a")) == 0
    assert scored(released, "a/loss")[3] == pytest.approx(true_loss(9, "a"), rel=1e-5)


@pytest.mark.parametrize("log", sorted(ROOT.glob("media/example/nli/*-seed0/ood-lens.jsonl")))
def test_released_files_with_baselines_are_saved_again_whole(tmp_path, log):
    shutil.copy(log, tmp_path)
    for _ in range(2):
        with ScoreFile(tmp_path, "step").editing():
            pass
    assert score_lines(tmp_path)[:-1] == [*map(json.loads, log.read_text().splitlines())][:-1]
