"""Writes tests/fixtures/oracles/formulas.json: every operator of the formula language, by pandas, on invented prices."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

DAYS, STOCKS = 26, 4
random = np.random.default_rng(1)
close = pd.DataFrame(20 + random.integers(-2, 3, (DAYS, STOCKS)).cumsum(axis=0) / 2)
close.iloc[:4, 1] = np.nan  # lists late
close.iloc[9:16, 2] = np.nan  # halted for longer than the window
close.iloc[[5, 7, 20], 0] = np.nan
close.iloc[12:20, 3] = 19.0  # flat
volume = pd.DataFrame(random.integers(0, 5, (DAYS, STOCKS)) * 10.0).where(close.notna())
volume.iloc[[2, 11], 0] = np.nan
members = pd.DataFrame(True, close.index, close.columns)
members.iloc[18:, 1] = False


def each_stock(compute):
    """A stock's series begin on its first day, as Qlib's do."""
    columns = {}
    for stock in close:
        first = close[stock].first_valid_index()
        columns[stock] = pd.Series(compute(close[stock][first:], volume[stock][first:]), close.index[first:], float)
    return pd.DataFrame(columns).reindex(close.index)


def line(values):
    """The slope, R² and last residual of a least-squares line."""
    days = np.flatnonzero(~np.isnan(values))
    if len(days) < 2:
        return [np.nan] * 3
    slope, intercept = np.polyfit(days, values[days], 1)
    fit = np.corrcoef(days, values[days])[0, 1] ** 2 if values[days].std(ddof=1) > 2e-5 else np.nan
    return slope, fit, values[-1] - intercept - slope * (len(values) - 1)


def weighted(values):
    days = np.flatnonzero(~np.isnan(values))
    return np.average(values[days], weights=days + 1)


def rolling_cases(n):
    def over(x):
        return x.rolling(n, min_periods=1) if n else x.expanding(min_periods=1)

    def applied(function):
        return lambda c, v: over(c).apply(function, raw=True)

    simple = {"Mean": "mean", "Sum": "sum", "Std": "std", "Var": "var", "Max": "max", "Min": "min", "Med": "median"}
    cases = {name: lambda c, v, method=method: getattr(over(c), method)() for name, method in simple.items()}
    cases |= {
        # Each window afresh: pandas' running skewness and kurtosis lose their way after an empty window.
        "Skew": applied(lambda x: pd.Series(x).expanding().skew().iloc[-1]),
        "Kurt": applied(lambda x: pd.Series(x).expanding().kurt().iloc[-1]),
        "Rank": lambda c, v: over(c).rank(pct=True),
        "Mad": applied(lambda x: np.nanmean(np.abs(x - np.nanmean(x)))),
        "IdxMax": applied(lambda x: np.nanargmax(x) + 1),
        "IdxMin": applied(lambda x: np.nanargmin(x) + 1),
        "Slope": applied(lambda x: line(x)[0]),
        "Rsquare": applied(lambda x: line(x)[1]),
        "Resi": applied(lambda x: line(x)[2]),
        "WMA": applied(weighted),
        "Ref": lambda c, v: c.shift(n) if n else c.iloc[0],
        "Delta": lambda c, v: c - (c.shift(n) if n else c.iloc[0]),
    }
    return {f"{name}($close, {n})": compute for name, compute in cases.items()} | {
        f"Count($volume, {n})": lambda c, v: over(v).count(),
        f"Quantile($close, {n}, 0.3)": lambda c, v: over(c).quantile(0.3),
        f"Cov($close, $volume, {n})": lambda c, v: over(c).cov(v),
        f"Corr($close, $volume, {n})": lambda c, v: over(c).corr(v).where((over(c).std() > 2e-5) & (over(v).std() > 2e-5)),
    }


CASES = {
    "Abs(Delta($close, 1))": lambda c, v: c.diff().abs(),
    "Sign(Delta($close, 1))": lambda c, v: np.sign(c.diff()),
    "Log($volume)": lambda c, v: np.log(v),
    "Add($close, $volume) * 2 - $close / $volume": lambda c, v: (c + v) * 2 - c / v,
    "-$close ** 2 + Power($volume, 0.5)": lambda c, v: -(c**2) + v**0.5,
    "Greater($close, $volume)": np.maximum,
    "Less($close, $volume)": np.minimum,
    "FillNa($volume, $close)": lambda c, v: v.fillna(c),
    "$volume > 20": lambda c, v: v > 20,
    "$volume >= 20": lambda c, v: v >= 20,
    "$volume < 20": lambda c, v: v < 20,
    "$volume <= 20": lambda c, v: v <= 20,
    "$volume == 20": lambda c, v: v == 20,
    "$volume != 20": lambda c, v: v != 20,
    "($volume > 10) & ~($close > 20) | ($close < 19)": lambda c, v: (v > 10) & ~(c > 20) | (c < 19),
    "If($volume > 20, $close, $volume)": lambda c, v: np.where(v > 20, c, v),
    "EMA($close, 5)": lambda c, v: c.ewm(span=5, min_periods=1).mean(),
    "EMA(Delta($close, 1), 0.2)": lambda c, v: c.diff().ewm(alpha=0.2, min_periods=1).mean(),
    **rolling_cases(5),
    **rolling_cases(0),
}
with np.errstate(all="ignore"):
    values = {text: each_stock(compute) for text, compute in CASES.items()}
day = volume.where(members)
values |= {
    "CSRank($volume)": day.rank(axis=1, pct=True),
    "CSMean($volume)": day * 0 + day.mean(axis=1).to_numpy()[:, None],
    "CSZScore($volume)": day.sub(day.mean(axis=1), axis=0).div(day.std(axis=1), axis=0),
    "CSRank(Sum(CSRank($volume), 2) > 1.1)": (day.rank(axis=1, pct=True).rolling(2, min_periods=1).sum() > 1.1)
    .astype(float)
    .where(members & close.notna())
    .rank(axis=1, pct=True),
}


def flat(frame):
    return [float(f"{x:.12g}") if np.isfinite(x) else None for x in frame.where(close.notna()).to_numpy(float).ravel()]


oracle = {
    "source": f"pandas {pd.__version__}",
    "stocks": STOCKS,
    "close": flat(close),
    "volume": flat(volume),
    "members": members.to_numpy(int).ravel().tolist(),
    "values": {text: flat(frame) for text, frame in values.items()},
}
path = Path(__file__).parents[2] / "tests/fixtures/oracles/formulas.json"
path.write_text(json.dumps(oracle, separators=(",", ":")) + "\n")
