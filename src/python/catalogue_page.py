"""Writes docs/measure-catalogue.md from the catalogue: python src/python/catalogue_page.py"""

import json
from itertools import groupby
from pathlib import Path

CATALOGUE = Path(__file__).parent / "ood_lens" / "catalogue.json"
PAGE = Path(__file__).parents[2] / "docs" / "measure-catalogue.md"

_INTRODUCTION = """\
<!-- Generated from src/python/ood_lens/catalogue.json by src/python/catalogue_page.py. -->

# Measure catalogue

[The probe](probe.md) computes these {count} measures from a model and a sample of its training
data, and logs each as `measure/<name>`.

- **Higher is** says what theory expects of the generalization gap. Your own sweep may disagree.
- The loss is the mean cross-entropy on the sample, with the model in evaluation mode.
- Parameters are the trainable ones. A weight matrix is one with two or more dimensions; a
  convolution kernel is flattened to one row for each output channel.
- A source credits the idea. The definition given here is what the probe computes, and constant
  factors may differ from the source's. "Our" marks one that departs further, or has no one source.
"""


def render() -> str:
    entries = json.loads(CATALOGUE.read_bytes())
    sections = [_INTRODUCTION.format(count=len(entries))]
    for family, members in groupby(entries, key=lambda entry: entry["family"]):
        rows = "".join(
            f"| `{entry['name']}` | {entry['direction'].removeprefix('higher-')} "
            f"| {entry['definition']} | {entry['source']} |\n"
            for entry in members
        )
        sections.append(
            f"## {family.replace('-', ' ').capitalize()}\n\n<!-- prettier-ignore -->\n"
            f"| Measure | Higher is | Definition | Source |\n| --- | --- | --- | --- |\n{rows}"
        )
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_bytes(render().encode())
