"""Write reference numbers for the smoothers, the classical baselines and the statistics.

Usage: python make_classical.py   (writes three of the files in tests/fixtures/oracles)
Needs numpy, pandas, scipy, statsmodels >= 0.15, PyWavelets, scikit-learn and arch
(arch 5.3.1 needs numpy < 2 and pandas < 3). Every series is synthetic and seeded.
Inputs and fitted parameters are rounded before use, so the files reproduce themselves.
"""

import json
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pywt
from arch import arch_model
from arch.univariate import GARCH, Normal
from scipy import optimize, signal, stats
from sklearn import metrics
from statsmodels.stats.diagnostic import pesaran_timmermann
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.statespace.structural import UnobservedComponents
from statsmodels.tsa.stattools import diebold_mariano_test

OUT = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "oracles"
POLISH = {"method": "nm", "xtol": 1e-9, "ftol": 1e-13, "maxiter": 2000, "maxfun": 4000}


def lib(package, routine):
    return f"{package} {version(package)}: {routine}"


def plain(x):
    """JSON-ready copy: 12 significant digits, null for anything undefined."""
    if isinstance(x, dict):
        return {k: plain(v) for k, v in x.items()}
    if isinstance(x, (list, tuple, np.ndarray, pd.Series)):
        return [plain(v) for v in x]
    if isinstance(x, (float, np.floating)):
        return float(f"{x:.12g}") if np.isfinite(x) else None
    return x.item() if isinstance(x, np.generic) else x


def write(name, content):
    text = json.dumps(plain(content), separators=(",", ":"), allow_nan=False) + "\n"
    assert len(text) < 150_000, name
    (OUT / name).write_text(text)
    print(f"{name}: {len(text)} bytes")


def arma_series(shocks, phi, theta):
    return signal.lfilter([1, theta], [1, -phi], shocks)


def fit_arma(y, n_train, trend):
    """Exact ML on y[:n_train], then one pass over all of y with the parameters frozen."""
    train = ARIMA(y[:n_train], order=(1, 0, 1), trend=trend)
    fit = train.fit(start_params=train.fit().params, method_kwargs=dict(POLISH))
    params = plain(fit.params)
    run = ARIMA(y, order=(1, 0, 1), trend=trend).filter(params)
    names = ["mu", "phi", "theta", "sigma2"][-len(params):]
    return dict(zip(names, params)), train.loglike(params), run.predict(1, len(y))


# ---------------------------------------------------------------- smoothers


def causal_haar(close, window=32):
    smoothed, threshold = close.copy(), np.full(len(close), np.nan)
    for t in range(window - 1, len(close)):
        approx, coarse, fine = pywt.wavedec(close[t - window + 1 : t + 1], "haar", level=2)
        threshold[t] = np.median(np.abs(fine)) / 0.6745 * np.sqrt(2 * np.log(window))
        if threshold[t] > 0:
            details = [pywt.threshold(d, threshold[t], "soft") for d in (coarse, fine)]
            smoothed[t] = pywt.waverec([approx, *details], "haar")[-1]
    return {"threshold": threshold, "smoothed": smoothed}


def local_level(close, n_train):
    def model(x):
        return UnobservedComponents(x, "llevel", use_exact_diffuse=True)

    train = model(close[:n_train])
    fit = train.fit(train.fit(disp=False).params, disp=False, **POLISH)
    params = np.round(fit.params, 10)
    return {
        "obsVariance": params[0],
        "levelVariance": params[1],
        "logLik": train.loglikeobs(params)[1:].sum(),
        "smoothed": model(close).filter(params).filtered_state[0],
    }


