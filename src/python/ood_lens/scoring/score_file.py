"""A run's `ood-lens.jsonl` and its prediction files. docs/scoring.md describes the format."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..log import FORMAT_VERSION, flat_scalars, json_line, write_whole
from . import migration
from .digests import digest
from .messages import SaveError, say, some
from .scores import HYPOTHESIS_ONLY, Key, Scores, Slot

FILE_NAME = "ood-lens.jsonl"


class ScoreFile:
    """Saved whole and in step order: to a reader, a step that goes back is a restarted run."""

    def __init__(self, run: Path, unit: str) -> None:
        self.path = run / FILE_NAME
        self._unit = unit
        self._last_saved: tuple[bytes, Scores] | None = None
        self._lock = FileLock(run / ".ood-lens.lock")

    def read(self) -> Scores:
        if not self.path.exists():
            return Scores()
        # Windows can't replace a file while another scorer reads it.
        with self._locked():
            content = self.path.read_bytes()
        if self._last_saved and self._last_saved[0] == content:
            return self._last_saved[1]
        try:
            return self._parsed([json.loads(line) for line in content.splitlines() if line.strip()])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValueError(
                f"{self.path} was not written for these checkpoints. Move it away to score them."
            ) from error

    @contextmanager
    def editing(self) -> Iterator[Scores]:
        """Read afresh and saved under a lock, since another scorer may be at work on the run."""
        with self._locked():
            scores, self._last_saved = self.read(), None
            before = {key: scores.values[key] for key in scores.shown()}
            yield scores
            if scores.values:
                self._save(scores, before)

    def has_predictions(self, scores: Scores, key: Key) -> bool:
        return self._aside(key).exists() or (scores.is_shown(key) and self._csv(key).exists())

    def add_predictions(self, key: Key, text: str) -> None:
        """They take their usual name once the log shows their scores."""
        with self._locked():
            write_whole(self._aside(key), text)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            raise SaveError(
                f"Nothing can be written there: {error.strerror}. The scores so far are safe, "
                "and the same command goes on from them."
            ) from error

    def _csv(self, key: Key) -> Path:
        return self.path.parent / "predictions" / key.set / f"step-{key.slot.step}.csv"

    def _aside(self, key: Key) -> Path:
        return self._csv(key).with_suffix(f".{digest((key.weights, key.method))}.aside")

    def _save(self, scores: Scores, before: Mapping[Key, Mapping[str, Any]]) -> None:
        """In this order, a kill at any point leaves no predictions beside others' scores."""
        shown = {(key.slot, key.set): key for key in scores.shown()}
        replaced = [
            key
            for key, values in before.items()
            if (now := shown.get((key.slot, key.set))) != key
            and not (now and migration.is_adopted(key, values, scores.values[now]))
        ]
        for key in replaced:
            if not key.slot.prefix and self._csv(key).exists():
                self._csv(key).replace(self._aside(key))
        text = "".join(map(json_line, self._lines(scores)))
        if not self.path.exists() or self.path.read_bytes() != text.encode():
            write_whole(self.path, text)
        self._last_saved = text.encode(), scores
        waiting = set(self.path.parent.glob("predictions/*/*.aside"))
        for key in shown.values() if waiting else ():
            if not key.slot.prefix and self._aside(key) in waiting:
                if (csv := self._csv(key)).exists():
                    csv.replace(csv.with_suffix(f".{digest(csv.read_bytes())}.aside"))
                self._aside(key).replace(csv)
        if replaced:
            names, steps = {key.set for key in replaced}, {key.slot.step for key in replaced}
            say(
                f"Set aside the scores of {some(sorted(names))} at {self._unit} "
                f"{some(sorted(steps))}, which came from other weights or settings. "
                f"They stay in {self.path}."
            )

    def _lines(self, scores: Scores) -> Iterator[Mapping[str, object]]:
        declaration = {"ood_lens": FORMAT_VERSION}
        rows: dict[int, dict[str, object]] = defaultdict(dict)
        for key in scores.shown():
            prefix = f"{key.set}/{key.slot.prefix}"
            rows[key.slot.step] |= {prefix + k: value for k, value in scores.values[key].items()}
        yield {**declaration, "hparams": flat_scalars(scores.hparams)}
        yield {**declaration, "sets": scores.sets}
        yield from ({self._unit: step, **row} for step, row in sorted(rows.items()))
        for key, values in scores.values.items():
            if not scores.is_shown(key):
                entry = {**key.slot._asdict(), **key._asdict(), "scores": values}
                del entry["slot"]
                yield {**declaration, "aside": entry}
        made = {
            "weights": [[*slot, weights] for slot, weights in scores.shown_weights.items()],
            "methods": scores.shown_methods,
            "settings": scores.settings,
            "facts": scores.facts,
            "digests": scores.digests,
            "beginning": scores.beginning,
            **({"left_over": scores.left_over} if scores.left_over else {}),
        }
        yield {**declaration, "made": made, **({"finished": True} if scores.finished else {})}

    def _parsed(self, lines: list[dict[str, Any]]) -> Scores:
        head, sets, *rows, tail = lines
        scores = Scores(sets=sets["sets"], hparams=head["hparams"], finished="finished" in tail)
        if "scored" in tail:
            migration.read_sources(scores, tail["scored"])
        else:
            made = tail["made"]
            scores.shown_weights = {Slot(*slot): weights for *slot, weights in made["weights"]}
            scores.shown_methods, scores.settings = made["methods"], made["settings"]
            scores.facts, scores.digests = made["facts"], made["digests"]
            scores.beginning = made.get("beginning", "")
            scores.left_over = made.get("left_over", {})
        for row in rows:
            if entry := row.get("aside"):
                slot = Slot(entry["step"], entry["prefix"])
                key = Key(slot, entry["weights"], entry["set"], entry["method"])
                scores.values[key] = entry["scores"]
                continue
            step = row.pop(self._unit)
            for column, value in row.items():
                name, _, metric = column.partition("/")
                slot = Slot(step, HYPOTHESIS_ONLY if metric.startswith(HYPOTHESIS_ONLY) else "")
                weights = scores.shown_weights.setdefault(slot, migration.UNHASHED)
                key = Key(slot, weights, name, scores.shown_methods[name])
                scores.values.setdefault(key, {})[metric.removeprefix(slot.prefix)] = value
        return scores
