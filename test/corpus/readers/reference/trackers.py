"""Event files and `.wandb` files, through TensorBoard's and W&B's own loaders."""

import json
from collections.abc import Iterator
from pathlib import Path

from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.internal.datastore import DataStore

from .documents import json_lines
from .series import Row, Run, from_rows


def tensorboard(source: Path) -> list[Run]:
    folders: dict[Path, list[Row]] = {}
    for file in sorted(source.rglob("*tfevents*")):
        for event in LegacyEventFileLoader(str(file)).Load():
            scalars = {
                item.tag: item.simple_value
                for item in event.summary.value
                if item.HasField("simple_value")
            }
            folders.setdefault(file.parent, []).append({**scalars, "step": event.step})
    return [from_rows(rows, "step") for rows in folders.values()]


def history(file: Path) -> Iterator[Row]:
    store = DataStore()
    store.open_for_scan(str(file))
    while (data := store.scan_data()) is not None:
        if items := Record.FromString(data).history.item:
            yield {item.key: json.loads(item.value_json) for item in items}


def wandb(source: Path) -> list[Run]:
    histories: list[list[Row]] = [list(history(file)) for file in source.rglob("*.wandb")]
    histories += [list(json_lines(file)) for file in source.rglob("wandb-history.jsonl")]
    runs = []
    for rows in filter(None, histories):
        step_key = "train/global_step" if "train/global_step" in rows[0] else "global_step"
        runs.append(
            from_rows([{k: v for k, v in row.items() if k[0] != "_"} for row in rows], step_key)
        )
    return runs
