"""python -m ood_lens score, on Transformers and PEFT checkpoints."""

import os
import shutil
import time

import datasets
import language
import numpy
import peft
import pytest
import torch
import transformers
from language import CLASSES, numbered, pairs, write_jsonl
from PIL import Image
from sklearn import metrics
from support import cli, score, score_lines, scored

from ood_lens.scoring import command

VALIDATION = pairs(60, 2)
TRUTH = [row["label"] for row in VALIDATION]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    history = language.train_classifier(folder, VALIDATION, max_steps=12, save_steps=4, seed=3)
    return folder, history


@pytest.fixture
def run(trained, tmp_path):
    return shutil.copytree(trained[0], tmp_path / "run")


@pytest.fixture
def val(tmp_path):
    return write_jsonl(tmp_path / "val.jsonl", VALIDATION)


def last_logits(run):
    """Independent: the model by itself, an example at a time."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(run / "checkpoint-12")
    words = language.tokenizer()
    inputs = [words(row["premise"], row["hypothesis"], return_tensors="pt") for row in VALIDATION]
    return torch.cat([model(**each).logits for each in inputs]).detach()


def assert_equals_the_trainers_own(run, history):
    for ours, theirs in [("val/accuracy", "eval_accuracy"), ("val/loss", "eval_loss")]:
        expected = {entry["step"]: entry[theirs] for entry in history}
        assert scored(run, ours) == pytest.approx(expected, rel=1e-5)


def test_scores_equal_the_trainers_own_evaluation(trained, run, val):
    assert score(run, "--in-domain", val, "--batch-size", "7", "--predictions") == 0
    assert_equals_the_trainers_own(run, trained[1])
    guesses = last_logits(run).argmax(1).tolist()
    recall = metrics.recall_score(TRUTH, [CLASSES[each] for each in guesses], average="macro")
    assert scored(run, "val/macro_recall")[12] == pytest.approx(recall)
    rows = (run / "predictions" / "val" / "step-12.csv").read_text().splitlines()[1:]
    assert [int(row.split(",")[2]) for row in rows] == guesses
    assert [row.split(",")[4:] for row in rows] == [
        [label, CLASSES[guess]] for label, guess in zip(TRUTH, guesses, strict=True)
    ]
    head, sets, *_, tail = score_lines(run)
    assert head["hparams"]["seed"] == 3
    assert sets["sets"]["val"]["majority"] == max(map(TRUTH.count, CLASSES)) / 60
    assert tail["finished"]


def test_a_lora_classifier_equals_the_trainers_own_evaluation(tmp_path, val):
    language.encoder().bert.save_pretrained(tmp_path / "base")
    base = transformers.AutoModelForSequenceClassification.from_pretrained(tmp_path / "base")
    model = peft.get_peft_model(base, peft.LoraConfig(task_type="SEQ_CLS", r=2))
    run = tmp_path / "run"
    history = language.train_classifier(run, VALIDATION, model, max_steps=4, save_steps=2)
    assert score(run, "--in-domain", val, "--classes", ",".join(CLASSES)) == 0
    assert_equals_the_trainers_own(run, history)


def test_an_image_classifier_reads_class_folders_and_gets_corruptions(tmp_path):
    config = transformers.ResNetConfig(
        embedding_size=4, hidden_sizes=[4], depths=[1], id2label={0: "light", 1: "dark"}
    )
    model = transformers.ResNetForImageClassification(config).eval()
    processor = transformers.ViTImageProcessor(size={"height": 16, "width": 16})
    for part in (model, processor):
        part.save_pretrained(tmp_path / "run" / "checkpoint-1")
    images = []
    for index, name in enumerate(["light", "dark"] * 3):
        (tmp_path / "val" / name).mkdir(parents=True, exist_ok=True)
        pixels = numpy.random.default_rng(index).integers(0, 250 // (1 + index % 2), (20, 20, 3))
        images.append(Image.fromarray(pixels.astype("uint8")))
        images[-1].save(tmp_path / "val" / name / f"{index}.png")
    assert score(tmp_path / "run", "--in-domain", tmp_path / "val", "--shifts", "blur:1,5") == 0
    expected = model(**processor(images, return_tensors="pt"), labels=torch.arange(6) % 2).loss
    assert scored(tmp_path / "run", "val/loss") == {1: pytest.approx(expected.item(), rel=1e-5)}
    assert scored(tmp_path / "run", "blur_5/loss") != scored(tmp_path / "run", "val/loss")
    facts = score_lines(tmp_path / "run")[1]["sets"]["blur_1"]
    assert (facts["kind"], facts["made_from"]) == ("synthetic", "val")


def test_every_kind_of_source_gives_the_same_scores(run, val, tmp_path):
    table = datasets.Dataset.from_list(VALIDATION)
    # Numbered in another order than the model's classes.
    named = table.class_encode_column("label")
    named.save_to_disk(tmp_path / "saved")
    named.to_parquet(tmp_path / "hub" / "test.parquet")
    table.rename_columns({"premise": "a", "label": "gold"}).to_csv(tmp_path / "set.csv")
    unlabelled = {"premise": "NA", "hypothesis": "the dog", "label": -1}
    sources = {
        "saved": tmp_path / "saved",
        "hub": f"{tmp_path / 'hub'}:test",
        "csv": tmp_path / "set.csv",
        "numbers": write_jsonl(tmp_path / "n.jsonl", [unlabelled, *numbered(VALIDATION)]),
    }
    flags = [f"--set={name}={source}" for name, source in sources.items()]
    assert score(run, "--in-domain", val, *flags, "--rename", "csv:a=premise,gold=label") == 0
    for name in sources:
        assert scored(run, f"{name}/loss") == pytest.approx(scored(run, "val/loss"), rel=1e-5)


def test_label_maps_merge_classes_or_leave_them_out(run, tmp_path, capsys):
    def relabelled(name, other):
        rows = [row | {"label": other} if row["label"] != CLASSES[0] else row for row in VALIDATION]
        return f"--set={name}={write_jsonl(tmp_path / f'{name}.jsonl', rows)}"

    sets = [relabelled("hans", "non-entailment")]
    sets += [relabelled(name, "neutral") for name in ("med", "subset", "unmapped")]
    maps = ["--label-map", "med:neutral=neutral+contradiction", "--label-map", "subset"]
    assert score(run, *sets, *maps) == 0
    logits, entailed = last_logits(run), [label == "entailment" for label in TRUTH]
    for name, classes in [("hans", 3), ("med", 3), ("subset", 2)]:
        accuracy = metrics.accuracy_score(entailed, logits[:, :classes].argmax(1) == 0)
        loss = metrics.log_loss(entailed, logits[:, :classes].softmax(1)[:, 0])
        assert scored(run, f"{name}/accuracy")[12] == pytest.approx(accuracy)
        assert scored(run, f"{name}/loss")[12] == pytest.approx(loss, rel=1e-5)
    assert score_lines(run)[1]["sets"]["med"]["classes"] == 2
    assert capsys.readouterr().err.count("unmapped has 2 of the model's 3 classes") == 1


def test_only_what_is_new_or_changed_is_scored_again(run, val, tmp_path, capsys):
    def models_scored(*flags):
        assert score(run, "--in-domain", val, *flags) == 0
        return capsys.readouterr().err.count("/checkpoint-")

    assert models_scored("--pattern", "checkpoint-?") == 2
    assert models_scored() == 1
    assert models_scored() == 0
    os.utime(run / "checkpoint-8" / "model.safetensors", (0, time.time() + 60))
    (run / "checkpoint-8" / "README.md").write_text("Notes")
    assert models_scored() == 0
    shutil.copy(run / "checkpoint-4" / "model.safetensors", run / "checkpoint-8")
    assert models_scored() == 1
    assert scored(run, "val/loss")[8] == scored(run, "val/loss")[4]
    whole = scored(run, "val/loss")
    assert models_scored("--set", f"other={val}") == 3
    assert [line["step"] for line in score_lines(run) if "step" in line] == [4, 8, 12]
    assert scored(run, "val/loss") == whole
    write_jsonl(tmp_path / "val.jsonl", VALIDATION[:30])
    assert models_scored() == 3
    assert scored(run, "val/loss") != whole == scored(run, "other/loss")


def test_it_follows_a_run_that_is_still_saving(run, val, tmp_path, monkeypatch):
    later = shutil.move(run / "checkpoint-12", tmp_path / "later")
    naps = []

    def nap(_):
        naps.append(list(scored(run, "val/loss")))
        if len(naps) == 1:
            shutil.move(later, run / "checkpoint-12")
            shutil.rmtree(run / "checkpoint-4")
        else:
            raise KeyboardInterrupt

    monkeypatch.setattr(command, "_POLL_SECONDS", 0)
    monkeypatch.setattr(command, "sleep", nap)
    assert score(run, "--in-domain", val, "--follow") == 130
    assert naps == [[4, 8], [4, 8, 12]]


def test_a_damaged_checkpoint_is_named_and_the_rest_are_scored(run, val, capsys):
    (run / "checkpoint-8" / "model.safetensors").write_bytes(b"torn")
    assert score(run, "--in-domain", val) == 1
    assert list(scored(run, "val/loss")) == [4, 12]
    assert f"Can't score {run / 'checkpoint-8'}" in capsys.readouterr().err


def test_the_hypothesis_only_baseline_is_trained_and_reaches_the_matrix(tmp_path, val):
    language.encoder().save_pretrained(tmp_path / "base")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tmp_path / "base")
    run = tmp_path / "run"
    language.train_classifier(run, VALIDATION, model, max_steps=80, save_steps=80)
    # With its two texts exchanged, a set's hypotheses give nothing away.
    exchanged = [r | {"premise": r["hypothesis"], "hypothesis": r["premise"]} for r in VALIDATION]
    flags = ["--set", f"exchanged={write_jsonl(tmp_path / 'other.jsonl', exchanged)}"]
    flags += ["--hypothesis-only", write_jsonl(tmp_path / "train.jsonl", pairs(320, 1))]
    assert score(run, "--in-domain", val, "--base", tmp_path / "base", *flags) == 0
    own = scored(run, "val/hypothesis_only_accuracy")[80]
    other = scored(run, "exchanged/hypothesis_only_accuracy")[80]
    assert own > 0.75 and other < 0.5
    cells = cli("domains", run)["cells"]
    assert [cell["baselines"]["partialInput"] for cell in cells] == [own, other]


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ([{"premise": "a", "hypothesis": "b", "label": "yes"}], [], "'yes' is none of the model's"),
        ([{"premise": "a", "hypothesis": "b", "label": 3}], [], "the label 3"),
        ([{"premise": "a", "hypothesis": "b", "label": -1}], [], "No example has a label"),
        ([{"a": "a", "b": "b", "label": 0}], [], "Say with --inputs"),
        ([VALIDATION[0], VALIDATION[1] | {"premise": None}], [], "Example 2 has no premise"),
        (VALIDATION, ["--label-map", "a:netural=neutral"], "names 'netural'"),
        (VALIDATION, ["--zero-shot"], "Pass --base"),
        (VALIDATION, ["--pattern", "*.pt"], "Found no checkpoint"),
    ],
)
def test_bad_input_gets_a_plain_message(run, tmp_path, capsys, rows, flags, message):
    assert score(run, "--set", f"a={write_jsonl(tmp_path / 'a.jsonl', rows)}", *flags) > 0
    assert capsys.readouterr().err.count(message) == 1


def test_a_checkpoint_without_a_tokenizer_asks_for_the_base(run, val, capsys):
    for file in run.glob("*/tokenizer*"):
        file.unlink()
    assert score(run, "--in-domain", val) == 1
    assert "--base" in capsys.readouterr().err


def test_a_log_of_the_users_own_is_never_replaced(run, val):
    (run / "ood-lens.jsonl").write_text('{"step": 1}\n')
    assert score(run, "--in-domain", val) == 1
    assert (run / "ood-lens.jsonl").read_text() == '{"step": 1}\n'


def test_a_run_named_for_its_epochs_is_not_taken_for_a_checkpoint(run, val, tmp_path):
    shutil.copytree(run / "checkpoint-12", run, dirs_exist_ok=True)
    renamed = run.rename(tmp_path / "epoch3-lr5")
    assert score(tmp_path, "--in-domain", val) == 0
    assert list(scored(renamed, "val/loss")) == [4, 8, 12]


def test_a_copied_run_keeps_its_sets_when_one_is_added(run, val, tmp_path):
    assert score(run, "--in-domain", val, "--set", f"second={val}") == 0
    copy = shutil.copytree(run, tmp_path / "copy", copy_function=shutil.copy)
    assert score(copy, "--set", f"third={val}") == 0
    for name in ("val", "second", "third"):
        assert scored(copy, f"{name}/loss") == scored(run, "val/loss")


def test_scores_of_deleted_checkpoints_outlive_a_change_of_flags(run, val, capsys):
    assert score(run, "--in-domain", val, "--predictions") == 0
    whole, csv = scored(run, "val/loss"), run / "predictions" / "val" / "step-12.csv"
    predictions = csv.read_text()
    for step in (4, 8):
        shutil.rmtree(run / f"checkpoint-{step}")
    assert score(run, "--in-domain", val, "--set", f"short={val}", "--max-length", 5) == 1
    message = capsys.readouterr().err
    assert all(part in message for part in ("max_length", "step 4, step 8", "--replace"))
    assert scored(run, "val/loss") == whole
    assert list(scored(run, "short/loss")) == [12]

    assert score(run, "--in-domain", val, "--max-length", 5, "--replace") == 0
    assert scored(run, "val/loss") == scored(run, "short/loss")
    assert list(run.glob("predictions/*/*.csv")) == []
    # OOD Lens reads none of what is set aside.
    assert [each["checkpoints"] for each in cli("runs", run)["runs"]] == [1]

    assert score(run, "--in-domain", val) == 0
    assert (scored(run, "val/loss"), csv.read_text()) == (whole, predictions)


def test_autocast_is_another_way_to_score_and_equals_the_trainers(tmp_path, val):
    history = language.train_classifier(tmp_path, VALIDATION, max_steps=2, save_steps=2, bf16=True)
    assert score(tmp_path, "--in-domain", val) == 0
    full = scored(tmp_path, "val/loss")[2]
    assert score(tmp_path, "--in-domain", val, "--autocast", "bfloat16") == 0
    mixed = scored(tmp_path, "val/loss")[2]
    assert full != mixed == pytest.approx(history[0]["eval_loss"], rel=2e-3)


@pytest.mark.parametrize(
    "change", [{"label_smoothing_factor": 0.1}, {"lr_scheduler_type": "cosine"}]
)
def test_runs_that_differ_in_any_training_argument_are_not_seeds(tmp_path, val, change):
    for name, seed, more in [("seed0", 0, {}), ("seed1", 1, {}), ("seed2", 2, change)]:
        more = more | {"run_name": name, "logging_steps": seed + 1, "hub_token": "hf_secret"}
        language.train_classifier(
            tmp_path / name, VALIDATION, max_steps=2, save_steps=2, seed=seed, **more
        )
    assert score(tmp_path, "--in-domain", val, "--set", f"other={val}") == 0
    assert score_lines(tmp_path / "seed2")[0]["hparams"].items() >= change.items()
    assert "hf_secret" not in (tmp_path / "seed2" / "ood-lens.jsonl").read_text()
    assert [each["runs"] for each in cli("correlate", tmp_path)["groups"]] == [
        ["seed0", "seed1"],
        ["seed2"],
    ]


# The Trainer saves its config, weights, tokenizer, arguments and state, in that order.
@pytest.mark.parametrize("age", [0, 3600])
def test_a_half_written_newest_checkpoint_holds_up_no_other(trained, run, val, capsys, age):
    newest = run / "checkpoint-12"
    for file in newest.iterdir():
        if file.name == "model.safetensors":
            file.write_bytes(file.read_bytes()[:9000])
        elif file.name != "config.json":
            file.unlink()
            continue
        os.utime(file, (0, time.time() - age))
    assert score(run, "--in-domain", val) == int(age > 0)
    assert_equals_the_trainers_own(run, trained[1][:2])
    message = capsys.readouterr().err
    assert "still being saved" in message and "--base" not in message
    shutil.copytree(trained[0] / newest.name, newest, dirs_exist_ok=True)
    assert score(run, "--in-domain", val) == 0
    assert_equals_the_trainers_own(run, trained[1])


def test_a_checkpoint_that_is_deleted_in_the_queue_is_called_deleted(run, val, capsys, monkeypatch):
    def say(message):
        shutil.rmtree(run / "checkpoint-8", ignore_errors=True)
        print(message)

    monkeypatch.setattr(command, "say", say)
    assert score(run, "--in-domain", val) == 0
    assert "checkpoint-8. It was deleted" in capsys.readouterr().out
    assert list(scored(run, "val/loss")) == [4, 12]


def test_a_folder_whose_weights_were_deleted_keeps_its_scores(trained, run, val):
    assert score(run, "--in-domain", val) == 0
    (run / "checkpoint-4" / "model.safetensors").unlink()
    assert score(run, "--in-domain", val) == 0
    assert_equals_the_trainers_own(run, trained[1])


def test_only_a_sharded_checkpoint_is_called_sharded(run, val, capsys):
    for step in (4, 8):
        (run / f"checkpoint-{step}" / "model.safetensors").unlink()
    (run / "checkpoint-4" / "pytorch_model_fsdp_0").mkdir()
    assert score(run, "--in-domain", val) == 1
    message = capsys.readouterr().err
    assert "checkpoint-4. It has no whole weights" in message
    assert "checkpoint-8. It has no weights" in message


@pytest.mark.parametrize("base_padding", [None, 0])
@pytest.mark.parametrize("padding", ["</s>", "<new>"])
def test_a_lora_decoder_is_scored_with_the_padding_of_training(
    tmp_path, val, base_padding, padding
):
    words = language.tokenizer()
    words.add_special_tokens({"eos_token": "</s>"})
    language.llama(len(words), pad_token_id=base_padding).save_pretrained(tmp_path / "base")
    auto = transformers.AutoModelForSequenceClassification
    base = auto.from_pretrained(tmp_path / "base", num_labels=3)
    words.add_special_tokens({"pad_token": padding})
    base.resize_token_embeddings(len(words))
    model = peft.get_peft_model(base, peft.LoraConfig(task_type="SEQ_CLS", r=2))
    run = tmp_path / "run"
    history = language.train_classifier(run, VALIDATION, model, words, max_steps=4, save_steps=4)
    assert score(run, "--in-domain", val, "--classes", ",".join(CLASSES)) == 0
    assert_equals_the_trainers_own(run, history)


def test_an_adapter_is_put_on_the_revision_of_its_base(tmp_path, val, monkeypatch):
    """The Hub's cache on disk, with two revisions of one model, stands in for the Hub."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    cache = tmp_path / "hub" / "models--lab--base"
    (cache / "refs").mkdir(parents=True)
    for revision, commit in [("main", "a" * 40), ("v1", "b" * 40)]:
        language.encoder().bert.save_pretrained(cache / "snapshots" / commit)
        (cache / "refs" / revision).write_text(commit)
    base = transformers.AutoModelForSequenceClassification.from_pretrained(
        "lab/base", revision="v1"
    )
    model = peft.get_peft_model(base, peft.LoraConfig(task_type="SEQ_CLS", r=2), revision="v1")
    run = tmp_path / "run"
    history = language.train_classifier(run, VALIDATION, model, max_steps=2, save_steps=2)
    assert score(run, "--in-domain", val, "--classes", ",".join(CLASSES)) == 0
    assert_equals_the_trainers_own(run, history)
    assert score_lines(run)[0]["hparams"]["peft.lora_alpha"] == 8


