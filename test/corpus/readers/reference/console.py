"""Console output, through a pattern written for each file."""

import ast
import json
import re
from pathlib import Path

from .series import Row, Run, from_rows


def text_of(source: Path, pattern: str) -> str:
    (file,) = source.rglob(pattern)
    return file.read_text()


def gner(source: Path) -> list[Run]:
    bars = re.findall(
        r"\[training\].*?(\d+)/16230 .*?\| (epoch=.*)", text_of(source, "train-loggings-*.out")
    )
    pairs: list[Row] = [
        {"step": step, **dict(re.findall(r"([\w-]+)=([^,\s]+)", rest))} for step, rest in bars
    ]
    dicts = re.findall(r"\{'(?:loss|eval_|train_runtime).*?\}", text_of(source, "flan-*.out"))
    return [from_rows(pairs, "step"), from_rows(map(ast.literal_eval, dicts), "epoch")]


def fairseq(text: str) -> Run:
    rows: list[Row] = []
    for name, body in re.findall(r"\[(train_inner|train|valid)\]\[INFO\] - (\{.*\})", text):
        row = json.loads(body)
        row["step"] = row.pop("num_updates" if name == "train_inner" else f"{name}_num_updates")
        rows.append(row)
    return from_rows(rows, "step")


def transformer_xl(text: str) -> Run:
    rows: list[Row] = []
    for line in re.findall(r"^\| (?:epoch|Eval|End of training).*", text, re.MULTILINE):
        counters = dict(re.findall(r"(epoch|step) +(\d+)", line)) or {"step": rows[-1]["step"]}
        rows.append({**counters, **dict(re.findall(r"\| ([a-z/ ]+?) +([\d.e-]+) ?(?=\||$)", line))})
    return from_rows(rows, "step")


def adan(source: Path) -> list[Run]:
    return [
        fairseq(text_of(source, "hydra_train-*.log")),
        transformer_xl(text_of(source, "log-50k.txt")),
    ]
