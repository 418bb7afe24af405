"""The partial correlations of a table with blanks and no in-domain set, by pandas and pyGAM."""

import json
import sys
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from pygam import LinearGAM, s

MOST_LEFT_OUT_SINGLY = 16
BLOCKS = 8


def partial_correlations(table: pd.DataFrame) -> dict[str, float]:
    sets = sorted(key for key in table.columns if key.startswith("ood_"))
    blocks = BLOCKS if len(sets) > MOST_LEFT_OUT_SINGLY else len(sets)
    block_of = {key: at % blocks for at, key in enumerate(sets)}
    departures = table[sets] - table[sets].mean()

    @cache
    def level_without(left_out: frozenset[int]) -> pd.Series:
        return departures[[key for key in sets if block_of[key] not in left_out]].mean(axis=1)

    partials = {}
    for pair in combinations(sets, 2):
        scores = table[list(pair)].dropna()
        x = level_without(frozenset(block_of[key] for key in pair))[scores.index].to_numpy()
        residuals = [scores[key] - LinearGAM(s(0)).fit(x, scores[key]).predict(x) for key in pair]
        partials[" ".join(pair)] = np.corrcoef(residuals)[0, 1]
    return partials


if __name__ == "__main__":
    print(json.dumps(partial_correlations(pd.read_csv(sys.argv[1]))))
