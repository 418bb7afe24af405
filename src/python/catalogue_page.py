"""Writes docs/measure-catalogue.md from the catalogue: python src/python/catalogue_page.py"""

import json
from itertools import groupby
from pathlib import Path

CATALOGUE = Path(__file__).parent / "ood_lens" / "catalogue.json"
PAGE = Path(__file__).parents[2] / "docs" / "measure-catalogue.md"

_INTRODUCTION = """\
<!-- Generated from src/python/ood_lens/catalogue.json by src/python/catalogue_page.py. -->

# Measure catalogue

[The probe](probe.md) logs these {count} measures as `measure/<name>`.

- **Higher is** `worse` where theory expects a model with a higher value to generalize worse, with
  a larger gap between its training and test scores. `better` is the reverse.
- The loss is the mean cross-entropy on a training sample, in evaluation mode.
- Parameters are the trainable ones. A weight matrix has two or more dimensions; a kernel is
  flattened to one row for each output channel.
- Batch normalisation is folded into the layer before it, if nothing else reads that layer.
- A source credits the idea, and constant factors may differ from it. "Our" marks a definition
  that departs further, or has no one source.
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
