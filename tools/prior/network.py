"""Training of one round's network. `sudowoodo.matching.prior` evaluates the same layers with NumPy."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from sudowoodo.encoding.corpus import ranges
from sudowoodo.matching import prior

FIELD_SIZES, PAIR_SIZES = (32, 24), (128, 48, 1)
BATCH_SIZE = 1_024
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.1
# Noise on the inputs, in standard deviations, keeps the network from memorising. A feature of a whole job, table or
# field gets more, since there are only as many examples of it as jobs.
PAIR_NOISE, JOB_NOISE = 0.12, 0.4
_JOB_PREFIXES = ("job.", "table_", "field.")
_NOISE_ROWS = 1 << 16


class Examples(NamedTuple):
    pair_inputs: np.ndarray
    """[pairs, features]."""
    field_inputs: np.ndarray
    """[filled fields, features], pair after pair."""
    field_counts: np.ndarray
    truth: np.ndarray
    weights: np.ndarray


class PriorNetwork(nn.Module):
    def __init__(self, pair_feature_count: int, field_feature_count: int) -> None:
        super().__init__()
        self.field = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([field_feature_count, *FIELD_SIZES]))
        self.pair = nn.ModuleList(
            nn.Linear(*sizes) for sizes in pairwise([pair_feature_count + FIELD_SIZES[-1], *PAIR_SIZES])
        )

    def forward(self, pair_inputs: Tensor, field_inputs: Tensor, pair_indices: Tensor) -> Tensor:
        for layer in self.field:
            field_inputs = layer(field_inputs).relu()
        pooled = torch.zeros(len(pair_inputs), FIELD_SIZES[-1]).index_add(0, pair_indices, field_inputs)
        hidden = torch.cat([pair_inputs, pooled.log1p()], dim=1)
        for index, layer in enumerate(self.pair):
            hidden = layer(hidden.relu() if index else hidden)
        return hidden[:, 0]


def train_network(
    examples: Examples, feature_names: dict[str, list[str]], epochs: int, start: prior.Weights, rng: np.random.Generator
) -> prior.Weights:
    """Continue from the weights `start`, if it has any. The inputs of `examples` are standardised in place."""
    scaling, inputs, noise = dict[str, np.ndarray](), {}, {}
    for name, values in {"pair": examples.pair_inputs, "field": examples.field_inputs}.items():
        sample = np.ma.masked_invalid(values[:: 1 + len(values) // 100_000])
        measured = {
            f"{name}.mean": sample.mean(axis=0).filled(0),
            f"{name}.deviation": sample.std(axis=0).filled(0).clip(0.02),
        }
        scaling |= {key: start.get(key, array.astype(np.float32)) for key, array in measured.items()}
        inputs[name] = torch.from_numpy(prior.standardize_inputs(scaling, name, values.T).T)
        deviations = [JOB_NOISE if feature.startswith(_JOB_PREFIXES) else PAIR_NOISE for feature in feature_names[name]]
        noise[name] = torch.randn(_NOISE_ROWS, len(deviations)) * torch.tensor(deviations)

    def perturb_rows(name: str, rows: np.ndarray) -> Tensor:
        """Slices of one pool of noise are far quicker than new draws."""
        offset = rng.integers(_NOISE_ROWS - len(rows))
        return inputs[name].index_select(0, torch.from_numpy(rows)).add_(noise[name][offset : offset + len(rows)])

    network = PriorNetwork(len(feature_names["pair"]), len(feature_names["field"]))
    if start:
        network.load_state_dict({name: torch.tensor(start[name]) for name in network.state_dict()})
    truth, weights = (
        torch.tensor(array, dtype=torch.float32)
        for array in (examples.truth, examples.weights / examples.weights.mean())
    )
    counts, starts = examples.field_counts, examples.field_counts.cumsum() - examples.field_counts
    batches = [
        rows
        for _ in range(epochs)
        for rows in np.array_split(rng.permutation(len(truth)), 1 + len(truth) // BATCH_SIZE)
    ]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=len(batches), pct_start=0.1)
    for rows in batches:
        field_inputs = perturb_rows("field", ranges(starts[rows], counts[rows]))
        logits = network(
            perturb_rows("pair", rows), field_inputs, torch.from_numpy(np.arange(len(rows)).repeat(counts[rows]))
        )
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits, truth[rows], weights[rows]).backward()
        optimizer.step()
        schedule.step()
    return scaling | {name: tensor.numpy() for name, tensor in network.state_dict().items()}
