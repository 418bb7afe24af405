"""The count and the sum of each scalar series, from TensorBoard's Python loader."""

import json
import sys
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

EVERY_POINT = {SCALARS: 0}


def totals(folder: Path) -> dict[str, float]:
    runs = {run.name: EventAccumulator(str(run), EVERY_POINT).Reload() for run in folder.iterdir()}
    result: dict[str, float] = {}
    for name, run in runs.items():
        for tag in run.Tags()[SCALARS]:
            points = run.Scalars(tag)
            result[f"{name} {tag} count"] = len(points)
            result[f"{name} {tag} sum"] = sum(point.value for point in points)
    return result


if __name__ == "__main__":
    print(json.dumps(totals(Path(sys.argv[1]))))