def smoothers():
    rng = np.random.default_rng(1)
    n, n_train = 400, 300
    noisy = 100 + np.cumsum(rng.normal(0, 0.8, n)) + rng.normal(0, 1.2, n)
    trending = 80 + np.cumsum(arma_series(rng.normal(0, 0.5, n), 0.5, 0.3))
    noisy[340:] -= 15  # a gap after the training split: detail survives the Haar threshold
    trending[350:385] = trending[349]  # a trading halt: the Haar threshold falls to zero
    cases = []
    for name, close in [("noisyLevel", noisy.round(4)), ("trending", trending.round(4))]:
        params, loglik, step = fit_arma(np.diff(close), n_train - 1, "n")
        forecast = close + np.r_[0, step]
        direct = ARIMA(close, order=(1, 1, 1)).filter(list(params.values())).predict(1, n)
        assert np.allclose(forecast, direct, atol=1e-3, rtol=0)
        cases.append({
            "name": name,
            "nTrain": n_train,
            "close": close,
            "ma": pd.Series(close).rolling(5, min_periods=1).mean(),
            "ema": pd.Series(close).ewm(span=5, adjust=False).mean(),
            "haar": causal_haar(close),
            "kalman": local_level(close, n_train),
            "arima": {**params, "logLik": loglik, "smoothed": forecast},
        })
    source = {
        "ma": lib("pandas", "rolling(5, min_periods=1).mean"),
        "ema": lib("pandas", "ewm(span=5, adjust=False).mean"),
        "haar": lib("PyWavelets", "wavedec, threshold, waverec on each trailing 32 days")
        + "; threshold value from the formula",
        "kalman": lib("statsmodels", "UnobservedComponents('llevel', use_exact_diffuse=True)")
        + "; logLik leaves out the first observation",
        "arima": lib("statsmodels", "ARIMA(1,0,1) without constant on price differences")
        + "; forecasts checked against ARIMA(1,1,1) on prices",
    }
    return {"source": source, "cases": cases}


# ---------------------------------------------------------------- classical baselines


def garch_pass(params, y, backcast):
    """Residuals, next-day means and variances (one more than y) of ARMA(1,1)-GARCH(1,1)."""
    mu, phi, theta = params[:3]
    resid = signal.lfilter([1, -phi], [1, theta], y - mu)
    padded = np.r_[resid, 0.0]
    bounds = np.tile([1e-12, 1e12], (len(padded), 1))
    variance = GARCH().compute_variance(
        np.array(params[3:]), padded, np.empty(len(padded)), backcast, bounds
    )
    return resid, mu + phi * (y - mu) + theta * resid, variance


def garch_loglik(params, y, backcast):
    resid, _, variance = garch_pass(params, y, backcast)
    return Normal().loglikelihood([], resid, variance[:-1])


def arima_garch(y, n_train, arma):
    train = y[:n_train]
    backcast = train.var()

    def cost(p):
        valid = max(abs(p[1]), abs(p[2])) < 1 and min(p[3:]) > 0 and p[4] + p[5] < 1
        return -garch_loglik(p, train, backcast) if valid else np.inf

    params = [arma["mu"], arma["phi"], arma["theta"], 0.05 * backcast, 0.05, 0.9]
    for _ in range(2):
        options = {"xatol": 1e-9, "fatol": 1e-11, "maxfev": 5000}
        params = plain(optimize.minimize(cost, params, method="Nelder-Mead", options=options).x)
    _, mean, variance = garch_pass(params, y, backcast)

    flat = arch_model(train, rescale=False).fit(disp="off", backcast=backcast, tol=1e-12)
    mu, omega, alpha, beta = flat.params
    assert np.isclose(flat.loglikelihood, garch_loglik([mu, 0, 0, omega, alpha, beta], train, backcast))
    return {
        "arimaGarch": {
            **dict(zip(["mu", "phi", "theta", "omega", "alpha", "beta"], params)),
            "backcast": backcast,
            "logLik": garch_loglik(params, train, backcast),
            "forecast": mean,
            "forecastVariance": variance[1:],
        },
        "constantMeanGarch": {
            "mu": mu, "omega": omega, "alpha": alpha, "beta": beta, "logLik": flat.loglikelihood,
        },
    }


def classical():
    rng = np.random.default_rng(2)
    n, n_train = 800, 650
    cases = []
    for name, phi, theta in [("persistent", 0.6, -0.25), ("alternating", -0.5, -0.2), ("white", 0, 0)]:
        shocks, h = rng.standard_normal(n), 1.0
        for t in range(n):
            shocks[t] *= np.sqrt(h)
            h = 0.08 + 0.15 * shocks[t] ** 2 + 0.77 * h
        y = (0.04 + arma_series(shocks, phi, theta)).round(4)
        params, loglik, forecast = fit_arma(y, n_train, "c")
        train = y[:n_train]
        cases.append({
            "name": name,
            "identified": name != "white",
            "nTrain": n_train,
            "y": y,
            "whiteNoiseLogLik": stats.norm.logpdf(train, train.mean(), train.std()).sum(),
            "arma": {**params, "logLik": loglik, "forecast": forecast},
            **arima_garch(y, n_train, params),
        })
    source = {
        "arma": lib("statsmodels", "ARIMA(1,0,1) with constant, exact likelihood"),
        "arimaGarch": "mean recursion from the formula; "
        + lib("arch", "GARCH.compute_variance and Normal.loglikelihood; ")
        + lib("scipy", "joint maximum by Nelder-Mead (arch has no MA term)"),
        "constantMeanGarch": lib("arch", "arch_model(...).fit, the special case phi = theta = 0"),
        "whiteNoiseLogLik": lib("scipy", "norm.logpdf"),
    }
    return {"source": source, "cases": cases}


