"""LightGBM on the table that bench/tabular.ts wrote: python bench/tabular.py FOLDER COLUMNS THREADS"""

import json
import sys
import time
from pathlib import Path

import lightgbm
import numpy as np
from sklearn.metrics import roc_auc_score

folder, columns, threads = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
training, test = (np.fromfile(folder / name, np.float32).reshape(-1, columns + 1) for name in ("training", "test"))
x, y = np.ascontiguousarray(training[:, :-1]), training[:, -1].copy()

settings = {"objective": "binary", "num_leaves": 15, "num_threads": threads, "verbose": -1}
wall, cpu = time.perf_counter(), time.process_time()
model = lightgbm.train(settings, lightgbm.Dataset(x, y), 60)
seconds = time.perf_counter() - wall if threads > 1 else time.process_time() - cpu
theirs, ours = (roc_auc_score(test[:, -1], p) for p in (model.predict(test[:, :-1]), np.fromfile(folder / "ours")))
print(json.dumps({"seconds": seconds, "theirs": theirs, "ours": ours}))
