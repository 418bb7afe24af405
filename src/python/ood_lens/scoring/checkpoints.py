"""Finds saved checkpoints, and the run and step of each."""

from __future__ import annotations

import functools
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .digests import digest
from .pickles import load_torch_file, peek

_WEIGHT_FILES = (".ckpt", ".pt", ".pth", ".pth.tar", ".safetensors")
_FOLDER_WEIGHTS = ("*model*.safetensors", "*model*.bin")
_NOT_WEIGHTS = re.compile(r"optim|sched|scaler|rng_state|^recovery-", re.IGNORECASE)
_CHECKPOINT_FOLDER = re.compile(r"(checkpoints?|ckpts?|weights|snapshots)", re.IGNORECASE)
_NUMBERED_FOLDER = re.compile(
    r"((checkpoint[-_])?(checkpoint|ckpt|(global_)?step|iter|iteration|epoch)[-_=]?\d+[-_]?)+",
    re.IGNORECASE,
)
_STEP = re.compile(r"(?:checkpoint|ckpt|step|iter|iteration)[-_=]?(\d+)", re.IGNORECASE)
_EPOCH = re.compile(r"(?<![a-z])(?:epoch|ep)[-_=]?(\d+)", re.IGNORECASE)
_LAST_NUMBER = re.compile(r"(?:^|(?<!seed)(?<!fold)[-_])(\d+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    step: int
    unit: Literal["step", "epoch"]
    saved_at: float

    @property
    def run(self) -> Path:
        folder = self.path.parent
        return folder.parent if _CHECKPOINT_FOLDER.fullmatch(folder.name) else folder

    def trainer_state(self) -> dict[str, Any]:
        """Empty where the file is missing or half written."""
        try:
            return dict(json.loads((self.path / "trainer_state.json").read_bytes()))
        except (OSError, ValueError):
            return {}


def weight_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return sorted(file for name in _FOLDER_WEIGHTS for file in path.glob(name))


def newest_whole(checkpoints: Sequence[Checkpoint]) -> Checkpoint:
    """The last checkpoint, or the one before it if the last still lacks some of its files."""
    before, last = checkpoints[-2:][0], checkpoints[-1]
    if before.trainer_state() or last.trainer_state():
        # The Trainer writes its state last.
        return last if last.trainer_state() else before
    names = (file.name for file in before.path.glob("*.json"))
    return last if all((last.path / name).exists() for name in names) else before


@functools.cache
def beginning_of(checkpoint: Checkpoint) -> str:
    """A digest of the first loss in the Trainer's log, if any. A resumed run keeps it."""
    for entry in checkpoint.trainer_state().get("log_history", ()):
        if losses := {name: value for name, value in entry.items() if name.endswith("loss")}:
            return digest((entry.get("step"), sorted(losses.items())))
    return ""


def of_earlier_trainings(checkpoints: Sequence[Checkpoint]) -> list[Checkpoint]:
    """Those whose logs begin otherwise than that of the one that was saved last."""
    logged = sorted(filter(beginning_of, checkpoints), key=lambda each: each.saved_at)
    return [each for each in logged if beginning_of(each) != beginning_of(logged[-1])]


def candidates(root: Path, pattern: str) -> Iterator[Path]:
    """The folders and files under `root` that may be checkpoints."""
    if root.is_file() or _is_checkpoint_folder(root):
        yield root
        return
    for parent, folders, files in os.walk(root):
        saved = [name for name in folders if _is_checkpoint_folder(Path(parent, name))]
        folders[:] = sorted(name for name in folders if name not in saved and name[0] != ".")
        if not _is_pretrained_folder(Path(parent)):
            saved += [
                name
                for name in files
                if name.endswith(_WEIGHT_FILES) and not _NOT_WEIGHTS.search(name)
            ]
        paths = (Path(parent, name) for name in sorted(saved))
        yield from (path for path in paths if path.match(pattern))


def identify(path: Path, trust_pickle: bool) -> Checkpoint | None:
    """None for a file that tells no step, such as `best.pt`."""
    files = [path] if path.is_file() else list(path.iterdir())
    saved_at = max(file.stat().st_mtime for file in files)
    if path.suffix == ".ckpt" and path.is_file():
        step = _lightning_step(path, saved_at, trust_pickle)
        if step is not None:
            return Checkpoint(path, step, "step", saved_at)
    found = _number_in(path.name)
    stem = Path(path.name.removesuffix(".tar")).stem
    if not found and path.is_file() and (last := _LAST_NUMBER.search(stem)):
        found = int(last[1]), "step"
    if found and path.suffix == ".tar" and _counts_epochs(path, found[0]):
        found = found[0], "epoch"
    return Checkpoint(path, *found, saved_at) if found else None


def _counts_epochs(path: Path, number: int) -> bool:
    """timm's checkpoint-3.pth.tar is epoch 3. PyTorch's ImageNet example stores the next epoch."""
    content = peek(path)
    epoch = content.get("epoch") if isinstance(content, dict) else None
    return epoch in (number, number + 1) and not re.search("step|iter", path.name, re.IGNORECASE)


def _number_in(name: str) -> tuple[int, Literal["step", "epoch"]] | None:
    if step := _STEP.search(name):
        return int(step[1]), "step"
    if epoch := _EPOCH.search(name):
        return int(epoch[1]), "epoch"
    return None


def _is_checkpoint_folder(folder: Path) -> bool:
    """A run's folder holds its final model too, and may be called `bert-epoch3` or `epoch3-lr5`."""
    return bool(_NUMBERED_FOLDER.fullmatch(folder.name)) and _is_pretrained_folder(folder)


def _is_pretrained_folder(folder: Path) -> bool:
    """A run's own config.json is no sign, unless weights lie beside it."""
    return (folder / "trainer_state.json").is_file() or (
        any((folder / name).is_file() for name in ("config.json", "adapter_config.json"))
        and bool(weight_files(folder))
    )


@functools.cache
def _lightning_step(path: Path, _saved_at: float, trust_pickle: bool) -> int | None:
    """The step at which Lightning's loggers wrote the validation of this checkpoint."""
    content = load_torch_file(path, trust_pickle)
    if "pytorch-lightning_version" not in content:
        return None
    # global_step counts every optimizer's steps. The loggers count batches, from 0.
    optimizers = len(content.get("optimizer_states", ())) or 1
    return max(int(content["global_step"]) // optimizers - 1, 0)