def test_the_hypothesis_only_baseline_trains_as_the_trainer_does(tmp_path, val):
    """Each step sees every example and nothing drops out, so the order of examples is no matter."""
    model = language.encoder()
    model.config.hidden_dropout_prob = model.config.attention_probs_dropout_prob = 0.0
    model.save_pretrained(tmp_path / "base")
    # The Trainer sums BERT's accumulated gradients where ours are averaged. Clipping evens that.
    recipe = {
        "max_steps": 6,
        "save_steps": 6,
        "warmup_steps": 2,
        "weight_decay": 0.5,
        "max_grad_norm": 0.01,
    }
    recipe |= {"per_device_train_batch_size": 160, "gradient_accumulation_steps": 2}

    def train(name, **more):
        start = type(model).from_pretrained(tmp_path / "base")
        return language.train_classifier(tmp_path / name, VALIDATION, start, **recipe, **more)

    train("run")
    [expected] = train("alone", columns=["hypothesis"])
    flags = ["--hypothesis-only", write_jsonl(tmp_path / "train.jsonl", pairs(320, 1))]
    assert score(tmp_path / "run", "--in-domain", val, "--base", tmp_path / "base", *flags) == 0
    loss = scored(tmp_path / "run", "val/hypothesis_only_loss")[6]
    assert loss == pytest.approx(expected["eval_loss"], rel=1e-3)


