"""python -m ood_lens score: finds checkpoints, scores what is new, and reports its progress."""

from __future__ import annotations

import logging
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from time import monotonic, sleep, time
from typing import TYPE_CHECKING

from .checkpoints import (
    Checkpoint,
    beginning_of,
    candidates,
    identify,
    newest_whole,
    of_earlier_trainings,
)
from .messages import NotNowError, SaveError, explained, how_to_install, say
from .options import Options, parse

if TYPE_CHECKING:
    from .run import Job, Run

_POLL_SECONDS = 5.0
_SAVING_SECONDS = 600.0
_USAGE_ERROR = 2


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit code: 0, 1 if something could not be scored, or 2 for bad usage."""
    options = parse(arguments)
    if missing := _missing_libraries():
        say(f"Scoring needs more than PyTorch. {how_to_install(missing)}")
        return _USAGE_ERROR
    _quieten_libraries()
    try:
        return _Scoring(options).finish()
    except ValueError as error:
        say(str(error))
        return _USAGE_ERROR
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from here.")
        return 130


class _Scoring:
    def __init__(self, options: Options) -> None:
        # These import `datasets`, which --help should not wait for.
        from .run import Run
        from .sets import open_sources

        self._options = options
        self._runs: dict[Path, Run] = {}
        self._failures: dict[str, str] = {}
        self._notes: set[Path] = set()
        self._unreadable: set[Path] = set()
        self._seen: set[Checkpoint] = set()
        self._done = 0
        sources = open_sources(options, self._skip_set)
        self._open = partial(Run, sources=sources, options=options, fail=self._fail)

    def finish(self) -> int:
        patience = self._options.follow
        news_at = monotonic()
        while True:
            if self._score_what_is_new():
                news_at = monotonic()
            if patience is None or monotonic() - news_at > 60 * patience:
                break
            sleep(_POLL_SECONDS)
        if not self._seen and not self._failures:
            raise ValueError(
                "Found no checkpoint: no checkpoint-N folder, .ckpt file, "
                "or .pt, .pth, .pth.tar or .safetensors file with a step or epoch in its name."
            )
        failed = f" Failures: {len(self._failures)}." if self._failures else ""
        say(f"Checkpoints and baselines scored: {self._done}. Runs: {len(self._runs)}.{failed}")
        return 1 if self._failures else 0

    def _score_what_is_new(self) -> bool:
        found = {run: saved for run, saved in self._find().items() if set(saved) - self._seen}
        work = {}
        for folder, checkpoints in found.items():
            self._seen.update(checkpoints)
            try:
                _refuse_two_models(checkpoints)
                run = self._runs.get(folder)
                # Under --follow, another training may begin in the folder.
                if run is None or run.beginning != beginning_of(newest_whole(checkpoints)):
                    self._runs[folder] = self._open(checkpoints)
                work[folder] = self._runs[folder].jobs(checkpoints)
                self._failures.pop(str(folder), None)
            except Exception as error:
                self._fail(str(folder), error)
        progress = _progress(sum(map(len, work.values())))
        for folder, jobs in work.items():
            try:
                self._do(self._runs[folder], jobs, progress)
            except (SaveError, ValueError) as error:
                self._fail(str(folder), error)
        return bool(found)

    def _do(self, run: Run, jobs: list[Job], progress: Iterator[str]) -> None:
        for name, job in jobs:
            line = next(progress)
            if not run.has_sets:
                continue
            say(line.format(name))
            try:
                job()
                self._done += run.has_sets
                self._failures.pop(name, None)
            except NotNowError as error:
                say(f"Left out {name}. {error}")
            except SaveError:
                raise
            except Exception as error:
                self._fail(name, error)
        run.close(complete=not any(name in self._failures for name, _ in jobs))

    def _find(self) -> dict[Path, list[Checkpoint]]:
        runs = defaultdict(list)
        for root in self._options.folders:
            for path in candidates(root.resolve(), self._options.pattern):
                try:
                    checkpoint = identify(path, self._options.trust_pickle)
                except Exception as error:
                    if path.exists():
                        self._unreadable.add(path)
                        self._fail(str(path), error)
                    continue
                if path in self._unreadable:
                    # It has been saved whole since.
                    self._unreadable.remove(path)
                    self._failures.pop(str(path), None)
                if checkpoint is None:
                    self._leave_out(path, "Its name has no step or epoch.")
                elif self._options.follow is None or _has_settled(checkpoint):
                    runs[checkpoint.run].append(checkpoint)
        found = {run: _one_a_step(saved) for run, saved in runs.items()}
        for saved in found.values():
            for older in of_earlier_trainings(saved):
                saved.remove(older)
                self._leave_out(older.path, "Its log shows that it is of an earlier training.")
            if newest_whole(saved) != saved[-1] and time() - saved[-1].saved_at < _SAVING_SECONDS:
                self._leave_out(saved.pop().path, "It is still being saved.")
        return found

    def _leave_out(self, path: Path, reason: str) -> None:
        if path not in self._notes:
            say(f"Left out {path}. {reason}")
        self._notes.add(path)

    def _skip_set(self, name: str, error: ValueError) -> None:
        say(str(error))
        self._failures[f"the set {name}"] = str(error)

    def _fail(self, name: str, error: Exception) -> None:
        message = f"Can't score {name}. {explained(error)}"
        if self._failures.get(name) != message:
            say(message)
        self._failures[name] = message


def _progress(total: int) -> Iterator[str]:
    """A line for each job as it starts, with braces for its name."""
    start = monotonic()
    for done in range(total):
        left = (monotonic() - start) / max(done, 1) * (total - done)
        estimate = f" (about {timedelta(seconds=round(left))} left)" if done else ""
        yield f"[{done + 1}/{total}] {{}}{estimate}"


def _has_settled(checkpoint: Checkpoint) -> bool:
    """A checkpoint that changed a moment ago may be half written."""
    return abs(time() - checkpoint.saved_at) > _POLL_SECONDS


def _one_a_step(checkpoints: list[Checkpoint]) -> list[Checkpoint]:
    """Lightning's last.ckpt repeats a step."""
    steps = {each.step for each in checkpoints if each.path.name != "last.ckpt"}
    kept = {each for each in checkpoints if each.path.name != "last.ckpt" or each.step not in steps}
    return sorted(kept, key=lambda each: (each.step, each.path))


