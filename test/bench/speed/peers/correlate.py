"""Each run's partial correlations, as a notebook would get them from pandas and pyGAM."""

import json
import sys
from itertools import combinations

import pandas as pd
from pygam import LinearGAM, s


def partial_correlations(table: pd.DataFrame) -> dict[str, float]:
    sets = sorted(key for key in table.columns if key.startswith("ood_"))
    partials = {}
    for name, run in table.groupby("run"):
        x = run[["val_acc"]].to_numpy()
        residuals = {key: run[key] - LinearGAM(s(0)).fit(x, run[key]).predict(x) for key in sets}
        matrix = pd.DataFrame(residuals).corr()
        partials |= {f"{name} {a} {b}": matrix.at[a, b] for a, b in combinations(sets, 2)}
    return partials


if __name__ == "__main__":
    print(json.dumps(partial_correlations(pd.read_csv(sys.argv[1]))))
