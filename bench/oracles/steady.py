"""Writes tests/fixtures/oracles/steady.json: the steady method's correlations on invented prices, by pandas."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

DAYS, STOCKS = 270, 6

random = np.random.default_rng(0)
shocks = random.standard_t(4, (DAYS, STOCKS + 3))
moves = shocks[:, :STOCKS] + shocks[:, [STOCKS]] + shocks[:, STOCKS + 1 + np.arange(STOCKS) % 2]
closes = pd.DataFrame(100 * np.exp(np.cumsum(moves / 100, axis=0))).round(2)
closes.iloc[100:115, 0] = np.nan
closes.iloc[:150, 1] = np.nan


def standardise(frame):
    return (frame - frame.mean()) / frame.std(ddof=0)


def residual(column, market):
    known = column.notna()
    (beta,), *_ = np.linalg.lstsq(market[known].to_frame(), column[known], rcond=None)
    return column - beta * market


# The last day's neighbours read the 250 returns before it.
returns = standardise((closes / closes.shift() - 1).iloc[-251:-1])
residuals = standardise(returns.apply(residual, market=returns.mean(axis=1)))
even = standardise(residuals.div((residuals**2).mean(axis=1) ** 0.5, axis=0)).clip(-2, 2).fillna(0)
unit = even / (even**2).sum() ** 0.5

result = {"closes": json.loads(closes.to_json(orient="values")), "correlations": (unit.T @ unit).values.tolist()}
target = Path(__file__).parents[2] / "tests/fixtures/oracles/steady.json"
target.write_text(json.dumps(result, separators=(",", ":")) + "\n")
