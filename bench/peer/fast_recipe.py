"""CRAFT Lab's default recipe in PyTorch, for a comparison of equal work. docs/method.md describes it."""

import math
from collections.abc import Iterator

import torch

import method

BATCH_DAYS, BATCH_STOCKS, STRETCH_WINDOWS = 16, 8, 5
TURNS = [0, 4, 2, 5, 6, 1, 7, 3, 8, 9]
RATE, MUON_FACTOR = 8e-3, 4
RATE_FACTORS = {"next_token": 2, "stocks": 0.2, "stocks_norm": 0.2, "movement": 0.4}


def whiten(features: torch.Tensor, training_days: torch.Tensor) -> torch.Tensor:
    rows = features[training_days].flatten(0, 1)
    variances, vectors = torch.linalg.eigh(torch.corrcoef(rows.T))
    variances = variances.clamp(min=1e-6)
    layer = vectors * variances ** (-1 / 8) / (variances**0.75).mean().sqrt()
    return (features - rows.mean(0)) / rows.std(0) @ layer


@torch.no_grad()
def start(model: method.Craft, centroids: torch.Tensor, training_tokens: torch.Tensor) -> None:
    model.project.weight *= 0.3
    model.stocks.out_proj.weight *= 0.3
    for layer in model.time.layers:
        layer.linear1.bias.fill_(-0.5)
    model.movement.weight.zero_()
    model.movement.bias.zero_()
    counts = torch.bincount(training_tokens.flatten(), minlength=len(centroids)) + 1.0
    shapes = centroids - 1
    shapes /= (shapes.square().sum(1) @ counts / counts.sum()).sqrt()
    d = model.next_token.in_features
    waves = 0.35 * torch.cos(1.5 * shapes @ torch.randn(shapes.shape[1], d) + 2 * math.pi * torch.rand(d))
    model.next_token.weight.copy_(waves - waves.mean(0))
    model.next_token.bias.copy_(counts.log() - counts.log().mean())


def batches(inputs: method.Inputs, training_days: torch.Tensor, samples: int) -> Iterator[tuple]:
    """Groups of a few stocks of one day, with the windows that do not overlap first."""
    stocks, length = inputs.token_ids.shape[1], inputs.length
    groups = []
    for stretch in training_days.split(STRETCH_WINDOWS * length):
        blocks = torch.randperm(stocks)[: stocks - stocks % BATCH_STOCKS].split(BATCH_STOCKS)
        for index, day in enumerate(stretch.tolist(), int(torch.randint(length, ()))):
            groups += [(TURNS[(index + place) % length], day, block) for place, block in enumerate(blocks)]
    groups = sorted((groups[i] for i in torch.randperm(len(groups))), key=lambda group: group[0])
    for first in range(0, samples // BATCH_STOCKS, BATCH_DAYS):
        _, days, blocks = zip(*groups[first : first + BATCH_DAYS])
        days, columns = torch.tensor(days)[:, None, None], torch.stack(blocks)[..., None]
        seen = days + torch.arange(-length, 0)
        yield inputs.features[seen, columns], inputs.token_ids[seen + 1, columns], inputs.went_up[days, columns][..., 0]


def orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (matrix @ matrix.T).norm().sqrt().clamp(min=1e-12)
    for _ in range(3):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix


def train(model: method.Craft, inputs: method.Inputs, training_days: torch.Tensor) -> int:
    """Returns the stock-days that it trained on."""
    available = len(training_days) * inputs.token_ids.shape[1]
    samples = math.ceil(min(130 * math.sqrt(available), 0.7 * available, 60_000))
    steps = math.ceil(samples // BATCH_STOCKS / BATCH_DAYS)
    momenta = {weight: torch.zeros_like(weight) for weight in model.time.parameters() if weight.dim() == 2}
    groups = [
        {"params": [weight for weight in part.parameters() if weight not in momenta], "factor": RATE_FACTORS.get(name, 1)}
        for name, part in model.named_children()
    ]
    adam = torch.optim.Adam(groups, betas=(0.9, 0.95), fused=True)
    for step, batch in enumerate(batches(inputs, training_days, samples)):
        done = (step + 0.5) / steps
        rate = RATE * min(done / 0.05, 1, (1 - done) / 0.8)
        for group in adam.param_groups:
            group["lr"] = rate * group["factor"]
        for weight in momenta:
            weight.grad = None
        method.train_step(model, adam, batch)
        with torch.no_grad():
            for weight, momentum in momenta.items():
                ahead = weight.grad.lerp(momentum.lerp_(weight.grad, 0.1), 0.9)
                weight -= MUON_FACTOR * rate * max(1, len(weight) / weight.shape[1]) ** 0.5 * orthogonalised(ahead)
    return steps * BATCH_DAYS * BATCH_STOCKS