def test_the_hypothesis_only_baseline_trains_on_the_chosen_device(run, val, monkeypatch):
    """PyTorch's meta device stands in for a second GPU."""
    devices = []

    def step(optimizer):
        grads = [w.grad for group in optimizer.param_groups for w in group["params"]]
        devices.extend(grad.device.type for grad in grads if grad is not None)
        raise KeyboardInterrupt

    def forward(task, model, inputs):
        assert inputs["input_ids"].is_meta
        return model.classifier(model.bert.embeddings.word_embeddings(inputs["input_ids"]).mean(1))

    flags = ["--in-domain", val, "--base", run / "checkpoint-4"]
    assert score(run, *flags) == 0
    monkeypatch.setattr("ood_lens.text.TextColumns.__call__", forward)
    monkeypatch.setattr(torch.optim.AdamW, "step", step)
    assert score(run, *flags, "--hypothesis-only", val, "--device", "meta") == 130
    assert set(devices) == {"meta"}


def test_a_saved_dataset_dict_is_read_by_its_split(run, val, tmp_path, capsys):
    splits = {"train": pairs(9, 5), "test": VALIDATION}
    saved = tmp_path / "saved"
    tables = {name: datasets.Dataset.from_list(rows) for name, rows in splits.items()}
    datasets.DatasetDict(tables).save_to_disk(saved)
    assert score(run, "--set", f"a={saved}") == 2
    assert "splits train, test" in capsys.readouterr().err
    assert score(run, "--in-domain", val, "--set", f"a={saved}:test") == 0
    assert scored(run, "a/loss") == scored(run, "val/loss")