# ---------------------------------------------------------------- statistics


def bits(row):
    return "".join(str(int(v)) for v in row)


def guess(rng, actual, hit_rate):
    return np.where(rng.random(actual.shape) < hit_rate, actual, 1 - actual)


def classification(rng):
    actual = rng.integers(0, 2, 300)
    ones = np.ones_like(actual)
    pairs = {
        "typical": (actual, guess(rng, actual, 0.56)),
        "perfect": (actual, actual),
        "inverted": (actual, 1 - actual),
        "alwaysUp": (actual, ones),
        "alwaysDown": (actual, 1 - ones),
        "oneActualClass": (ones, actual),
        "oneClassBoth": (ones, ones),
    }
    cases = []
    for name, (y, call) in pairs.items():
        tn, fp, fn, tp = metrics.confusion_matrix(y, call, labels=[0, 1]).ravel()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # a single class is intended
            mcc = metrics.matthews_corrcoef(y, call)
        cases.append({
            "name": name, "actual": bits(y), "predicted": bits(call),
            "tp": tp, "tn": tn, "fp": fp, "fn": fn,
            "acc": metrics.accuracy_score(y, call), "mcc": mcc,
        })
    return {
        "source": lib("scikit-learn", "accuracy_score, matthews_corrcoef, confusion_matrix"),
        "formula": "mcc = (tp*tn - fp*fn) / sqrt((tp+fp)(tp+fn)(tn+fp)(tn+fn)); 0 if the root is 0",
        "cases": cases,
    }


def sharpe(r):
    return r.mean() / r.std(ddof=1) if np.ptp(r) > 0 else np.nan


def portfolio(rng):
    series = {
        "typical": rng.normal(0.0006, 0.012, 252),
        "mostlyIdle": rng.normal(0.001, 0.02, 120) * (rng.random(120) < 0.2),
        "firstDayLoss": [-0.1, 0.02, 0.03, -0.01, 0.04],
        "lossFromFirstDay": [-0.1, -0.1, 0.05],
        "onlyGains": [0.01, 0.02, 0.005],
        "noTrades": [0.0, 0.0, 0.0, 0.0],
        "constantGain": [0.001] * 10,
        "oneDay": [-0.02],
    }
    cases = []
    for name, r in series.items():
        r = np.round(r, 6) + 0.0
        value = np.cumprod(np.r_[1, 1 + r])
        cases.append({
            "name": name, "returns": r, "sharpe": np.sqrt(252) * sharpe(r),
            "maxDrawdown": np.max(1 - value / np.maximum.accumulate(value)),
            "totalReturn": value[-1] - 1,
        })
    return {
        "source": "computed from the formula with " + lib("numpy", "mean, std, cumprod"),
        "formula": "sharpe = sqrt(252)*mean/sd, sd with divisor T-1, null if all returns are equal; "
        "value starts at 1 before the first return and compounds; maxDrawdown = max(1 - value/running peak)",
        "cases": cases,
    }


