"""pandas' side of bench/formulas.js: reads two [days, stocks] tables of doubles, and prints each formula's CPU seconds."""

import json
import sys
import time

import numpy as np
import pandas as pd

close, volume = (pd.DataFrame(table) for table in np.fromfile(sys.argv[1]).reshape(2, -1, int(sys.argv[2])))
close, volume = close.copy(), volume.copy()  # in pandas' own layout


def last(table, days):
    return table.rolling(days, min_periods=1)


def returns():
    return close / close.shift(1) - 1


def z_score(table):
    return table.sub(table.mean(axis=1), axis=0).div(table.std(axis=1), axis=0)


def stochastic():
    low = last(close, 20).min()
    return (close - low) / (last(close, 20).max() - low)


CASES = {
    "Mean($close, 5) / $close - 1": lambda: last(close, 5).mean() / close - 1,
    "Mean($close, 250) / $close - 1": lambda: last(close, 250).mean() / close - 1,
    "Std($close / Ref($close, 1) - 1, 20)": lambda: last(returns(), 20).std(),
    "Std($close / Ref($close, 1) - 1, 250)": lambda: last(returns(), 250).std(),
    "Skew($close / Ref($close, 1) - 1, 60)": lambda: last(returns(), 60).skew(),
    "($close - Min($close, 20)) / (Max($close, 20) - Min($close, 20))": stochastic,
    "EMA($close, 12) / EMA($close, 26) - 1": lambda: close.ewm(span=12).mean() / close.ewm(span=26).mean() - 1,
    "Corr($close, Log($volume + 1), 20)": lambda: last(close, 20).corr(np.log(volume + 1)),
    "Rank($close, 20)": lambda: last(close, 20).rank(pct=True),
    "Quantile($close, 60, 0.8)": lambda: last(close, 60).quantile(0.8),
    "CSRank($close / Ref($close, 1) - 1)": lambda: returns().rank(axis=1, pct=True),
    "CSZScore($close / Ref($close, 1) - 1)": lambda: z_score(returns()),
}


def seconds(compute):
    start = time.process_time()
    compute()
    return time.process_time() - start


for formula, compute in CASES.items():
    best = min(seconds(compute) for _ in range(int(sys.argv[3])))
    print(json.dumps({"formula": formula, "seconds": best, "total": float(np.nansum(np.abs(compute())))}))