@pytest.mark.parametrize(
    ("source", "revisions"),
    [("lab/set@v2:test", ["v2"]), ("lab/set:test", [None, "refs/convert/parquet"])],
)
def test_a_hub_set_is_read_at_a_revision(run, tmp_path, monkeypatch, source, revisions):
    """With no Hub to ask, a folder that holds a script gives the library's own refusal."""
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "set.py").touch()
    asked, load = [], datasets.load_dataset

    def hub(name, *_, split, revision, **__):
        assert (name, split) == ("lab/set", "test")
        asked.append(revision)
        return datasets.Dataset.from_list(VALIDATION) if revision else load(str(tmp_path / "set"))

    monkeypatch.setattr(datasets, "load_dataset", hub)
    assert score(run, "--set", f"a={source}") == 0
    assert asked == revisions


@pytest.mark.parametrize(
    ("change", "steps"),
    [
        ({"learning_rate": 0.1, "save_steps": 4}, [12]),
        ({"learning_rate": 0.1, "save_steps": 7, "max_steps": 7}, [7]),
        ({"seed": 4, "save_steps": 7, "max_steps": 7}, [7]),
    ],
)
def test_a_new_training_in_the_folder_is_not_joined_to_the_last(trained, run, val, change, steps):
    def use(checkpoints):
        for folder in run.glob("checkpoint-*"):
            shutil.rmtree(folder)
        for folder in checkpoints:
            shutil.copytree(folder, run / folder.name)
        assert score(run, "--in-domain", val) == 0

    assert score(run, "--in-domain", val) == 0
    other = run.with_name("other")
    history = language.train_classifier(other, VALIDATION, **{"seed": 3, "max_steps": 12} | change)
    use(other / f"checkpoint-{step}" for step in steps)
    assert_equals_the_trainers_own(run, [each for each in history if each["step"] in steps])
    assert [line["aside"]["step"] for line in score_lines(run) if "aside" in line] == [4, 8, 12]
    use(trained[0].glob("checkpoint-*"))
    assert_equals_the_trainers_own(run, trained[1])