def _refuse_two_models(checkpoints: list[Checkpoint]) -> None:
    for first, second in pairwise(checkpoints):
        if first.step == second.step or _series(first) != _series(second):
            raise ValueError(
                f"{first.path.name} and {second.path.name} are not of one series. "
                "Choose with --pattern."
            )


def _series(checkpoint: Checkpoint) -> str:
    """A name without its numbers. Lightning's files state their steps, whatever their names."""
    name = checkpoint.path.name
    return ".ckpt" if name.endswith(".ckpt") else re.sub(r"[\d.]+", "", name)


def _missing_libraries() -> list[str]:
    """Imports `datasets` first, past any folder of that name among the user's own code."""
    path = sys.path[:]
    sys.path[:] = [entry for entry in path if Path(entry).resolve() != Path.cwd().resolve()]
    try:
        import_module("datasets")
    except ModuleNotFoundError:
        return ["datasets", *(name for name in ("PIL", "textnoisr") if not find_spec(name))]
    finally:
        sys.path[:] = path
    return []


def _quieten_libraries() -> None:
    """A report for each model that loads would bury the progress."""
    import datasets

    datasets.disable_progress_bars()
    logging.getLogger("datasets").setLevel(logging.CRITICAL)
    if find_spec("transformers"):
        from transformers.utils import logging as transformers_logging

        transformers_logging.set_verbosity_error()
        transformers_logging.disable_progress_bar()
