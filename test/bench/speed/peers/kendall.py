"""Kendall's tau of each measure against each gap, from pandas and SciPy."""

import json
import sys

import pandas as pd
from scipy.stats import kendalltau


def taus(table: pd.DataFrame) -> dict[str, float]:
    measures = {key: column.to_numpy() for key, column in table.filter(like="measure.").items()}
    gaps = {key: column.to_numpy() for key, column in table.filter(like="gap.").items()}
    return {
        f"{measure} {gap}": kendalltau(x, y).statistic
        for measure, x in measures.items()
        for gap, y in gaps.items()
    }


if __name__ == "__main__":
    print(json.dumps(taus(pd.read_csv(sys.argv[1]))))
