"""JSON and JSON Lines files, through Python's json."""

import json
from pathlib import Path
from typing import Any

from .series import Row, Run, from_rows, last_attempts

# Two processes took turns to write this log, so its steps go back without any resume.
SIDE_BY_SIDE = "pacs_tests/mcr_env1_fd42_b0.01"


def json_lines(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def trainer_states(source: Path) -> list[Run]:
    files = [
        file for file in source.rglob("trainer_state.json") if "checkpoint-" not in file.parent.name
    ]
    return [from_rows(json.loads(file.read_text())["log_history"], "step") for file in files]


def domainbed(source: Path) -> list[Run]:
    runs: dict[str, list[Row]] = {}
    for file in source.rglob("results.jsonl"):
        for row in json_lines(file):
            runs.setdefault(json.dumps([str(file), row["args"], row["hparams"]]), []).append(row)
    return [
        from_rows(rows if SIDE_BY_SIDE in key else last_attempts(rows, "step"), "step")
        for key, rows in runs.items()
    ]


def detectron(source: Path) -> list[Run]:
    return [
        from_rows(
            last_attempts(json_lines(source / "output/metrics.json"), "iteration"), "iteration"
        )
    ]


def harness(source: Path) -> list[Run]:
    runs: dict[Path, list[Row]] = {}
    for file in source.rglob("*.json"):
        document = json.loads(file.read_text())
        row = {
            f"{task}/{metric.removesuffix(',none')}": value
            for task, scores in document["results"].items()
            for metric, value in scores.items()
        }
        step = file.stem.rpartition("_step")[2] if "_step" in file.stem else 0
        runs.setdefault(file.parent, []).append({**row, "step": step})
    return [from_rows(rows, "step") for rows in runs.values()]