@pytest.mark.parametrize("was_scored", [False, True])
def test_checkpoints_that_an_earlier_training_left_are_passed_over(run, val, capsys, was_scored):
    if was_scored:
        assert score(run, "--in-domain", val) == 0
    history = language.train_classifier(run, VALIDATION, seed=4, max_steps=7, save_steps=7)
    assert score(run, "--in-domain", val) == 0
    assert_equals_the_trainers_own(run, history)
    assert "checkpoint-12. Its log shows that it is of an earlier" in capsys.readouterr().err


def test_a_run_that_resumes_with_another_setting_keeps_its_earlier_scores(run, val):
    assert score(run, "--in-domain", val) == 0
    other = run.with_name("other")
    longer = {"seed": 3, "max_steps": 13, "save_steps": 13, "max_grad_norm": 0.5}
    language.train_classifier(other, VALIDATION, resume=str(run / "checkpoint-12"), **longer)
    for folder in run.glob("checkpoint-*"):
        shutil.rmtree(folder)
    shutil.move(other / "checkpoint-13", run)
    assert score(run, "--in-domain", val) == 0
    assert [*scored(run, "val/loss")] == [4, 8, 12, 13]


def test_advice_names_a_moved_base_or_a_forgotten_baseline(tmp_path, val, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    language.causal().save_pretrained("base")
    base = transformers.AutoModelForCausalLM.from_pretrained(tmp_path / "base")
    adapter = peft.LoraConfig(task_type="CAUSAL_LM", r=2, fan_in_fan_out=True)
    for part in (peft.get_peft_model(base, adapter), language.tokenizer()):
        part.save_pretrained("run/checkpoint-1")
    flags = ["run", "--in-domain", val, "--classes", ",".join(CLASSES), "--prompt", "{premise}?"]
    flags += ["--label-words", "Yes,Maybe,No"]
    assert score(*flags, "--zero-shot") == 0
    assert score(*flags, "--max-length", 4) == 1
    assert "Add --zero-shot" in capsys.readouterr().err
    shutil.move("base", "moved")
    assert score(*flags, "--zero-shot") == 1
    advice = capsys.readouterr().err
    assert "model base is no folder here. If it has moved, give its place with --base" in advice
    assert "--replace" not in advice
    assert score(*flags, "--zero-shot", "--base", "moved") == 0
    assert "scored: 0." in capsys.readouterr().err
