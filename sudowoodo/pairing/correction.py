"""What the labels add to the prior's log-odds, under several hypotheses about how good the prior is on this table.

Each hypothesis is a Gaussian process classifier: a linear term, and a term that is local to the labelled pairs. They
are averaged by their posterior probability, with the Laplace approximation of each one's marginal likelihood. That
does not depend on how the labelled pairs were chosen, so questions may be asked anywhere.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, log_expit, softmax

from sudowoodo.pairing.scale import STEPS, blocks


class Hypothesis(NamedTuple):
    """Deviations are in log-odds."""

    log_probability: float
    prior_weight: float
    slope_deviation: float
    intercept_deviation: float
    linear_deviation: float
    local_deviation: float


HYPOTHESES = (
    Hypothesis(0, 1, 0, 0, 0, 3),  # The prior is right, but for some kinds of pair.
    Hypothesis(-1, 0.8, 0.2, 1, 2, 2),  # It ranks pairs well, and needs adjusting.
    Hypothesis(-4, 0.2, 0.3, 3, 6, 2),  # It is of little use here.
)
# The mean squared difference of two pairs' inputs, in deviations, at which their similarity falls to 1/e.
BANDWIDTH = 1.0
# With no other labels to delimit it, one label must reach only the pairs that are very like it.
BANDWIDTH_PER_LABEL = 0.1
MIN_GLOBAL_LABELS = 8
MAX_LANDMARKS = 200
_MAX_NEWTON_STEPS, _TOLERANCE = 30, 1e-2


@dataclass(frozen=True)
class Correction:
    """Arrays have one column per hypothesis. `landmarks` are the inputs of labelled pairs."""

    posterior: np.ndarray
    slopes: np.ndarray
    intercepts: np.ndarray
    linear_weights: np.ndarray
    bandwidth: float
    landmarks: np.ndarray
    local_weights: np.ndarray

    @classmethod
    def fit(cls, inputs: np.ndarray, offsets: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> Self:
        """`offsets` are the prior's log-odds of the labelled pairs. A few labels act only locally."""
        hypotheses = HYPOTHESES if weights.sum() >= MIN_GLOBAL_LABELS else HYPOTHESES[:1]
        bandwidth = min(BANDWIDTH, BANDWIDTH_PER_LABEL * max(1, weights.sum()))
        values = inputs / np.float32(STEPS)
        landmarks = values[np.argsort(-np.abs(answers - expit(offsets)), kind="stable")[:MAX_LANDMARKS]]
        # Nyström features: their inner products equal the kernel.
        eigenvalues, eigenvectors = np.linalg.eigh(compute_kernel(landmarks, landmarks, bandwidth).astype(float))
        whitening = eigenvectors / np.sqrt(eigenvalues.clip(1e-3))
        local = compute_kernel(values, landmarks, bandwidth) @ whitening
        design = np.column_stack([offsets, np.ones(len(answers)), values, local])
        columns, log_posterior = [], []
        for log_probability, prior_weight, *deviations in hypotheses:
            deviations[2] /= np.sqrt(max(1, values.shape[1]))
            scales = np.repeat(deviations, [1, 1, values.shape[1], len(landmarks)])
            fitted, log_likelihood = fit_logistic_regression(design * scales, prior_weight * offsets, answers, weights)
            columns.append(fitted * scales + prior_weight * (np.arange(len(scales)) == 0))
            log_posterior.append(log_probability + log_likelihood)
        (slopes,), (intercepts,), linear, local = np.split(np.array(columns, np.float32).T, [1, 2, 2 + values.shape[1]])
        return cls(
            softmax(log_posterior),
            slopes,
            intercepts,
            linear,
            bandwidth,
            landmarks,
            (whitening @ local).astype(np.float32),
        )

    def compute_log_odds(self, inputs: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The posterior mean over the hypotheses, which is one linear function of the inputs and the kernel."""
        posterior = self.posterior.astype(np.float32)
        linear, local = self.linear_weights @ posterior, self.local_weights @ posterior
        log_odds = offsets * (self.slopes @ posterior) + self.intercepts @ posterior
        for rows in blocks(len(inputs) if len(local) else 0, 2_048):
            values = inputs[rows] * np.float32(1 / STEPS)
            log_odds[rows] += values @ linear + compute_kernel(values, self.landmarks, self.bandwidth) @ local
        return log_odds


def compute_kernel(first: np.ndarray, second: np.ndarray, bandwidth: float = BANDWIDTH) -> np.ndarray:
    """[first, second]: how alike two pairs differ, from 0 to 1. Inputs are in deviations."""
    scale = np.float32(1 / (bandwidth * max(1, first.shape[1])))
    exponents = first @ (2 * scale * second).T
    exponents -= scale * np.einsum("ij,ij->i", first, first)[:, None]
    exponents -= scale * np.einsum("ij,ij->i", second, second)
    return np.exp(exponents, out=exponents)


def fit_logistic_regression(
    design: np.ndarray, offsets: np.ndarray, answers: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, float]:
    """Logistic regression under a standard normal prior: the mode, and the log of the marginal likelihood."""
    # The solution lies in the span of the rows, which are often fewer than the columns.
    basis = np.linalg.qr(design.T).Q
    reduced, fitted, identity = design @ basis, np.zeros(basis.shape[1]), np.eye(basis.shape[1])

    def compute_objective(coefficients: np.ndarray) -> float:
        log_odds = offsets + reduced @ coefficients
        return weights @ log_expit(np.where(answers, log_odds, -log_odds)) - coefficients @ coefficients / 2

    for _ in range(_MAX_NEWTON_STEPS):
        probability = expit(offsets + reduced @ fitted)
        hessian = (reduced.T * (weights * probability * (1 - probability))) @ reduced + identity
        step = np.linalg.solve(hessian, reduced.T @ (weights * (answers - probability)) - fitted)
        # A full step overshoots where the offsets are confidently wrong.
        while compute_objective(fitted + step) < compute_objective(fitted) - 1e-9:
            step /= 2
        fitted += step
        if np.abs(step).max(initial=0) < _TOLERANCE:
            break
    return basis @ fitted, compute_objective(fitted) - np.linalg.slogdet(hessian).logabsdet / 2
