"""Rank IC, its decay, returns by quantile, beta and sector exposure of an invented score, by pandas and statsmodels.

python bench/oracles/signal_diagnostics.py > tests/fixtures/oracles/signal.json
"""

import json

import numpy as np
import pandas as pd
import statsmodels.api as sm

DAYS, STOCKS, QUANTILES = 70, 13, 5
random = np.random.default_rng(0)

shocks = random.normal(size=(DAYS, 1)) * np.linspace(0.3, 2, STOCKS) + random.normal(size=(DAYS, STOCKS))
closes = pd.DataFrame(100 * np.exp(0.01 * shocks.cumsum(axis=0))).round(2)
closes.iloc[20:24, 2] = np.nan  # a halt
closes.iloc[:15, 5] = np.nan  # a late listing
closes.iloc[55:, 8] = np.nan  # a delisting

# Dated by the close at which they are made. They are signed, often tied, at times missing, and constant on one day.
scores = pd.DataFrame(np.roll(shocks, -1, axis=0) + 3 * random.normal(size=shocks.shape) + np.arange(STOCKS) / 3 - 2)
scores = scores.round().mask(random.random(shocks.shape) < 0.05)
scores.iloc[30] = 1
scores = scores.iloc[:-1]
sectors = pd.Series([["Banks", "Chips", "Ships"][stock % 3] for stock in range(STOCKS)])


def daily_mean(series, horizon=1):
    series = series.dropna()
    lags = max(2 * horizon, int(4 * (len(series) / 100) ** (2 / 9)))
    fit = sm.OLS(series.to_numpy(), np.ones(len(series))).fit(cov_type="HAC", cov_kwds={"maxlags": lags})
    return {"mean": fit.params[0], "error": fit.bse[0], "t": fit.tvalues[0], "days": len(series)}


def by_quantile(values):
    """Each day's mean by quantile of the scores. Tied stocks are pooled, and each is cut in five so that all divide."""
    rows = {}
    for day, score in scores.iterrows():
        both = pd.DataFrame({"score": score, "value": values.loc[day]}).dropna().sort_values("score")
        if both.score.nunique() > 1:
            pooled = both.groupby("score").value.transform("mean").to_numpy()
            rows[day] = pooled.repeat(QUANTILES).reshape(QUANTILES, -1).mean(axis=1)
    return pd.DataFrame(rows).T


def forward(days):
    return (closes.shift(-days) / closes - 1).iloc[:-1]


def rank_ic(outcomes):
    return scores.corrwith(outcomes, axis=1, method="spearman")


def case(horizon):
    ic, quantiles = rank_ic(forward(horizon)), by_quantile(forward(horizon))
    return {
        "horizon": horizon,
        "ic": {"daily": listed(ic), **daily_mean(ic, horizon)},
        "quantiles": [daily_mean(quantiles[q] - quantiles.mean(axis=1), horizon) for q in range(QUANTILES)],
        "spread": daily_mean(quantiles[QUANTILES - 1] - quantiles[0], horizon),
    }


def listed(values):
    return values.astype(object).where(values.notna(), None).to_numpy().tolist()


def exposure(sector):
    member = closes.iloc[:-1] * 0 + (sectors == sector)
    shares = by_quantile(member).mean()
    return {"sector": sector, "top": shares[QUANTILES - 1], "bottom": shares[0], "all": shares.mean()}


held = forward(1).fillna(0).where(closes.iloc[:-1].notna())
legs = by_quantile(held)
market = sm.add_constant(held.mean(axis=1)[legs.index].to_numpy())
result = {
    "closes": listed(closes),
    "scores": listed(scores),
    "sectorOf": sectors.tolist(),
    "cases": [case(1), case(5)],
    "decay": [daily_mean(rank_ic(forward(1).shift(-lag))) for lag in range(20)],
    "beta": sm.OLS((legs[QUANTILES - 1] - legs[0]).to_numpy(), market).fit().params[1],
    "sectors": sorted(map(exposure, sectors.unique()), key=lambda each: each["bottom"] - each["top"]),
}
print(json.dumps(result, separators=(",", ":")))
