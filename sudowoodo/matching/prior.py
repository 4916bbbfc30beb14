"""The probability of a match before any label, by a small network that reads a pair's `Context` and no values.

One subnetwork embeds each field's comparison. The sum over the fields joins the features of the pair, its items and
the job. Each round refines the belief of the round before. `python -m tools.prior.fit` makes the weights.
"""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from scipy import sparse
from scipy.special import expit

from sudowoodo.matching.context import Context, PriorInputs
from sudowoodo.pairing.scale import blocks
from sudowoodo.threads import map_concurrently

WEIGHTS_FILE = Path(__file__).with_name("prior.safetensors")
ROUND_COUNT = 3
FIELD_LAYER_COUNT, PAIR_LAYER_COUNT = 2, 3
# Inputs are clipped to this many standard deviations of the training data.
MAX_DEVIATIONS = 5
# A pair below this belief keeps it in later rounds, which saves most of their time.
MIN_REFINED_BELIEF = 1e-3
_FLAGGED_IF_MISSING = ("numbers", "same_code")

type Weights = dict[str, np.ndarray]


def estimate_probabilities(context: Context) -> tuple[np.ndarray, PriorInputs]:
    """Each pair's probability, and the inputs of the last round."""
    belief, (rounds, feature_names) = context.estimate_first_belief(), load_weights(WEIGHTS_FILE)
    for round_index, weights in enumerate(rounds):
        inputs = None  # Or two rounds' inputs would be in memory at once.
        inputs = context.compute_inputs(round_index, belief)
        if list_feature_names(inputs) != feature_names:
            raise RuntimeError(f"{WEIGHTS_FILE} was fitted on other features: run `python -m tools.prior.fit`")
        belief = refine_belief(weights, inputs, belief, round_index)
    assert inputs is not None
    return belief, inputs


def refine_belief(weights: Weights, inputs: PriorInputs, belief: np.ndarray, round_index: int) -> np.ndarray:
    refined, rows = belief.astype(np.float32), select_refined_rows(belief, round_index)
    entries = inputs.compared.indices[:, rows]
    is_used = np.zeros(len(inputs.value_levels) + 1, bool)
    is_used[entries] = True
    used = np.flatnonzero(is_used[:-1])
    # The last row stays zero, for the blank fields.
    embedded = np.zeros((len(used) + 1, len(weights[f"field.{FIELD_LAYER_COUNT - 1}.bias"])), np.float32)
    positions = np.append(is_used[:-1].cumsum(dtype=np.int32) - 1, np.int32(len(used)))

    def embed_fields(block: slice) -> None:
        values = _run_layers(weights, "field", FIELD_LAYER_COUNT, stack_field_inputs(inputs, used[block]))
        embedded[:-1][block] = np.maximum(values, 0).T

    def refine_pairs(block: slice) -> None:
        columns = positions[entries[:, block].T]
        pooling = (np.ones(columns.size, np.float32), columns.ravel(), np.arange(0, columns.size + 1, len(entries)))
        pooled = np.log1p(sparse.csr_array(pooling, shape=(len(columns), len(embedded))) @ embedded)
        values = stack_pair_inputs(inputs, rows[block])
        refined[rows[block]] = expit(_run_layers(weights, "pair", PAIR_LAYER_COUNT, values, pooled.T)[0])

    map_concurrently(embed_fields, blocks(len(used)))
    map_concurrently(refine_pairs, blocks(len(rows)))
    return refined


def select_refined_rows(belief: np.ndarray, round_index: int) -> np.ndarray:
    return np.flatnonzero(belief >= (MIN_REFINED_BELIEF if round_index else 0))


def stack_pair_inputs(inputs: PriorInputs, rows: np.ndarray) -> np.ndarray:
    """[features, rows]. The item with the larger lead over its rivals comes first, so the order of tables is moot."""
    lead = inputs.of_items["lead"][:, rows]
    order = np.array([lead[0] < lead[1], lead[0] >= lead[1]], np.intp)
    flat_indices = order * inputs.of_items["lead"].shape[1] + rows
    parts = [
        [values[rows] for values in inputs.of_pairs.values()],
        [np.isnan(inputs.of_pairs[name][rows]) for name in _FLAGGED_IF_MISSING],
        *(values.take(flat_indices) for values in inputs.of_items.values()),
        *(values[[0, -1]].astype(np.float32)[order] for values in inputs.of_tables.values()),
        np.broadcast_to(np.array([*inputs.of_job.values()], np.float32)[:, None], (len(inputs.of_job), len(rows))),
    ]
    return np.concatenate(parts, dtype=np.float32)


def stack_field_inputs(inputs: PriorInputs, entries: np.ndarray) -> np.ndarray:
    """[features, entries], for entries of `inputs.compared`."""
    tables = np.array([*inputs.of_levels.values()], np.float32)
    cells = inputs.compared.field_indices[entries] * tables.shape[2] + inputs.value_levels[entries]
    of_values = [values[entries] for values in inputs.compared.features.values()]
    return np.concatenate([of_values, tables.reshape(len(tables), -1).take(cells, axis=1)], dtype=np.float32)


def list_feature_names(inputs: PriorInputs) -> dict[str, list[str]]:
    """The names of the rows of `stack_pair_inputs` and of `stack_field_inputs`."""
    return {
        "pair": [
            *inputs.of_pairs,
            *(f"no_{name}" for name in _FLAGGED_IF_MISSING),
            *(f"item_{side}.{name}" for name in inputs.of_items for side in (0, 1)),
            *(f"table_{side}.{name}" for name in inputs.of_tables for side in (0, 1)),
            *(f"job.{name}" for name in inputs.of_job),
        ],
        "field": [*inputs.compared.features, *(f"field.{name}" for name in inputs.of_levels)],
    }


def standardize_inputs(weights: Weights, network: str, values: np.ndarray) -> np.ndarray:
    """In place. A missing value becomes the mean."""
    values -= weights[f"{network}.mean"][:, None]
    values /= weights[f"{network}.deviation"][:, None]
    np.copyto(values, 0, where=np.isnan(values))
    return values.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS, out=values)


@cache
def load_weights(path: os.PathLike) -> tuple[list[Weights], dict[str, list[str]]]:
    """The weights of each round, and the names of the features that they were fitted on."""
    rounds: list[Weights] = [{} for _ in range(ROUND_COUNT)]
    with safe_open(path, "numpy") as file:
        for key in file.keys():  # noqa: SIM118 (it is not a mapping)
            round_index, name = key.split("/")
            rounds[int(round_index)][name] = file.get_tensor(key)
        return rounds, json.loads(file.metadata()["features"])


def _run_layers(weights: Weights, network: str, layer_count: int, values: np.ndarray, *extra: np.ndarray) -> np.ndarray:
    values = standardize_inputs(weights, network, values)
    values = np.concatenate([values, *extra]) if extra else values
    for layer in range(layer_count):
        values = weights[f"{network}.{layer}.weight"] @ (np.maximum(values, 0, out=values) if layer else values)
        values += weights[f"{network}.{layer}.bias"][:, None]
    return values