def direction_tests(rng):
    dm, pt = [], []
    panels = [("short", 61, 0.56, 0.5), ("worse", 100, 0.5, 0.53), ("long", 300, 0.53, 0.51)]
    for name, days, hit_a, hit_b in panels:
        actual = (rng.random((days, 12)) < 0.53).astype(int)
        drift = arma_series(rng.normal(0, 0.04, days), 0.8, 0)[:, None]  # autocorrelated skill
        a, b = guess(rng, actual, hit_a + drift), guess(rng, actual, hit_b)
        loss_a, loss_b = (a != actual).mean(1), (b != actual).mean(1)
        lag = int(4 * (days / 100) ** (2 / 9))
        test = diebold_mariano_test(np.zeros(days), loss_a, loss_b, lags=lag, criterion="mae")
        dm.append({
            "name": name, "actual": [bits(r) for r in actual],
            "predictedA": [bits(r) for r in a], "predictedB": [bits(r) for r in b],
            "lag": lag, "meanDifference": (loss_a - loss_b).mean(),
            "statistic": test.statistic, "pTwoSided": test.pvalue,
        })
        y, call = actual.ravel(), a.ravel()
        test = pesaran_timmermann(y, call, "larger")
        py, pz, n = y.mean(), call.mean(), len(y)
        full = test.res_store.variance - 4 * py * pz * (1 - py) * (1 - pz) / n**2
        pt.append({
            "name": name, "actual": bits(y), "predicted": bits(call),
            "statistic": test.statistic, "pOneSided": test.pvalue,
            "pTwoSided": pesaran_timmermann(y, call).pvalue,
            "statisticWithSmallTerm": test.statistic * np.sqrt(test.res_store.variance / full),
        })
    dm.append({
        **dm[0], "name": "identical", "predictedB": dm[0]["predictedA"],
        "meanDifference": 0, "statistic": None, "pTwoSided": None,
    })
    pt.append({
        **dict.fromkeys(pt[0]), "name": "alwaysUp",
        "actual": pt[0]["actual"], "predicted": "1" * len(pt[0]["actual"]),
    })
    return {
        "dieboldMariano": {
            "source": lib("statsmodels", "diebold_mariano_test on the daily losses; null case by convention"),
            "formula": "d_t = error rate of A minus that of B on day t (negative favours A); "
            "g_k = sum_t (d_t - mean)(d_{t-k} - mean)/T; lag = floor(4*(T/100)^(2/9)); "
            "S = g_0 + 2*sum_{k=1..lag} (1 - k/(lag+1))*g_k; statistic = mean/sqrt(S/T), standard normal, "
            "no small-sample correction; null if d is constant",
            "cases": dm,
            "lags": [{"days": t, "lag": int(4 * (t / 100) ** (2 / 9))} for t in (27, 28, 99, 100, 272, 273, 880)],
        },
        "pesaranTimmermann": {
            "source": lib("statsmodels", "pesaran_timmermann; statisticWithSmallTerm from the formula; "
                          "null case by convention"),
            "formula": "over all n (stock, day) pairs: P = hit rate, y and z = shares of actual and predicted ups, "
            "Q = y*z + (1-y)(1-z); V = (Q(1-Q) - (2y-1)^2*z(1-z) - (2z-1)^2*y(1-y))/n; "
            "statistic = (P-Q)/sqrt(V), standard normal, upper tail for pOneSided; "
            "statisticWithSmallTerm subtracts 4*y*z*(1-y)(1-z)/n^2 from V; null if y or z is 0 or 1",
            "cases": pt,
        },
    }


def jobson_korkie(rng):
    cases = []
    for name, days, rho, edge in [("correlated", 250, 0.8, 0.0012), ("opposed", 61, -0.4, -0.002)]:
        u, v = stats.zscore(rng.standard_normal((2, days)), axis=1)
        a = (0.0004 + edge + 0.01 * u).round(6)
        b = (0.0004 + 0.015 * (rho * u + np.sqrt(1 - rho**2) * v)).round(6)
        sa, sb, corr = sharpe(a), sharpe(b), np.corrcoef(a, b)[0, 1]
        z = (sa - sb) / np.sqrt((2 - 2 * corr + (sa**2 + sb**2) / 2 - sa * sb * corr**2) / days)
        cases.append({
            "name": name, "returnsA": a, "returnsB": b, "dailySharpeA": sa, "dailySharpeB": sb,
            "correlation": corr, "statistic": z, "pTwoSided": 2 * stats.norm.sf(abs(z)),
        })
    return {
        "source": "computed from the formula (Memmel 2003) with " + lib("scipy", "norm"),
        "formula": "a, b = daily Sharpe ratios (divisor T-1), rho = Pearson correlation; "
        "statistic = (a-b)/sqrt((2 - 2*rho + (a^2+b^2)/2 - a*b*rho^2)/T), standard normal; positive favours A",
        "cases": cases,
    }


