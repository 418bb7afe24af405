"""What each release of the package promised. A record is made from its commit, and never edited."""

import inspect
import json
import pkgutil
import re
import runpy
from pathlib import Path

import pytest

import ood_lens

FOLDER = Path(__file__).parents[1] / "released"
RECORDS = {
    commit: json.loads((FOLDER / name).read_text("utf-8"))
    for commit, name in [
        ("889ff18", "probe.json"),
        ("385320b", "385320b-python.json"),
        ("41841bd", "41841bd-python.json"),
    ]
}


@pytest.mark.parametrize(
    ("commit", "name"),
    [(commit, name) for commit, record in RECORDS.items() for name in record["functions"]],
)
def test_a_released_call_still_binds(commit, name):
    released = RECORDS[commit]["functions"][name]
    parameters = inspect.signature(pkgutil.resolve_name(name)).parameters
    positional = [key for key, kind in released.items() if kind == "POSITIONAL_OR_KEYWORD"]
    assert list(parameters)[: len(positional)] == positional
    assert set(released) <= set(parameters)
    for key, added in parameters.items():
        assert key in released or added.default is not added.empty or "VAR" in added.kind.name


@pytest.mark.parametrize("commit", [commit for commit in RECORDS if RECORDS[commit]["measures"]])
def test_released_measures_keep_their_names(commit):
    catalogue = json.loads((Path(ood_lens.__file__).parent / "catalogue.json").read_text("utf-8"))
    assert set(RECORDS[commit]["measures"]) <= {entry["name"] for entry in catalogue}


def test_the_scorer_keeps_its_flags(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["ood_lens", "score", "--help"])
    with pytest.raises(SystemExit):
        runpy.run_module("ood_lens", run_name="__main__")
    present = re.findall(r"^  (--[a-z-]+)( \S)?", capsys.readouterr().out, re.MULTILINE)
    flags = {f"{flag} VALUE" if value else flag for flag, value in present}
    assert {flag for record in RECORDS.values() for flag in record.get("scorerFlags", ())} <= flags
