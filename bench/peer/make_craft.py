"""Write tests/fixtures/oracles/craft.json: every stage of CRAFT on a small invented market, in double precision."""

import copy
import json
from pathlib import Path

import numpy as np
import torch

import method

DAYS, STOCKS, W, K, LENGTH, WINDOW, RANK, D, HEADS, LAYERS = 60, 13, 5, 11, 3, 20, 4, 12, 2, 2
TRAIN_END, TARGETS, SHOWN_DAYS, WEIGHT = 44, [30, 37, 41], [21, 45, 59], 0.3


def plain(values: np.ndarray | torch.Tensor) -> list | float:
    array = values.detach().numpy() if isinstance(values, torch.Tensor) else np.asarray(values)
    return array.tolist() if array.dtype.kind == "i" else np.vectorize(lambda x: float(f"{x:.9g}"))(array).tolist()


random = np.random.default_rng(7)
sector_moves = random.normal(0, 0.012, (DAYS, 3))[:, np.arange(STOCKS) % 3]
closes = np.round(50 * np.exp(np.cumsum(sector_moves + random.normal(0, 0.01, (DAYS, STOCKS)), 0)), 4)
segments, returns = method.segments(closes, W).astype(np.float64), method.daily_returns(closes)
codebook = method.fit_codebook(segments[W - 1 : TRAIN_END], K)
ids = codebook.predict(segments.reshape(-1, W - 1)).reshape(closes.shape).astype(np.int64)
tokens = codebook.cluster_centers_[ids]
embedded = method.embeddings(returns, WINDOW, RANK)
context = method.global_context(embedded, tokens)

# Spread the inputs and perturb every weight, so that a swapped axis or a dropped bias changes the answer.
features = torch.tensor((np.concatenate([tokens, context], -1) - 1) * 50)
batch = method.Inputs(features, torch.tensor(ids), torch.tensor(returns > 0).long(), LENGTH).batch(torch.tensor(TARGETS))
torch.manual_seed(7)
model = method.Craft(2 * (W - 1), K, D, HEADS, LAYERS, dropout=0).double()
with torch.no_grad():
    for weights in model.parameters():
        weights.add_(0.1 * torch.randn_like(weights))
initial = {name: plain(weights) for name, weights in model.named_parameters()}
token_logits, movement_logits = model(batch[0])
time_loss, stock_loss = model.losses(*batch)
(time_loss + WEIGHT * stock_loss).backward()
gradients = {name: plain(weights.grad) for name, weights in model.named_parameters()}
gradient_norm = torch.cat([weights.grad.flatten() for weights in model.parameters()]).norm()


def adam_losses(max_norm: float) -> list:
    trained = copy.deepcopy(model)
    optimiser = torch.optim.Adam(trained.parameters(), 1e-2)
    return [plain(method.train_step(trained, optimiser, batch, WEIGHT, max_norm)) for _ in range(10)]


oracle = {
    "source": f"peer/make_craft.py, PyTorch {torch.__version__}",
    "settings": {"w": W, "k": K, "length": LENGTH, "window": WINDOW, "rank": RANK, "d": D, "heads": HEADS, "layers": LAYERS, "lambda": WEIGHT, "learningRate": 1e-2, "trainEnd": TRAIN_END},
    "closes": plain(closes),
    "centroids": plain(codebook.cluster_centers_),
    "inertia": plain(codebook.inertia_),
    "days": [
        {"day": day, "segments": plain(segments[day]), "tokenIds": plain(ids[day]), "squaredDistances": plain(method.squared_distances(embedded[day])), "context": plain(context[day])}
        for day in SHOWN_DAYS
    ],
    "batch": {"targetDays": TARGETS, "features": plain(batch[0]), "nextTokens": plain(batch[1]), "wentUp": plain(batch[2])},
    "weights": initial,
    "tokenLogits": plain(token_logits),
    "movementLogits": plain(movement_logits),
    "timeLoss": plain(time_loss),
    "stockLoss": plain(stock_loss),
    "gradients": gradients,
    "gradientNorm": plain(gradient_norm),
    "adamLosses": adam_losses(5.0),
    "adamLossesClipped": adam_losses(0.3),
}
(Path(__file__).resolve().parents[2] / "tests/fixtures/oracles" / "craft.json").write_text(json.dumps(oracle, separators=(",", ":")))