def multiplicity(rng):
    families = [(rng.random(14) ** 4).round(6), [0.01, 0.04, 0.01, 0.03, 0.04, 1.0, 0.0], [0.6, 0.9, 0.7], [0.03]]
    return {
        "source": lib("statsmodels", "multipletests with 'holm' and 'fdr_bh'"),
        "formula": "sort the m values upwards; holm_i = max_{j<=i} (m-j+1)*p_j; bh_i = min_{j>=i} m*p_j/j; "
        "cap at 1; return in the input order",
        "cases": [
            {"p": p, "holm": multipletests(p, method="holm")[1], "bh": multipletests(p, method="fdr_bh")[1]}
            for p in families
        ],
    }


def deflated_sharpe(rng):
    def case(name, sr, days, skew, kurtosis, trials, trial_variance, **inputs):
        spread = np.sqrt((1 - skew * sr + (kurtosis - 1) / 4 * sr**2) / (days - 1))
        low, high = stats.norm.isf([1 / trials, 1 / (trials * np.e)])
        bar = np.sqrt(trial_variance) * ((1 - np.euler_gamma) * low + np.euler_gamma * high)
        return {
            "name": name, **inputs, "dailySharpe": sr, "days": days, "skew": skew, "kurtosis": kurtosis,
            "trials": trials, "trialVariance": trial_variance, "benchmark": bar,
            "psr": stats.norm.cdf(sr / spread), "dsr": stats.norm.cdf((sr - bar) / spread),
        }

    r = (0.001 + 0.008 * rng.standard_t(4, 300)).round(6)
    tried = np.r_[sharpe(r), rng.normal(0.01, 0.04, 17)].round(6)
    return {
        "source": "computed from the formula (Bailey and Lopez de Prado 2012, 2014) with "
        + lib("scipy", "norm, skew, kurtosis"),
        "formula": "s = daily Sharpe (divisor T-1); skew = m3/m2^1.5, kurtosis = m4/m2^2 (divisor T, normal = 3); "
        "PSR(b) = Phi((s-b)*sqrt(T-1)/sqrt(1 - skew*s + (kurtosis-1)/4*s^2)); psr = PSR(0); dsr = PSR(benchmark); "
        "benchmark = sqrt(trialVariance)*((1-g)*PhiInv(1-1/N) + g*PhiInv(1-1/(N*e))), g = 0.5772156649015329, "
        "N = trials >= 2, trialVariance = variance (divisor N-1) of the trials' daily Sharpe ratios",
        "cases": [
            case("fromReturns", sharpe(r), len(r), stats.skew(r), stats.kurtosis(r, fisher=False),
                 len(tried), tried.var(ddof=1), returns=r, trialSharpes=tried),
            case("fromMoments", 2.5 / np.sqrt(250), 1250, -3, 10, 100, 0.5 / 250),
        ],
    }


def scores(rng):
    edge = rng.standard_normal((20, 15))
    ret = (0.004 * edge + rng.normal(0, 0.015, edge.shape)).round(3) + 0.0
    prob = stats.norm.cdf(0.25 * edge).round(2)  # coarse rounding gives ties
    prob[7] = 0.5  # a day without a ranking
    ic = [stats.spearmanr(p, r).statistic if np.ptp(p) else np.nan for p, r in zip(prob, ret)]
    up = (ret > 0).ravel()
    return {
        "source": lib("scikit-learn", "brier_score_loss, roc_auc_score; ") + lib("scipy", "spearmanr"),
        "formula": "rows are days; up = return > 0; brier = mean (probability - up)^2 and auc (ties count half) "
        "pool all pairs; dailyRankIc = Pearson correlation of average ranks within a day, null if either side "
        "is constant; meanRankIc skips null days",
        "probability": prob, "returns": ret,
        "brier": metrics.brier_score_loss(up, prob.ravel()), "auc": metrics.roc_auc_score(up, prob.ravel()),
        "dailyRankIc": ic, "meanRankIc": np.nanmean(ic),
    }


def statistics():
    rng = np.random.default_rng(3)
    return {
        "classification": classification(rng),
        "portfolio": portfolio(rng),
        **direction_tests(rng),
        "jobsonKorkie": jobson_korkie(rng),
        "multiplicity": multiplicity(rng),
        "deflatedSharpe": deflated_sharpe(rng),
        "scores": scores(rng),
    }


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    write("smoothers.json", smoothers())
    write("classical.json", classical())
    write("stats.json", statistics())
