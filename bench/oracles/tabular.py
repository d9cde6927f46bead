"""A logistic regression by scikit-learn, and boosted trees by LightGBM, on an invented table.

python bench/oracles/tabular.py > tests/fixtures/oracles/tabular.json
"""

import json

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression

ROWS = 700
random = np.random.default_rng(0)

# Whole numbers with few distinct values, so that each has a bin of its own in both programs.
x = np.round(8 * random.standard_t(4, size=(ROWS, 6)))
x[:, 2] = x[:, 0] - x[:, 1]  # collinear
x[:, 3] = random.random(ROWS) < 0.3
logits = 0.3 + x[:, 0] / 12 - x[:, 3] + np.abs(x[:, 1]) / 9 * np.sign(x[:, 4])
missing = random.random(ROWS) < 0.15
x[missing, 5] = np.nan
y = (random.random(ROWS) < 1 / (1 + np.exp(-logits - missing))).astype(int)


def scaled(column):
    known = np.sort(column[~np.isnan(column)])
    tail = int(0.005 * len(known))
    low, high = known[tail], known[-1 - tail]
    known = known.clip(low, high)
    return np.nan_to_num((column.clip(low, high) - known.mean()) / known.std())


def regression(penalty):
    model = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12)
    model.fit(np.apply_along_axis(scaled, 0, x), y)
    return {"penalty": penalty, "weights": [*model.coef_[0], model.intercept_[0]]}


def boosted(trees, leaves, shrinkage, leaf_samples):
    settings = {"objective": "binary", "num_leaves": leaves, "learning_rate": shrinkage, "min_data_in_leaf": leaf_samples}
    settings |= {"min_data_in_bin": 1, "num_threads": 1, "verbose": -1}
    model = lightgbm.train(settings, lightgbm.Dataset(x, y), trees)
    return {
        "settings": {"trees": trees, "leaves": leaves, "shrinkage": shrinkage, "leafSamples": leaf_samples},
        "probabilities": model.predict(x).round(8).tolist(),
        "gains": model.feature_importance("gain").tolist(),
    }


oracle = {
    "x": [[None if np.isnan(value) else int(value) for value in row] for row in x],
    "y": y.tolist(),
    "regressions": [regression(1), regression(200)],
    "forests": [boosted(60, 15, 0.1, 20), boosted(25, 6, 0.3, 40)],
}
print(json.dumps(oracle, separators=(",", ":")))
