"""Why a pair is decided as it is: terms in log-odds that add up to its probability."""

import numpy as np
from scipy.special import logit

from sudowoodo.matching import evidence
from sudowoodo.matching.agreement import Agreement
from sudowoodo.matching.comparison import Comparison
from sudowoodo.matching.field_features import compare_fields
from sudowoodo.matching.memory import Memory
from sudowoodo.pairing.judged import Judged
from sudowoodo.pairing.labels import UNKNOWN
from sudowoodo.pairing.model import offsets_of
from sudowoodo.pairing.pairs import locate
from sudowoodo.pairing.scores import Scores

TABLE, RIVALS, RULES, LABELS = "(the tables)", "(rivals)", "(rules)", "(labels)"
IDENTICAL, NOT_COMPARED, OTHER_MATCHES = "(identical rows)", "(not a candidate)", "(other matches)"
_ONLY_PAIR = np.array([[0, 1]])


def explain_fields(memory: Memory, pair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For two items, in order, the similarity of each of the memory's fields and the evidence that it gives."""
    census, none_new = memory.census.again(), np.zeros(2, bool)
    compared = compare_fields(
        memory.records.take(pair), memory.fields, memory.value_types, _ONLY_PAIR, census, none_new
    )
    agreement = Agreement(compared, 1, 0, memory.value_types, census)
    features = compared.features
    # N-grams ignore the sign and the decimal point of a number.
    similarity = compared.gather_values(
        np.where(np.isnan(features["distance"]), evidence.compute_similarity(features), features["edit"])
    )
    return similarity[:, 0], agreement.compute_evidence("matches", np.zeros(1))[:, 0]


def explain_decision(
    memory: Memory, scores: Scores, pair: np.ndarray, field_evidence: float, is_match: bool, threshold: float
) -> dict[str, float]:
    """The terms beyond the fields' own. A term is infinite where it settles the pair whatever the others say."""
    prepared, binding = scores.prepared, np.inf if is_match else -np.inf
    (row,), (index,) = prepared.places_of(pair[None]), locate(pair[None], scores.pairs)
    if scores.labels.verdicts(pair[None])[0] != UNKNOWN:
        return {LABELS: binding}
    if row < 0:
        is_identical = prepared.twins[pair[0]] == prepared.twins[pair[1]]
        return {(IDENTICAL if is_identical else OTHER_MATCHES) if is_match else NOT_COMPARED: binding}
    probability = scores.probability[index] if index >= 0 else scores.lesson.fit(scores.rho, np.array([row]))[0]
    priors = [
        _estimate_without_rivals(memory, prepared.embeddings, pair),
        scores.unadvised.prior[row],
        scores.lesson.prior[row],
    ]
    stages = [field_evidence, *offsets_of(np.array(priors)), logit(np.clip(probability, 1e-12, 1 - 1e-7))]
    terms = dict(zip((TABLE, RIVALS, RULES, LABELS), np.diff(stages).tolist(), strict=True))
    return terms if (probability >= threshold) == is_match else terms | {OTHER_MATCHES: binding}


def _estimate_without_rivals(memory: Memory, embeddings: np.ndarray, pair: np.ndarray) -> float:
    """The pair's prior if no other row resembled either of its own."""
    rivals = Judged(np.array([[0, 2], [1, 2]]), dict.fromkeys(memory.judged.scores, np.zeros(2, np.float32)))
    records, census, none_new = memory.records.take(pair), memory.census.again(), np.zeros(2, bool)
    comparison = Comparison(
        records, embeddings[pair], np.zeros(2, np.float32), memory.fields, memory.value_types, census, none_new, rivals
    )
    return float(comparison.judge(_ONLY_PAIR).prior[0])
